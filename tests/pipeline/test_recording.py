import numpy as np

from vr_bridge import Dancer, Pose, Result
from vr_bridge.pipeline.recording import Recording


def recorded(solo):
    """Dancer 1, then nobody, then dancer 4 beside one who is never posed. A pose is filled with its dancer's id."""
    recording = Recording(solo)
    for time, ids in enumerate([[1], [], [4]]):
        fields = (np.zeros(22), np.zeros(22, bool), np.array([True, False]))
        posed = [Dancer(n, None, Pose(time, np.full((22, 3), n), np.full((22, 4), n), *fields)) for n in ids]
        recording.add(Result(time, (*posed, Dancer(5))))
    return recording


def test_each_dancer_has_every_frame():
    recording = recorded(solo=False)
    assert recording.dancers == [1, 4]
    take = recording.take(4)
    assert take.times.tolist() == [0, 1, 2]
    np.testing.assert_array_equal(take.rotations[:, 3, 0], [np.nan, np.nan, 4])
    assert take.contacts.tolist() == [[False, False], [False, False], [True, False]]
    assert take.inferred[:, 0].tolist() == [True, True, False]


def test_a_soloist_who_returns_under_a_new_id_stays_in_one_take():
    recording = recorded(solo=True)
    assert recording.dancers == [1]
    np.testing.assert_array_equal(recording.take(1).positions[:, 0, 0], [1, np.nan, 4])
