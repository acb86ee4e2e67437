"""Rebuilds the shipped gesture network: python -m vr_bridge.train.gestures DATA --out vr_bridge/models/gestures.onnx"""

import argparse
import sys
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from vr_bridge.errors import BridgeError
from vr_bridge.formats.atomic import replacing
from vr_bridge.train.gestures import recipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets' zip files")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--share", type=float, default=1.0, help="of the full recipe's windows and steps")
    arguments = parser.parse_args()
    threadpool_limits(1)
    torch.set_num_threads(1)
    rng, steps = np.random.default_rng(0), round(recipe.STEPS * arguments.share)

    def report(step: int, loss: float) -> None:
        if step % 500 == 0:
            print(f"Step {step} of {steps}: loss {loss:.3f}", flush=True)

    with replacing(arguments.out) as draft:
        recordings, _ = recipe.read_recordings(arguments.data)
        print("Generating the training windows", flush=True)
        windows = recipe.draw_windows(recordings, round(recipe.WINDOWS * arguments.share), rng, recipe.LIFTED)
        network = recipe.new_network()
        recipe.train(network, windows, steps, rng, report)
        draft.write_bytes(recipe.export(network))


if __name__ == "__main__":
    try:
        main()
    except BridgeError as error:
        sys.exit(f"Error: {error}")
