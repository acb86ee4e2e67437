"""Grading, naming moves and transcription, on people whom the models have not seen. The papers' methods need torch.

python benchmarks/examples.py DATA [PART...]
"""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np
from gesture_trials import poses_of
from parts import command_line
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.svm import SVC

from vr_bridge.body.motion import Motion
from vr_bridge.body.report import unreported
from vr_bridge.coach.moves import CUTTING, Moves, MoveSpotter
from vr_bridge.coach.traits import SHORTEST, clip_of, traits
from vr_bridge.edit.compose import Routine, compose
from vr_bridge.learn.examples import Clips, Example
from vr_bridge.learn.grader import train_grader
from vr_bridge.learn.moves import Syllabus, fit_kernels, fit_templates, score_clips, train_moves
from vr_bridge.recognize.features import describe, mirror, ticks_of
from vr_bridge.train import loop
from vr_bridge.train.datasets import takes
from vr_bridge.train.examples.ctc import fit_ctc
from vr_bridge.train.examples.densenet import densenet, gan_densenet
from vr_bridge.train.examples.lstm import fit_lstm_forest

NAMERS = {"kernels": fit_kernels, "templates": fit_templates, "lstm-forest": fit_lstm_forest}
TUNED_ON = ("deep_squat", "inline_lunge", "shoulder_abduction", "shoulder_rotation", "side_lunge")


@cache
def read(data: Path, name: str) -> list[Example]:
    paths = ((Path(member), motion) for member, motion in takes(data, name))
    return [Example(p.parent.name, p.stem[:3], motion) for p, motion in paths if len(ticks_of(motion)) >= SHORTEST]


def exercises(data: Path) -> dict[str, list[Example]]:
    found: dict[str, list[Example]] = {}
    for member, motion in takes(data, "ui-prmd"):
        _, exercise, label, name = member.split("/")
        found.setdefault(exercise, []).append(Example(label, name[:3], motion))
    return found


