"""Attempts as a CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from datetime import datetime

from vr_bridge.serve.desk.records import Choice, rows_of
from vr_bridge.store.attempts import load_assessment

_LISTS = ("missing", "out_of_order", "wrong_limbs")
COLUMNS = (
    *("date", "dancer", "lesson", "passage", "speed", "level", "score", "shape", "timing", "late_ms", "seen"),
    *("mark", "ending", *_LISTS, "feedback", "note", "label", "attempt"),
)
# A spreadsheet that splits at semicolons or tabs may start a cell after one of those, whatever the quotes say.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def write_sheet(choice: Choice) -> str:
    """A line for each attempt at a lesson, oldest first. One of doubtful identity has no dancer."""
    text = io.StringIO()
    sheet = csv.DictWriter(text, COLUMNS)
    sheet.writeheader()
    for row in rows_of(attempt for attempt in choice.attempts() if attempt.lesson):
        cells = {column: getattr(row, column, None) for column in COLUMNS}
        date = f"{datetime.fromtimestamp(row.date):%Y-%m-%d %H:%M:%S}"
        cells |= {"date": date, "dancer": row.name, "lesson": row.title, "attempt": f"id-{row.id}"}
        cells["passage"] = row.passage or "whole"
        if assessment := load_assessment(row.id):
            cells |= {column: " / ".join(getattr(assessment, column)) for column in _LISTS}
            cells["seen"] = assessment.seen
            cells["feedback"] = " ".join(remark.text for remark in assessment.feedback)
        sheet.writerow({column: _cell(value) for column, value in cells.items()})
    return text.getvalue()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, float):
        return round(value, 2)
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value
