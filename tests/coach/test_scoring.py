from dataclasses import replace

import msgspec
import numpy as np
import pytest

from vr_bridge.body import rotations as rot
from vr_bridge.body.arrays import interpolate, unit
from vr_bridge.body.curves import blur
from vr_bridge.body.motion import Motion
from vr_bridge.body.skeleton import FLIP, OTHER_SIDE
from vr_bridge.body.stream import Pose
from vr_bridge.coach.assessment import WRONG, Assessment
from vr_bridge.coach.live import LiveScorer
from vr_bridge.coach.scoring import score
from vr_bridge.coach.terms import LEVELS, Allowance, Play
from vr_bridge.errors import BridgeError
from vr_bridge.formats.lesson import Mark, Section, read_lesson, shipped_lessons

LESSON = read_lesson(shipped_lessons()["first-steps"])
TURNING = read_lesson(shipped_lessons()["turn-and-reach"])
STEP, POINTS, KNEES, OPEN = LESSON.sections
WHOLE = [Play(100, 0, LESSON.duration)]
LEFT_ARM, RIGHT_ARM, LEGS = [7, 8, 9], [11, 12, 13], [15, 16, 17, 19, 20, 21]


def dance(at=lambda t: t, seconds=LESSON.duration + 0.5, fps=30, lesson=LESSON):
    """From 100 s on the clock, she dances the lesson's time `at(t)`."""
    t = np.arange(0, seconds, 1 / fps)
    return Motion(100 + t, interpolate(lesson.motion.times, lesson.motion.positions, at(t)))


def during(take, section):
    return np.flatnonzero((take.times - 100 >= section.start) & (take.times - 100 < section.end))


def hanging(take, arm, rows=slice(None)):
    positions = take.positions.copy()
    for joint, drop in zip(arm[1:], (0.27, 0.52), strict=True):
        positions[rows, joint] = positions[rows, arm[0]] - (0, drop, 0)
    return replace(take, positions=positions)


def mirror(take):
    return replace(take, positions=take.positions[:, OTHER_SIDE] * FLIP)


def said(found, topic):
    return [remark.text for remark in found.feedback if remark.topic == topic]


@pytest.mark.parametrize("plays", [WHOLE, []])
@pytest.mark.parametrize("fps", [10, 25, 120])
def test_size_place_heading_frame_rate_and_spare_joints_do_not_count(plays, fps):
    take = dance(fps=fps, lesson=TURNING)
    positions = take.positions @ rot.about("y", 2.0).T * 0.6 + (3, 0, -2)
    positions[:, [1, 2, 3, 6, 10, 17, 21]] = np.nan
    found = score(Motion(take.times, positions), TURNING, plays)
    assert found.score > 95 and found.seen == 1
    assert said(found, "praise") == ["Well danced: nothing to fix."]
    assert msgspec.json.decode(msgspec.json.encode(found), type=Assessment) == found


def test_uneven_frames_score_as_even_ones():
    take = dance()
    assert score(take[np.random.default_rng(0).random(len(take)) < 0.7], LESSON, WHOLE).score > 95


@pytest.mark.parametrize("plays", [WHOLE, []])
@pytest.mark.parametrize("level", LEVELS)
def test_not_dancing_scores_under_fifteen(plays, level):
    take = dance()
    mean, noise = take.positions.mean(0), blur(np.random.default_rng(1).normal(size=take.positions.shape), 2)
    for attempt in (
        replace(take, positions=mean + 0 * noise),
        replace(take, positions=mean + 0.15 * noise),
        dance(seconds=LESSON.duration / 10),
        dance(lambda t: np.minimum(t, LESSON.duration / 10)),
    ):
        assert score(attempt, LESSON, plays, Allowance(level)).score < 15


def test_a_pose_that_is_only_held_is_scored_on_holding_it():
    held = dance(lambda t: 14 + 0 * t, 4, lesson=TURNING)
    lesson = replace(
        LESSON, motion=replace(held, times=held.times - 100), sections=(Section("Hold", 0, 3.9),), key_poses=()
    )
    shaking = held.positions + 0.2 * blur(np.random.default_rng(0).normal(size=held.positions.shape), 2)
    found = score(held, lesson)
    assert found.score > 95 and found.timing is None and found.sections[0].moving is None
    assert score(dance(lambda t: 0 * t, 4), lesson).score < 60
    assert score(replace(held, positions=shaking), lesson).score < 15


