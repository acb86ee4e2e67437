"""Rows of numbers, as programs write them and as spreadsheets save them again."""

import csv
import math
import re
from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import TextIO, TypeAlias

import numpy as np

from vr_bridge.body.arrays import Floats
from vr_bridge.errors import BridgeError
from vr_bridge.formats.limits import MOST_FRAMES, check_frames

Row: TypeAlias = tuple[int, list[str]]  # its line, and its cells

_LONGEST_LINE = 1 << 17  # characters
_WORDS = dict.fromkeys(("", "-", "\u2013", "\u2014", "?", "na", "n/a", "#n/a", "#num!", "null", "none"), math.nan)
_WORDS |= {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_SPACES = str.maketrans("\u2212", "-", " \t'\u2019\xa0\u202f")
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+") for mark in ".,"}
_SAMPLED_ROWS = 50


def lines(path: Path, file: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), "")):
        if number > 2 * MOST_FRAMES:
            raise BridgeError(f"{path} has more than {2 * MOST_FRAMES:,} lines. Split the take.")
        if len(line) == _LONGEST_LINE:
            raise BridgeError(f"{path} has a line of more than {_LONGEST_LINE:,} characters.")
        yield line


def rows(path: Path, text: Iterable[str], delimiter: str, first_line: int) -> Iterator[Row]:
    """Those that are not empty or comments."""
    reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not cells[0].startswith("# "):
                yield first_line + reader.line_num - 1, cells
    except csv.Error as error:
        raise BridgeError(f"{path}, line {first_line + reader.line_num - 1}: {error}.") from error


def numbers_in(path: Path, table: Iterator[Row], columns: list[int], trimmed: bool) -> Floats:
    """[rows, columns], the time first, with NaN for an empty cell. In a `trimmed` file, a row may stop early."""
    table = dropwhile(lambda row: not re.search(r"\d", "".join(row[1])), table)  # such as a row of units
    sample = [*islice(table, _SAMPLED_ROWS)]
    decimal = _decimal_mark(path, [cells[c] for _, cells in sample for c in columns if c < len(cells)])
    values, width = array("d"), max(columns) + 1
    line, short = 0, False
    for count, (line, cells) in enumerate(chain(sample, table)):
        check_frames(path, count + 1)
        if short := len(cells) < width:
            cells += [""] * (width - len(cells))
        try:
            if decimal == ",":
                raise ValueError
            values.fromlist([float(cells[column] or "nan") for column in columns])
        except ValueError:
            values.fromlist([_number(path, line, cells[column], decimal) for column in columns])
        if math.isnan(values[-len(columns)]):
            raise BridgeError(f"{path}, line {line}: the time is missing.")
    if not values:
        raise BridgeError(f"{path} has no frames.")
    if short and not trimmed:
        raise BridgeError(f"{path} is cut short in line {line}.")
    found = np.frombuffer(values).reshape(-1, len(columns))
    return np.where(abs(found) < 1e12, found, np.nan)


def ends_whole(path: Path) -> bool:
    """Whether the last line is finished."""
    with path.open("rb") as file:
        file.seek(-1, 2)
        return file.read() in b"\r\n"


def _decimal_mark(path: Path, cells: list[str]) -> str:
    """Told by a number such as 0,5 or 1.25, which has only one reading."""
    cells = [cell.translate(_SPACES).strip("()") for cell in cells]
    for mark, other in (".,", ",."):
        if any(cell.rfind(mark) > cell.rfind(other) and not _GROUPED[mark].fullmatch(cell) for cell in cells):
            return mark
    if doubtful := next((cell for cell in cells if "," in cell), None):
        raise BridgeError(
            f"{path}: the comma in {doubtful} may mark decimals or thousands. Save it with decimal points."
        )
    return "."


def _number(path: Path, line: int, cell: str, decimal: str) -> float:
    text, grouping = cell.translate(_SPACES).lower(), ".,".replace(decimal, "")
    if text in _WORDS:
        return _WORDS[text]
    if text[0] + text[-1] == "()":
        text = f"-{text[1:-1]}"
    try:
        if grouping in text and not _GROUPED[grouping].fullmatch(text.partition(decimal)[0]):
            raise ValueError
        return float(text.replace(grouping, "").replace(",", "."))
    except ValueError:
        raise BridgeError(f"{path}, line {line}: `{cell[:40]}` is not a number such as 0{decimal}25.") from None
