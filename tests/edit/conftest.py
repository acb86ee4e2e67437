import pytest

from vr_bridge.mannequin.choreography import Choreography


@pytest.fixture(scope="session")
def dance():
    """About twelve seconds at 30 fps."""
    routine = Choreography().wait(0.3)
    for step in ("side step", "disco point", "twist"):
        routine.add("dance", step)
    motion = routine.take(30).motion
    for array in (motion.times, motion.positions, motion.rotations):
        array.flags.writeable = False  # it is shared, and no edit may change the take that it is given
    return motion