@pytest.mark.parametrize("late", [-0.25, 0.05, 0.15, 0.4])
def test_lateness_is_told_in_milliseconds_and_leaves_the_shape_alone(late):
    found = score(dance(lambda t: t - late, fps=25), LESSON, WHOLE)
    assert found.late_ms == pytest.approx(1000 * late, abs=10)
    assert found.shape > 97 and found.score < found.shape and found.timing < 96
    assert found.sections[1].moving.centre_ms == pytest.approx(1000 * late, abs=20)
    assert found.counts[10].danced_at == pytest.approx(100 + found.counts[10].start + late, abs=0.02)
    words = f"You were about {abs(late) * 1000:.0f} ms {'behind' if late > 0 else 'ahead of'} the music."
    assert (words in said(found, "timing")) == (abs(late) > 0.1)


def test_with_no_clock_a_little_is_lateness_and_more_is_when_the_recording_began():
    assert score(dance(lambda t: t - 0.2), LESSON).late_ms == pytest.approx(200, abs=10)
    found = score(dance(lambda t: t - 7, 30), LESSON)
    assert found.score > 95 and found.late_ms is None and found.start == pytest.approx(107, abs=0.02)
    found = score(dance(lambda t: t + POINTS.start, 14.6), LESSON)
    assert found.missing == [STEP.name] and 70 < found.score < 78


def test_with_no_clock_her_speed_is_found():
    found = score(dance(lambda t: 0.7 * t, 28.5), LESSON)
    assert found.speed == pytest.approx(0.7, abs=0.005) and found.shape > 97
    assert said(found, "timing") == ["You danced at 70% of the teacher's speed."]


def test_a_slowed_loop_is_scored_once_for_each_pass_and_late_in_real_time():
    span = POINTS.end - POINTS.start
    plays = [Play(100 + 2 * span * n, POINTS.start, POINTS.end, 0.5) for n in range(3)]
    found = score(dance(lambda t: POINTS.start + (np.maximum(t - 0.1, 0) * 0.5) % span, 6 * span), LESSON, plays)
    assert [section.name for section in found.sections] == [POINTS.name] * 3
    assert found.shape > 93 and found.speed == 0.5 and found.late_ms == pytest.approx(100, abs=15)


def test_a_pause_and_a_change_of_speed_stay_in_one_pass():
    plays = [Play(100, 0, 7), Play(112, 7, 12), Play(117, 12, LESSON.duration, 0.75)]
    found = score(dance(lambda t: np.interp(t, [0, 7, 12, 17, 29], [0, 7, 7, 12, 21]), 29), LESSON, plays)
    assert len(found.sections) == 4 and found.score > 95


@pytest.mark.parametrize("plays", [WHOLE, []])
def test_a_dropped_section_is_named(plays):
    skipped = dance(lambda t: np.where(t < POINTS.start, t, t + POINTS.end - POINTS.start))
    stood = dance(lambda t: np.where((t > POINTS.start) & (t < POINTS.end), POINTS.start, t))
    for take in (skipped, stood):
        found = score(take, LESSON, plays)
        assert (found.missing, found.out_of_order, found.wrong_limbs) == ([POINTS.name], [], [])
        assert found.feedback[0].text == "Points was left out, or too different to recognise." and found.score < 78


def test_a_few_counts_left_out_are_named():
    found = score(dance(lambda t: np.where((t > 11.1) & (t < 13), 11.1, t)), LESSON, WHOLE)
    assert said(found, "missing") == ["Knee lifts, counts 2 to 5: left out."]


@pytest.mark.parametrize("plays", [WHOLE, []])
def test_swapped_sections_are_named(plays):
    span = POINTS.end - POINTS.start
    swapped = dance(lambda t: t + span * np.select([t < POINTS.start, t < KNEES.start, t < KNEES.end], [0, 1, -1]))
    found = score(swapped, LESSON, plays)
    assert (found.out_of_order, found.missing) == ([POINTS.name, KNEES.name], [])
    assert found.shape > 90 and found.score < 82