def halves(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Odd subjects train, and even subjects test."""
    return [e for e in examples if int(e.person[1:]) % 2], [e for e in examples if not int(e.person[1:]) % 2]


def show_aucs(method: str, aucs: dict[str, float]) -> None:
    others = np.mean([auc for name, auc in aucs.items() if name not in TUNED_ON])
    each = " ".join(f"{auc:.3f}" for auc in aucs.values())
    print(f"{method}: AUC {np.mean([*aucs.values()]):.3f}; {others:.3f} on the five not tuned on ({each})", flush=True)


def grading(data: Path) -> None:
    """For each person, a grader is trained and calibrated on the others alone. AUC pools everyone's clips."""
    ours, theirs, chances, truths, familiar = {}, {}, [], [], []
    for name, examples in exercises(data).items():
        people, truth = np.array([e.person for e in examples]), np.array([e.label == "correct" for e in examples])
        bones = [
            [describe(t)[..., :3] for t in (ticks, mirror(ticks))] for ticks in (ticks_of(e.motion) for e in examples)
        ]
        plain = np.array([[np.r_[np.ptp(b, axis=0), b.std(0)].ravel() for b in both] for both in bones])
        chance, baseline = np.zeros((2, len(examples)))
        for person in sorted(set(people)):
            out = people == person
            grader, _ = train_grader([e for e in examples if e.person != person])
            grades = [grader.grade(e.motion) for e in examples if e.person == person]
            chance[out] = [grade.probabilities["correct"] for grade in grades]
            familiar += [grade.familiar for grade in grades]
            scaled = (plain - plain[~out].mean((0, 1))) / (plain[~out].std((0, 1)) + 1e-6)
            machine = SVC().fit(np.concatenate(scaled[~out]), truth[~out].repeat(2))
            baseline[out] = machine.decision_function(scaled[out, 0])
        ours[name], theirs[name] = roc_auc_score(truth, chance), roc_auc_score(truth, baseline)
        chances, truths = [*chances, *chance], [*truths, *truth]
    show_aucs("RBF SVM on the range and spread of bone directions", theirs)
    show_aucs("svm", ours)
    chances, truths = np.array(chances), np.array(truths)
    bins = np.minimum(chances * 10, 9).astype(int)
    error, right = np.abs(np.bincount(bins, chances - truths)).sum() / len(bins), np.mean((chances > 0.5) == truths)
    print(f"  {right:.1%} right; calibration error {error:.3f}; {np.mean(familiar):.1%} familiar")


def deep_grading(data: Path) -> None:
    """The leave-one-person-out figure that `train grader` prints. Networks see nothing of the person left out."""
    for method, deepen in (("svm", None), ("densenet", densenet), ("gan-densenet", gan_densenet)):
        start = time.process_time()
        trained = {name: train_grader(examples, deepen=deepen)[1] for name, examples in exercises(data).items()}
        show_aucs(method, {name: validation.auc for name, validation in trained.items()})
        collapsed = sum(bool(validation.warnings) for validation in trained.values())
        print(f"  {(time.process_time() - start) / len(trained):.1f} s for each training; {collapsed} warned")


def compare_namers(title: str, training: list[Example], testing: list[Example]) -> None:
    clips = Clips(training, 5)
    truth, syllabus = [clips.labels.index(e.label) for e in testing], Syllabus.of(clips, np.ones(len(training), bool))
    print(f"{title}: {len(clips.labels)} labels, {len(training)} clips to train and {len(testing)} to test")
    for method, fit in NAMERS.items():
        start = time.process_time()
        namer, fitted = fit(syllabus, unreported), time.process_time()
        named = [int(score_clips(namer, [clip_of(e.motion)]).argmax()) for e in testing]
        answer = (time.process_time() - fitted) / len(testing)
        right, f1 = np.mean(np.equal(named, truth)), f1_score(truth, named, labels=np.unique(truth), average="macro")
        print(
            f"  {method}: {right:.1%} right, F1 {f1:.3f}, {answer * 1000:.1f} ms a clip, {fitted - start:.1f} s to fit",
            flush=True,
        )


def naming(data: Path) -> None:
    for source in ("utkinect", "utd-mhad"):
        compare_namers(source, *halves(read(data, source)))


def routines(data: Path) -> None:
    """Every basic routine of every genre is a label, though the test dancers know only five genres."""

    def basic(name: str) -> list[Example]:
        named = ((Path(member).stem.split("_"), motion) for member, motion in takes(data, name) if "_sBM_" in member)
        return [Example(f"{words[0]} {words[5]}", words[3], motion) for words, motion in named]

    compare_namers("aistpp", basic("aistpp/train"), basic("aistpp/test"))


def edit_distance(ours: Sequence[str], truth: Sequence[str]) -> int:
    row = list(range(len(truth) + 1))
    for done, name in enumerate(ours):
        above, row = row, [done + 1]
        for index, true in enumerate(truth):
            row.append(min(above[index] + (name != true), above[index + 1] + 1, row[index] + 1))
    return row[-1]


def by_window(moves: Moves, motion: Motion) -> list[str]:
    """The baseline: the clip namer on 1.6 s around every third tick. A name that lasts 0.6 s is a move."""
    states = moves.namer.embed(traits(ticks_of(motion)))
    named = moves.namer.score(np.array([states[max(at - 12, 0) : at + 12].mean(0) for at in range(0, len(states), 3)]))
    runs = np.split(named.argmax(1), np.flatnonzero(np.diff(named.argmax(1))) + 1)
    lasting = [moves.labels[run[0]] for run in runs if len(run) >= 3]
    return [name for index, name in enumerate(lasting) if not index or name != lasting[index - 1]]


def by_spotter(moves: Moves, motion: Motion) -> list[str]:
    """As it is named live, with two seconds of keeping still at the end."""
    times = np.r_[motion.times, motion.times[-1] + np.arange(1, 61) / 30]
    poses = poses_of(Motion(times, motion.positions.take(range(len(times)), 0, mode="clip")))
    return [move.name for move in map(MoveSpotter(moves).step, poses) if move]


def by_transcript(method: str, moves: Moves, motion: Motion) -> list[str]:
    return [move.name for move in moves.find(ticks_of(motion), method)]


def join(testing: Sequence[Example]) -> dict[str, list[tuple[Routine, list[str]]]]:
    """Two lots of 100 sequences, each of three to six clips by one unseen person, joined by `compose`."""
    rng, people = np.random.default_rng(0), sorted({e.person for e in testing})

    def draw(person: str, repeats: bool) -> tuple[Routine, list[str]]:
        own = [e for e in testing if e.person == person]
        labels = rng.choice(sorted({e.label for e in own}), rng.integers(3, 7), repeats).tolist()
        return compose([rng.choice([e for e in own if e.label == label]).motion for label in labels]), labels

    lots = {"different moves": False, "a move may follow itself": True}
    return {name: [draw(people[n % len(people)], repeats) for n in range(100)] for name, repeats in lots.items()}


def error_rate(cut: Callable[[Motion], list[str]], joined: list[tuple[Routine, list[str]]]) -> str:
    errors = sum(edit_distance(cut(routine.motion), labels) for routine, labels in joined)
    return f"edit distance {errors / sum(len(labels) for _, labels in joined):.1%}"


def false_names(cut: Callable[[Motion], Sequence[object]], data: Path) -> str:
    """In the test dancers' free dance, which holds none of the moves."""
    free = [(name, motion) for name, motion in takes(data, "aistpp/test") if "_sFM_" in name]
    counts = np.array([(len(cut(motion)), np.ptp(motion.times) / 60) for _, motion in free])
    jazz, every = counts[["gJS" in name for name, _ in free]].sum(0), counts.sum(0)
    return (
        f"{jazz[0] / jazz[1]:.1f} false names a minute in {jazz[1]:.0f} min of jazz, "
        f"and {every[0] / every[1]:.1f} in {every[1]:.0f} min of five genres"
    )


def sequences(data: Path) -> None:
    training, testing = halves(read(data, "utkinect"))
    moves = train_moves(training, fit_ctc=fit_ctc)[0]
    cutters = {**{method: partial(by_transcript, method) for method in CUTTING}, "sliding window": by_window}
    for name, joined in join(testing).items():
        print(f"{name}:")
        for method, cut in cutters.items():
            print(f"  {method}: {error_rate(partial(cut, moves), joined)}", flush=True)
        misplaced = []
        for routine, labels in joined:
            found = moves.find(ticks_of(routine.motion))
            if [move.name for move in found] == labels:
                misplaced += np.abs(np.subtract([(m.start, m.end) for m in found], routine.spans)).ravel().tolist()
        print(f"  starts and ends are {np.median(misplaced):.2f} s off (median)")
    print(f"by default, {false_names(lambda motion: moves.find(ticks_of(motion)), data)}")


def live(data: Path) -> None:
    """The same sequences, a pose at a time, and jazz dance that holds none of the moves."""
    training, testing = halves(read(data, "utkinect"))
    joined = join(testing)["different moves"]
    others = [motion for _, motion in takes(data, "aistpp/train/gJS_sFM")]
    nothing = [
        Example("none", f"s0{1 + 2 * (n % 5)}", m[at : at + 90])
        for m in others
        for n, at in enumerate(range(90, 690, 120))
    ]
    for name, examples in (
        ("moves alone", training),
        (f"with {len(nothing)} clips of others' jazz as none", training + nothing),
    ):
        spot = partial(by_spotter, train_moves(examples)[0])
        start, errors = time.process_time(), error_rate(spot, joined)
        each = 1000 * (time.process_time() - start) / sum(len(routine.motion) + 60 for routine, _ in joined)
        print(f"live, {name}: {errors}; {false_names(spot, data)}; {each:.2f} ms a frame", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (grading, deep_grading, naming, routines, sequences, live)}
    given = command_line(__doc__, parts)
    loop.use_one_thread()
    for name in given.parts:
        parts[name](given.data)
