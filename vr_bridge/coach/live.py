"""A score while she dances."""

from collections import deque

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vr_bridge.body.arrays import Bools, Floats, length
from vr_bridge.body.motion import Motion
from vr_bridge.body.stream import Pose
from vr_bridge.coach import likeness
from vr_bridge.coach.assessment import LiveScore
from vr_bridge.coach.bones import RATE, STEP, TICKS, TURNING, Bones, Track
from vr_bridge.coach.scale import on_scale
from vr_bridge.coach.scoring import teacher_bones
from vr_bridge.coach.sections import LEAST_SEEN, milliseconds
from vr_bridge.coach.terms import LIMBS, Allowance, Play
from vr_bridge.formats.lesson import Lesson

_EVERY = 0.5  # s between scores
_SHORTEST, _WINDOW = RATE * 2 // 3, 3 * RATE  # samples that a score looks back on
_REACH = RATE // 2  # samples that she may be early or late


class LiveScorer:
    """Scores one dancer against one lesson. Set `play` whenever the music starts, loops or changes speed."""

    def __init__(self, lesson: Lesson, allowance: Allowance | None = None) -> None:
        self.play: Play | None = None
        allowance = allowance or Allowance()
        self._lesson, self._level, self._parts = lesson, allowance.level, likeness.counted_parts(allowance)
        self._teacher = teacher_bones(lesson)
        self._spans = np.array([(section.start, section.end) for section in lesson.sections])
        self._poses: deque[Pose] = deque(maxlen=2048)
        self._due = -np.inf

    def step(self, pose: Pose) -> LiveScore | None:
        """None outside `play` and the lesson's sections, and between scores, which come twice a second."""
        play, poses = self.play, self._poses
        if poses and pose.time <= poses[-1].time:
            return None
        poses.append(pose)
        if not play or pose.time < self._due or not play.at <= pose.time <= play.until:
            return None
        now = play.start + (pose.time - play.at) * play.speed
        stop = min(int(now * RATE), len(self._teacher))
        start = max(stop - _WINDOW, round(play.start * RATE), 0)
        if stop - start < _SHORTEST or not ((self._spans[:, 0] <= now) & (now <= self._spans[:, 1])).any():
            return None
        self._due = pose.time + _EVERY
        at = play.at + (np.arange(start, stop) / RATE - play.start) / play.speed
        while len(poses) > 1 and poses[1].time < at[0]:
            poses.popleft()
        times, positions, confidence, inferred = map(
            np.array, zip(*((each.time, each.positions, each.confidence, each.inferred) for each in poses), strict=True)
        )
        hers = Track(Motion(times, positions, None, confidence, inferred)).sample(at)[::STEP]
        return self._judge(pose.time, hers, start, play.speed)

    def _judge(self, time: float, hers: Bones, start: int, speed: float) -> LiveScore:
        seen = hers.seen & self._parts
        behind = self._behind(hers, seen, start)
        teachers = self._teacher.at(start + np.arange(len(hers)) * STEP - (behind or 0.0))
        judged = seen & teachers.seen
        if judged[:, :TURNING].any(1).mean() < LEAST_SEEN:
            return LiveScore(float(time), None, None, dict.fromkeys(LIMBS))
        like = likeness.compare(hers, teachers, judged, self._level)
        late = None if behind is None else float(behind / RATE / speed)
        in_time = None if late is None else float(likeness.timing(np.array(late), self._level))
        faults = like.faults[-TICKS * 2 // 3 :]
        errors = map(likeness.limb_error, np.sort(faults, 0)[len(faults) // 2].tolist())  # NaN sorts last
        score = on_scale(round(likeness.blend(like.shape, in_time), 1), self._lesson.marks)
        return LiveScore(float(time), score, milliseconds(late), dict(zip(LIMBS, errors, strict=True)))

    def _behind(self, hers: Bones, seen: Bools, start: int) -> float | None:
        """Samples by which she follows the teacher, or None if her movement does not tell."""
        span = (len(hers) - 1) * STEP + 1
        around = self._teacher.velocity.take(np.arange(start - _REACH, start + span + _REACH), 0, mode="clip")
        own, wanted = _directions(hers.velocity * seen[..., None]), _directions(around * seen.max(0)[:, None])
        products = sliding_window_view(own @ wanted.T, 2 * _REACH + 1, axis=1)
        rows = np.arange(len(own))
        fits = products[rows, rows * STEP].mean(0)[::-1]
        lags = np.arange(-_REACH, _REACH + 1)
        best = int((fits - 0.1 * np.abs(lags) / _REACH).argmax())  # of two beats that fit alike, the nearer
        if fits[best] < 0.1:
            return None
        before, peak, after = fits.take([best - 1, best, best + 1], mode="clip").tolist()
        bend = 2 * peak - before - after
        return int(lags[best]) + (min(max((after - before) / (2 * bend), -1), 1) if bend > 0 else 0.0)


def _directions(velocity: Floats) -> Floats:
    """[N, PARTS, 6] -> [N, channels] of length up to one, in which a quick limb does not drown a slow one."""
    flat = (velocity / np.sqrt(length(velocity) + 0.3)).reshape(len(velocity), -1)
    scaled: Floats = flat / np.sqrt(length(flat) ** 2 + 1)
    return scaled
