"""Rebuilds the shipped models: python -m vr_bridge.train DATA --out vr_bridge/models"""

import argparse
import math
import sys
from functools import partial
from itertools import islice
from pathlib import Path

from threadpoolctl import threadpool_limits

from vr_bridge.body.retarget import standardize
from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.formats.npz import write_arrays
from vr_bridge.learn.library import fit_library
from vr_bridge.lift.library import write_library
from vr_bridge.models.fetch import download
from vr_bridge.train import ranges
from vr_bridge.train.datasets import takes
from vr_bridge.train.gestures.recipe import train_gestures
from vr_bridge.train.lifter.corpus import corpus
from vr_bridge.train.lifter.recipe import train_lifter
from vr_bridge.train.loop import use_one_thread
from vr_bridge.train.repair.corpus import corpus as repair_corpus
from vr_bridge.train.repair.recipe import train_prior

# In order: later ones learn from the installed earlier ones.
MODELS = ("ranges", "library", "lifter", "gestures", "repair")


def rebuild(data: Path, out: Path, work: Path, models: list[str], share: float) -> None:
    say = partial(print, flush=True)
    if "ranges" in models:
        say("Measuring the pose networks' ranges")
        dances = [standardize(take) for _, take in islice(takes(data, "aistpp/train"), 0, None, 4)]
        (detector, landmarks), count = download(), math.ceil(ranges.PICTURES * share)
        write_arrays(out / "detector_ranges.npz", ranges.detector_ranges(detector, dances, count))
        write_arrays(out / "landmarks_ranges.npz", ranges.landmark_ranges(landmarks, dances, count))
    if "library" in models or "lifter" in models:
        say("Reading the takes")
        sets = corpus(data, share)
    if "library" in models:
        say("Fitting the pose library")
        write_library(out / "library.npz", fit_library(take for _, each in sets for take in each))
    if "lifter" in models:
        with replacing(out / "lifter.onnx") as draft:
            draft.write_bytes(train_lifter(sets, work, share, say))
    if "gestures" in models:
        with replacing(out / "gestures.onnx") as draft:
            draft.write_bytes(train_gestures(data, share, say))
    if "repair" in models:
        with replacing(out / "repair.onnx") as draft:
            draft.write_bytes(train_prior(repair_corpus(data, share), work, share, say))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the models")
    parser.add_argument("--work", type=Path, default=Path("build/training"), help="for footage and checkpoints")
    parser.add_argument("--only", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--share", type=float, default=1.0, help="of the full training")
    given = parser.parse_args()
    threadpool_limits(1)
    use_one_thread()
    try:
        rebuild(given.data, given.out, given.work, given.only, given.share)
    except BridgeError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Stopped.")
