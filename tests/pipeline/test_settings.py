from pathlib import Path

import pytest

from vr_bridge import BridgeError, Settings


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"height": 168}, "For 168 cm, give 1.68"),
        ({"height": 5.5}, "For 5.5 feet, give 1.68"),
        ({"height": 66}, "For 66 inches, give 1.68"),
        ({"height": -1.7}, "in metres"),
        ({"height": float("nan")}, "in metres"),
        ({"fov": 1.2}, "in degrees"),
        ({"fov": 180}, "in degrees"),
        ({"people": 0}, "from 1 to 8"),
        ({"people": 9}, "from 1 to 8"),
    ],
)
def test_a_value_that_cannot_be_right_is_refused_with_advice(given, advice):
    with pytest.raises(BridgeError, match=advice):
        Settings(**given)


def test_a_path_may_be_text():
    assert Settings(gestures="mine.onnx").gestures == Path("mine.onnx")