def test_a_wrong_limb_is_named_by_section_and_count_with_what_to_do():
    take = dance()
    found = score(hanging(take, RIGHT_ARM, during(take, Section("", 16.5, 18.6))), LESSON, WHOLE)
    assert [section.wrong_limbs for section in found.sections] == [[], [], [], ["right_arm"]]
    assert said(found, "limb") == ["Open and close, counts 3 to 7: take your right arm higher."]
    wrong = {(c.beat, limb) for c in found.counts for limb, error in c.errors.items() if error > WRONG}
    assert {(27, "right_arm"), (28, "right_arm")} <= wrong <= {(beat, "right_arm") for beat in range(26, 31)}


def test_small_movements_score_less_and_are_told_to_grow():
    take = dance()
    found = score(replace(take, positions=(take.positions + 1.5 * take.positions.mean(0)) / 2.5), LESSON, WHOLE)
    assert 30 < found.score < 82 and said(found, "size")


def test_the_four_indices_tell_held_from_moving_parts():
    exact = score(dance(), LESSON, WHOLE).sections
    assert exact[1].held is None and max(map(abs, msgspec.structs.astuple(exact[3].held))) < 5
    take = dance()
    bent = take.positions.copy()
    bent[:, 9] = bent[:, 8] + 0.25 * unit(np.cross(bent[:, 8] - bent[:, 7], (0, 0, 1)))
    assert score(replace(take, positions=bent), LESSON, WHOLE).sections[3].held.angle_degrees == pytest.approx(
        9, abs=1.5
    )
    dragged = score(dance(lambda t: np.interp(t, [0, 5.4, 10.5, 30], [0, 5.4, 10.2, 29.7])), LESSON, WHOLE).sections[1]
    assert dragged.moving.duration_ms == pytest.approx(300, abs=40)
    assert dragged.moving.centre_ms == pytest.approx(150, abs=30)
    assert dragged.moving.velocity_degrees_per_s > 3 > exact[1].moving.velocity_degrees_per_s


def test_mirrored_following_is_the_lessons_setting_and_limbs_are_still_her_own():
    facing = replace(LESSON, mirrored=True)
    assert score(mirror(dance()), facing, WHOLE).score > 95
    assert score(hanging(mirror(dance()), LEFT_ARM), facing, WHOLE).wrong_limbs == ["left_arm"]
    found = score(mirror(dance()), LESSON, WHOLE)
    assert found.mirrored and found.score < 82
    assert said(found, "side") == ["You danced it on the other side. Use the same side as the teacher."]


def test_a_higher_level_asks_for_more():
    take = hanging(dance(lambda t: t - 0.1), LEFT_ARM)
    beginner, middle, advanced = (score(take, LESSON, WHOLE, Allowance(level)).score for level in LEVELS)
    assert beginner - 2 > middle > advanced + 3


def test_a_limb_left_out_does_not_count():
    take = hanging(dance(), LEFT_ARM)
    assert score(take, LESSON, WHOLE).score < 82
    found = score(take, LESSON, WHOLE, Allowance(left_out=("left_arm",)))
    assert found.score > 97 and not found.wrong_limbs and found.counts[3].errors["left_arm"] is None
    seated = dance().positions
    seated -= seated[:, :1]
    seated[:, LEGS] = seated[0, LEGS]
    assert (
        score(replace(take, positions=seated), LESSON, WHOLE, Allowance(left_out=("left_leg", "right_leg"))).score > 97
    )


@pytest.mark.parametrize("how", ["nan", "inferred", "doubted"])
def test_an_unseen_limb_is_never_wrong(how):
    take = hanging(dance(), LEFT_ARM)
    hidden = np.zeros(take.positions.shape[:2], bool)
    hidden[:, LEFT_ARM + LEGS] = True
    changes = {
        "nan": {"positions": np.where(hidden[..., None], np.nan, take.positions)},
        "inferred": {"inferred": hidden},
        "doubted": {"confidence": np.where(hidden, 0.1, 0.9)},
    }
    found = score(replace(take, **changes[how]), LESSON, WHOLE)
    assert found.score > 90 and not found.wrong_limbs and found.seen <= 0.4
    assert "The camera often could not see your left arm. That did not count against you." in said(found, "unseen")


