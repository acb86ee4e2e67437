"""The command line of a benchmark that measures on the data sets."""

import argparse
from collections.abc import Collection
from pathlib import Path

from threadpoolctl import threadpool_limits


def command_line(doc: str, parts: Collection[str] = (), **options: tuple[str, ...]) -> argparse.Namespace:
    """`data`, the chosen `parts`, and for each option a choice, by default its first. Maths then gets one thread."""
    parser = argparse.ArgumentParser(description=doc)
    parser.add_argument("data", type=Path, help="the folder of the data sets' zip files")
    if parts:
        parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    for name, choices in options.items():
        parser.add_argument(f"--{name}", choices=choices, default=choices[0])
    given = parser.parse_args()
    if parts:
        if unknown := [name for name in given.parts if name not in parts]:
            parser.error(f"{unknown[0]} is not one of {', '.join(parts)}")
        given.parts = given.parts or [*parts]
    threadpool_limits(1)
    return given
