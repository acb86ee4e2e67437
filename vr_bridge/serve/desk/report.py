"""A report in one HTML file, with no script and nothing to fetch. It is built as a tree, so text stays text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from vr_bridge.coach.feedback import in_round_figures
from vr_bridge.serve.desk.heat import OFF_BEAT_MS, HeatMap, heat_map
from vr_bridge.serve.desk.records import Choice, Row, rows_of
from vr_bridge.store.attempts import Attempt, load_assessment
from vr_bridge.store.people import find_person

_LISTED = 10  # of a dancer's latest attempts at a lesson; those with a note are always listed
_COUNTS_A_TABLE = 64
_STYLE = """
body { max-width: 56rem; margin: 2.5rem auto; padding: 0 1.5rem; font: 15px/1.45 system-ui, sans-serif; color: #1b1d35 }
* { print-color-adjust: exact; box-sizing: border-box; overflow-wrap: anywhere }
h1 { margin: 0 } h2 { margin-top: 2.2rem; padding-bottom: .3rem; border-bottom: 3px solid #ff7a59 } h3 { margin: 0 }
h2 + h3, table + h3, p + h3 { margin-top: 1.4rem } p { margin: .3rem 0 .6rem } .quiet, th { color: #62668a }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums } th { font-weight: 500 }
th, td { padding: .3rem .6rem .3rem 0; text-align: left; border-bottom: 1px solid #e4e5f0; white-space: pre-line }
th, .good, .warn, .bad { overflow-wrap: normal }
.heat { table-layout: fixed; border-collapse: separate; border-spacing: 2px; margin-bottom: .6rem; font-size: .8rem }
.heat :is(th, td) { height: 1.4rem; padding: 0; border: 0; border-radius: 3px; overflow: hidden; white-space: nowrap }
.heat th:first-child { width: 5rem } .heat [colspan] { padding-left: .3rem; border-left: 1px solid #9a9db8 }
.counts td { font-size: .7rem; text-align: center }
article { margin-top: 1.2rem; padding: 1rem 1.2rem; border: 1px solid #d5d7e6; border-radius: .8rem }
article { break-inside: avoid } article td:not(:last-child) { white-space: nowrap; padding-right: 1rem }
article td:last-child { width: 100% } article td:nth-child(2):not(:last-child) { min-width: 9rem; white-space: normal }
article svg { float: right; width: 13rem } ul { margin: .4rem 0 .8rem; padding-left: 1.2rem }
.good, .warn, .bad { font-weight: 700 } .good { color: #15803d } .warn { color: #a16207 } .bad { color: #c81e3a }
"""


def write_report(choice: Choice) -> str:
    """With a `person`, it says nothing of anybody else, so that it can be handed to her."""
    attempts = [attempt for attempt in choice.attempts() if attempt.lesson]
    title = f"Progress of {find_person(choice.person).name}" if choice.person else "Class report"
    page = Element("html", lang="en")
    head, body = _add(page, "head"), _add(page, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    _add(head, "title", title)
    _add(head, "style", _STYLE)
    _add(body, "h1", title)
    days = dict.fromkeys(f"{datetime.fromtimestamp(each.date):%d %B %Y}" for each in attempts[:1] + attempts[-1:])
    _add(body, "p", " to ".join(days) or "There are no attempts.", "quiet")
    lessons: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        lessons[attempt.lesson].append(attempt)
    for danced in lessons.values():
        _add_lesson(body, danced, alone=bool(choice.person))
    _add(body, "p", "Scores run from 0 to 100. A dash means that too little was seen or danced to tell.", "quiet")
    return "<!doctype html>\n" + tostring(page, "unicode", method="html")


def _add_lesson(body: Element, attempts: Sequence[Attempt], alone: bool) -> None:
    rows = rows_of(attempts)
    dancers: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.name.casefold()):
        dancers[row.name].append(row)
    unfiled = dancers.pop("", [])
    _add(body, "h2", rows[0].title)
    if len(dancers) > 1:
        table = _add_table(body, "Dancer", "Attempts", "Latest", "Best", "Timing")
        for name, hers in dancers.items():
            telling = _telling(hers)
            best = max((row.score for row in telling if row.score is not None), default=None)
            _add_row(table, name, str(len(hers)), telling[-1].score, best, _late(telling[-1].late_ms))
    if unfiled:
        _add(body, "p", f"Attempts that are filed under nobody, and count only in the map: {len(unfiled)}.", "quiet")
    if heat := heat_map(attempts):
        _add_heat(body, heat, alone)
    for name, hers in dancers.items():
        _add_dancer(_add(body, "article"), name, hers)


def _add_heat(body: Element, heat: HeatMap, alone: bool) -> None:
    _add(body, "h3", "What to work on")
    who = (
        "Red marks the counts that went wrong last time" if alone else "The redder a count, the more dancers missed it"
    )
    _add(body, "p", f"{who}. Timing is missed by over {OFF_BEAT_MS} ms. Blank is unseen or left out.", "quiet")
    for first in range(0, len(heat.beats), _COUNTS_A_TABLE):
        beats = heat.beats[first : first + _COUNTS_A_TABLE]
        table = _add(body, "table", kind="heat")
        names = _add(table, "tr")
        _add(names, "th")
        for section, counts in groupby(beats, lambda beat: beat.section):
            mean = heat.means[section]
            words = heat.sections[section].name + ("" if mean is None else f" · {int(mean + 0.5)}")
            _add(names, "th", words, colspan=str(len(list(counts))))
        for index, fault in enumerate(heat.faults):
            line = _add(table, "tr")
            _add(line, "th", fault.replace("_", " ").capitalize())
            for beat in beats:
                cell = _add(line, "td")
                if (share := beat.missed[index]) is not None:
                    cell.set("style", f"background: color-mix(in srgb, #e5364f {share:.0%}, #eceef6)")
                    cell.set("title", f"Count {beat.count}: {share:.0%}")
        numbers = _add(table, "tr", kind="counts quiet")
        _add(numbers, "th", "Count")
        for beat in beats:
            _add(numbers, "td", str(beat.count))
    if heat.outdated:
        _add(body, "p", f"Attempts that are not in the map, as the lesson was edited since: {heat.outdated}.", "quiet")


def _add_dancer(article: Element, name: str, rows: Sequence[Row]) -> None:
    telling = _telling(rows)
    scores = [row.score for row in telling if row.score is not None]
    if len(scores) > 1:
        chart = _add(article, "svg", viewBox="-4 -4 208 58", role="img")
        _add(chart, "title", "Her scores, oldest first")
        _add(chart, "rect", width="200", height="50", rx="4", fill="#f3f4fa")
        points = " ".join(f"{200 * n / (len(scores) - 1):.1f},{50 - score / 2:.1f}" for n, score in enumerate(scores))
        _add(chart, "polyline", points=points, style="fill: none; stroke: #ff7a59; stroke-width: 2.5")
    _add(article, "h3", name)
    _add(article, "p", f"{rows[-1].level.capitalize()} level", "quiet")
    remarks = _add(article, "ul")
    for remark in assessment.feedback if (assessment := load_assessment(telling[-1].id)) else ():
        _add(remarks, "li", remark.text)
    table = _add_table(article, "When", "Danced", "Score", "Shape", "Timing", "", "Mark", "Note")
    for row in _worth_listing(rows):
        when = f"{datetime.fromtimestamp(row.date):%d %b %H:%M}"
        danced = (row.passage or "Whole") + f" at {row.speed:.0%}" * (row.speed != 1)
        danced += f" ({row.ending})" * (row.ending != "finished")
        mark = "" if row.mark is None else f"{row.mark:.0f}"
        _add_row(table, when, danced, row.score, row.shape, row.timing, _late(row.late_ms), mark, row.note)


def _telling(rows: Sequence[Row]) -> Sequence[Row]:
    """Those that say how she dances: the two seconds before a stop do not, unless there is nothing else."""
    scored = [row for row in rows if row.score is not None]
    return [row for row in scored if row.ending == "finished"] or scored or rows


def _worth_listing(rows: Sequence[Row]) -> Iterator[Row]:
    return (row for age, row in enumerate(reversed(rows)) if age < _LISTED or row.note)


def _late(ms: float | None) -> str:
    if ms is None:
        return ""
    return "On time" if abs(ms) < 40 else f"{in_round_figures(ms)} {'late' if ms > 0 else 'early'}"


def _add_table(parent: Element, *headings: str) -> Element:
    table = _add(parent, "table")
    line = _add(table, "tr")
    for heading in headings:
        _add(line, "th", heading)
    return table


def _add_row(table: Element, *cells: str | float | None) -> None:
    """A number is a score."""
    line = _add(table, "tr")
    for cell in cells:
        if isinstance(cell, float | int):
            shown = int(cell + 0.5)  # as the page rounds
            _add(line, "td", str(shown), "good" if shown >= 75 else "warn" if shown >= 45 else "bad")
        else:
            _add(line, "td", "\u2013" if cell is None else cell)


def _add(parent: Element, tag: str, text: str = "", kind: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes | ({"class": kind} if kind else {}))
    element.text = text
    return element