@pytest.mark.parametrize("plays", [WHOLE, []])
def test_an_unseen_section_is_not_a_missing_one(plays):
    take = dance()
    found = score(take[~np.isin(np.arange(len(take)), during(take, KNEES))], LESSON, plays)
    assert found.score > 95 and not found.missing
    assert (found.sections[2].status, found.sections[2].score) == ("unseen", None)


@pytest.mark.parametrize("plays", [WHOLE, []])
@pytest.mark.parametrize("frames", [0, 1, 60])
def test_with_too_little_seen_there_is_no_score(plays, frames):
    take = dance()
    take.positions[frames:] = np.nan
    for attempt in (take, take[:0]):
        found = score(attempt, LESSON, plays)
        assert found.score is None and [remark.topic for remark in found.feedback] == ["unseen"]


def test_a_passage_too_short_to_judge_has_no_score():
    assert score(dance(), LESSON, [Play(100, 3, 3.05)]).score is None


def test_an_instructors_marks_move_the_score_and_leave_the_unmarked_one():
    take = hanging(dance(), LEFT_ARM)
    plain = score(take, LESSON, WHOLE).score
    found = score(take, replace(LESSON, marks=(Mark(plain, 50),) * 3), WHOLE)
    assert found.unmarked == plain and found.score == pytest.approx(50, abs=3)


@pytest.mark.parametrize(
    "make", [lambda: Allowance("expert"), lambda: Allowance(left_out=("tail",)), lambda: Play(0, 0, 1, 0)]
)
def test_impossible_terms_are_refused(make):
    with pytest.raises(BridgeError):
        make()


def live(take, play=WHOLE[0], lesson=LESSON, allowance=None, hidden=()):
    scorer, inferred = LiveScorer(lesson, allowance), np.isin(np.arange(22), hidden)
    scorer.play, rest = play, (np.zeros((22, 4)), np.ones(22), inferred, np.zeros(2, bool))
    scores = (scorer.step(Pose(time, joints, *rest)) for time, joints in zip(take.times, take.positions, strict=True))
    return [each for each in scores if each]


@pytest.mark.parametrize("fps", [12, 60])
def test_live_scores_come_twice_a_second_and_agree_with_the_final_one(fps):
    for take in (dance(fps=fps), dance(lambda t: t - 0.2, fps=fps), hanging(dance(fps=fps), LEFT_ARM)):
        scores, final = live(take), score(take, LESSON, WHOLE)
        assert 30 < len(scores) < 42
        assert np.mean([each.score for each in scores]) == pytest.approx(final.score, abs=6)
        assert np.median([each.late_ms for each in scores if each.late_ms is not None]) == pytest.approx(
            final.late_ms, abs=15
        )


def test_live_scores_follow_a_slowed_mirrored_lesson():
    scores = live(mirror(dance(lambda t: 5.4 + t / 2, 9)), Play(100, 5.4, 10.2, 0.5), replace(LESSON, mirrored=True))
    assert min(each.score for each in scores) > 90


def test_live_scores_give_nothing_for_standing_and_none_for_being_unseen():
    assert max(each.score for each in live(dance(lambda t: 0 * t))) < 15
    assert {each.score for each in live(dance(), hidden=range(22))} == {None}
    assert live(dance(), play=None) == []


def test_live_errors_show_the_wrong_limb_unless_it_is_left_out_or_unseen():
    take = hanging(dance(seconds=18.2), LEFT_ARM)
    assert [limb for limb, error in live(take)[-1].errors.items() if error > WRONG] == ["left_arm"]
    for last in (live(take, allowance=Allowance(left_out=("left_arm",)))[-1], live(take, hidden=[9])[-1]):
        assert last.errors["left_arm"] is None and last.score > 95
