import pytest

from vr_bridge.models.blazepose import BlazePose
from vr_bridge.models.cut import DETECTOR, LANDMARKS, cut
from vr_bridge.models.fetch import download


@pytest.fixture(scope="session")
def networks():
    """The published networks in floats, with only their unread outputs cut off."""
    return BlazePose(
        *(cut(model, outputs).pack() for model, outputs in zip(download(), (DETECTOR, LANDMARKS), strict=True))
    )
