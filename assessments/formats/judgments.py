"""Reads a file of judgments in any format, and writes ours."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from operator import itemgetter

from assessments.errors import InputError
from assessments.formats import rankings
from assessments.formats.archives import only_file
from assessments.formats.csv_out import guard, unguard, write_csv
from assessments.formats.files import File
from assessments.formats.json_lines import UNSTORABLE, parse_json
from assessments.formats.judged import DESIGNS, Judged, JudgmentFile, Subject
from assessments.formats.names import clean_name
from assessments.formats.numbers import decimal_number, whole_number
from assessments.formats.tables import Table, read_table, shorten, simplify

REQUIRED = [
    ("segment", "segmentnumber", "segmentid", "seg"),
    ("system1", "systema"),
    ("system2", "systemb"),
    ("evaluator", "judge", "annotator", "rater"),
    ("verdict",),
]
DETAILS = ["shown_left", "seconds", "comment", "reasons", "attempt", "spare", "left_out", "judged_at"]
HEADER = [*(names[0] for names in REQUIRED), *DETAILS, "counted", "design"]
KNOWN = {name for names in REQUIRED for name in names}
VERDICTS = {1: "system1", 0: "tied", -1: "system2"}
SPELLINGS = {"tie": 0, **{name: verdict for verdict, name in VERDICTS.items()}}
FLAGS = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False, "": False}


def read_judgments(file: File, subject: Subject) -> JudgmentFile:
    table = read_table(only_file(file), lambda name: name in KNOWN or rankings.is_known(name))
    ranked = table.find(["system1rank"]) is not None
    found = rankings.read_rankings(table, subject) if ranked else _read_ours(table, subject)
    if not found.judgments:
        raise InputError(f"{file.name}: there are no judgments in it.")
    return found


def _read_ours(table: Table, subject: Subject) -> JudgmentFile:
    required = itemgetter(*map(table.require, REQUIRED))
    places = {name: table.find([simplify(name)]) for name in DETAILS}
    details = {name: place for name, place in places.items() if place is not None}
    system = cache(lambda cell: subject.system(unguard(cell)))
    person = cache(lambda cell: clean_name(unguard(cell), "evaluator"))
    segment, verdict = cache(subject.segment), cache(_verdict)
    found = JudgmentFile()
    for line, row in zip(table.lines, table.rows, strict=True):
        try:
            number, first, second, name, said = required(row)
            judged = Judged(segment(number), system(first), system(second), person(name), verdict(said))
            if judged.system1 == judged.system2:
                raise InputError(f"'{judged.system1}' is compared with itself.")
            if details:
                cells = {name: row[place] for name, place in details.items()}
                judged = _with_details(judged, cells, system, table.file)
        except InputError as error:
            raise InputError(f"{table.file.at(line)}: {error}") from None
        found.judgments.append(judged)
    if (design := table.find(["design"])) is not None:
        found.design = set(" ".join(set(table.column(design))).lower().split()) & set(DESIGNS)
    return found


def _verdict(cell: str) -> int:
    if simplify(cell) not in SPELLINGS:
        raise InputError(f"the verdict must be system1, tied or system2, not '{shorten(cell)}'.")
    return SPELLINGS[simplify(cell)]


def _with_details(judged: Judged, cells: dict[str, str], system: Callable[[str], str], file: File) -> Judged:
    left, seconds, comment, reasons, attempt, spare, left_out, time = (cells.get(n, "") for n in DETAILS)
    shown = system(left) if left.strip() else None
    if shown not in (None, judged.system1, judged.system2):
        raise InputError(f"shown_left is '{shown}', which is not one of the pair.")
    taken = decimal_number(seconds, "time in seconds") if seconds else None
    if taken is not None and taken < 0:
        raise InputError(f"the time taken cannot be {seconds} seconds.")
    return Judged(
        *judged[:5],
        swapped=shown == judged.system2 if shown else None,
        seconds=taken,
        comment=unguard(comment),
        reasons=_read_reasons(unguard(reasons), file) if reasons else (),
        attempt=whole_number(attempt, "attempt") if attempt.strip() else 0,
        spare=_flag(spare, "spare"),
        left_out=_flag(left_out, "left_out"),
        time=_time(time.strip()) if time.strip() else None,
    )


def _flag(cell: str, column: str) -> bool:
    flag = FLAGS.get(cell.strip().lower())
    if flag is None:
        raise InputError(f"{column} must be yes or no, not '{shorten(cell)}'.")
    return flag


def _time(cell: str) -> datetime:
    try:
        time = datetime.fromisoformat(cell)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(f"judged_at must be like 2026-03-31T14:05:00, not '{shorten(cell)}'.") from None


def _read_reasons(cell: str, file: File) -> tuple[str, ...]:
    reasons = parse_json(cell, file) if cell.startswith('["') else map(str.strip, cell.split(";"))
    texts = tuple(str(reason) for reason in reasons if reason) if isinstance(reasons, Iterable) else ()
    if any(map(UNSTORABLE.search, texts)):
        raise InputError("the reasons hold a character that is not text.")
    return texts


def _write_reasons(reasons: Sequence[str]) -> str:
    plain = not any(";" in reason or reason.startswith("[") for reason in reasons)
    return "; ".join(reasons) if plain else json.dumps(reasons, ensure_ascii=False)


def write_judgments(judgments: Iterable[Judged], design: Iterable[str] = ()) -> Iterator[str]:
    """Our CSV, in pieces."""
    name, designed = cache(guard), " ".join(design)
    rows = (
        (
            each.segment,
            name(each.system1),
            name(each.system2),
            name(each.evaluator),
            VERDICTS[each.verdict],
            "" if each.swapped is None else name(each.system2 if each.swapped else each.system1),
            each.seconds,
            each.comment and guard(re.sub(r"\r\n?", "\n", each.comment)),
            guard(_write_reasons(each.reasons)) if each.reasons else "",
            each.attempt,
            "yes" if each.spare else "no",
            "yes" if each.left_out else "no",
            each.time.isoformat() if each.time else "",
            "no" if each.attempt or each.spare or each.left_out else "yes",
            designed,
        )
        for each in judgments
    )
    return write_csv(HEADER, rows)
