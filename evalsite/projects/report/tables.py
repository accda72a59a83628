"""Systems by test sets."""

from collections.abc import Iterable, Sequence

from assessments.analysis.figures import OverallRank
from evalsite.reports.figures import ranked
from evalsite.reports.tables.ranking import RANGES
from evalsite.reports.tables.scores import ABSENT, MEASURES, USES
from evalsite.reports.tables.table import Cell, Heading, Kind, Table, printed_width
from evalsite.reports.wording.phrases import listing, ranks
from metrics.meta.figures import Use

from .advice import holding
from .figures import HUMAN, Data, Measure, TestSetFigures, compared, groups_in
from .wording import judge, over_test_sets, signatures, warnings

CLOSE = "†"
BEST = f"the best system on a test set, and {CLOSE} those that are not significantly worse"
ABSENCE = "A dash means not evaluated, which counts in a rank as coming last."
LONGEST_HEADING = 14
# The columns of scores that fit the width of a paper, beside the names and the ranks.
MOST_COLUMNS = 8


def headings(data: Data) -> dict[str, str]:
    """A short one for each test set: its name, or else its languages, or else a number."""
    names = list(data["test_sets"])
    if max(map(printed_width, names), default=0) <= LONGEST_HEADING:
        return {name: name for name in names}
    languages = ["-".join(own["languages"]) for own in data["test_sets"].values()]
    if len(set(languages)) == len(names) and not any("und" in pair.split("-") for pair in languages):
        return dict(zip(names, languages, strict=True))
    return {name: f"Set {place}" for place, name in enumerate(names, 1)}


def _of_quality(data: Data) -> list[str]:
    """The measures that stand side by side. The checks' pass rate does only if the ranking rests on it."""
    return [key for key in data["labels"] if key != "checks" or data["overall_by"] in (key, None)]


def results(data: Data) -> Table:
    """The table that a paper ends in: as many measures for each test set as fit."""
    first = [data["overall_by"], data["recommendation"]["systems"], "bleu", "chrf"]
    keys = [key for key in dict.fromkeys([*first, *data["labels"]]) if key and key in _of_quality(data)]
    sets = len(data["test_sets"])
    most = min(max(MOST_COLUMNS // sets, 1), 3) if sets > 1 else len(keys)
    # A test set that nobody judged has a metric in the people's place.
    chosen = {
        name: [k for k in keys if k in own["measures"]][:most] for name, own in data["test_sets"].items()
    }
    shown = [(name, key) for name, own in chosen.items() for key in data["labels"] if key in own]
    title = "Results over all test sets" if sets > 1 else f"Results on {listing(data['test_sets'])}"
    return _scores(data, "results", title, shown, data["overall_by"], with_intervals=False)


def by_measure(data: Data, key: str) -> Table:
    title = "Human evaluation" if key == HUMAN else f"{data['labels'][key]} scores"
    shown = [(name, key) for name, own in data["test_sets"].items() if key in own["measures"]]
    return _scores(data, part_key(data, "scores", key), title, shown, key, with_intervals=True)


def part_key(data: Data, kind: str, key: str) -> str:
    """It also names a sheet, which has 31 characters and no punctuation to speak of."""
    plain = len(key) < 24 and key.isascii() and key.replace("_", "").replace("+", "").isalnum()
    place = list(data["labels"]).index(key) + 1
    return f"{kind}-{key}" if plain and key.islower() else f"{kind}-no-{place}"


def _scores(
    data: Data,
    key: str,
    title: str,
    shown: Sequence[tuple[str, str]],
    basis: str | None,
    with_intervals: bool,
) -> Table:
    short, test_sets = headings(data), data["test_sets"]
    keys = dict.fromkeys(key for _, key in shown)
    ranking = data["rankings"][basis] if basis else data["overall"]
    order = {row["system"]: row for row in ranking}
    references = dict.fromkeys(name for own in test_sets.values() for name in own["references"])

    def heading(name: str, key: str) -> Heading:
        measure = test_sets[name]["measures"][key]
        words = f"{measure['label']} {'↑' if measure['higher_is_better'] else '↓'}"
        if len(test_sets) == 1 or len(shown) > len(dict(shown)):
            return Heading(words, _kind(measure), short[name] * (len(test_sets) > 1))
        return Heading(short[name], _kind(measure), words)

    has_ranks = bool(groups_in(ranking))
    places = [Heading("Group", Kind.COUNT)] * (groups_in(ranking) > 1) + [Heading("Rank")] * has_ranks
    cells = {
        system: [_cell(test_sets[name], system, k, with_intervals) for name, k in shown]
        for system in dict.fromkeys([*order, *(references if HUMAN in keys else ())])
    }
    partial = any(cell.segments for row in cells.values() for cell in row)
    absent = any(system not in test_sets[name]["systems"] for system in order for name, _ in shown)
    over = over_test_sets(data, basis or "")
    explanation = [
        f"Rank is by {judge(data, basis)}{over}, with its 95% range." if basis and has_ranks else "",
        "Brackets hold 95% intervals." if with_intervals else "",
        "A score with a number of segments rests on only so many." if partial else "",
        ABSENCE if absent else "",
        "References are not ranked." if references and HUMAN in keys else "",
        *warnings(data, people=HUMAN in keys),
    ]
    table = Table(
        key,
        title,
        " ".join(filter(None, explanation)),
        [Heading("System"), *places, *(heading(*column) for column in shown)],
        labels=1 + len(places),
        emphasis=BEST,
        marks=("not significantly worse", "best"),
        footnotes=[*_legend(data, (name for name, _ in shown)), *signatures(data, keys)],
        for_paper=True,
    )
    for system, row in cells.items() if shown else ():
        place = order.get(system)
        labels = [place and place["group"], _place(place)][2 - len(places) :]
        table.add(system if place else f"{system} (ref.)", *labels, *row)
    return table


def _kind(measure: Measure) -> Kind:
    return (
        Kind.PERCENT if measure["is_share"] else Kind.FINE_NUMBER if measure["decimals"] > 2 else Kind.NUMBER
    )


def _cell(test_set: TestSetFigures, system: str, key: str, with_interval: bool) -> Cell:
    if not (detail := test_set["details"].get(system, {}).get(key)):
        return Cell(None)
    if detail["status"] != "done":
        return Cell(None, absent=ABSENT[detail["status"]], hint=detail["reason"])
    return Cell(
        test_set["systems"][system][key],
        interval=detail["interval"] if with_interval else None,
        strong=detail.get("mark") == "best",
        mark=CLOSE * (detail.get("mark") == "close"),
        segments=detail.get("segments"),
    )


def _place(row: OverallRank | None) -> str | None:
    if not row or not (span := row["rank_range"]):
        return None
    return f"{row['rank']} ({ranks(*span)})" if span[0] < span[1] else str(row["rank"])


def _legend(data: Data, names: Iterable[str]) -> list[str]:
    short = headings(data)
    if len(short) == 1:
        return []
    told = [f"{short[name]} is {name}" for name in dict.fromkeys(names) if short[name] != name]
    return ["; ".join(told)] if told else []


def overall(data: Data) -> Table:
    key, rows = data["overall_by"], ranked(data["overall"])
    columns = [Heading("System"), *(Heading(title, Kind.COUNT) for title in ("Group", "Rank", "Cluster"))]
    columns += [Heading("Rank range"), Heading("Possible ranks", widget="ranks")]
    columns += [Heading(title, Kind.COUNT, "Test sets") for title in ("Entered", "Best on")]
    explanation = f"By {judge(data, key or '')}{over_test_sets(data, key or '')}. {RANGES}"
    table = Table(
        "overall", "Overall ranking", " ".join([explanation, *warnings(data)]), columns, for_paper=True
    )
    for row, best, worst in rows:
        details = (own["details"].get(row["system"], {}).get(key or "") for own in data["test_sets"].values())
        table.add(
            Cell(row["system"], strong=row["system"] == data["winner"]),
            row["group"] if groups_in(data["overall"]) > 1 else None,
            row["rank"],
            row["cluster"],
            ranks(best, worst),
            (best, worst, len(rows), row["cluster"]),
            row["test_sets"],
            sum(detail.get("mark") == "best" for detail in details if detail),
        )
    return table.without_empty_columns()


def rankings(data: Data) -> Table:
    by_key = {key: {row["system"]: row for row in rows} for key, rows in data["rankings"].items()}
    by_key = {key: by_key[key] for key in _of_quality(data) if groups_in(data["rankings"][key])}
    apart = [judge(data, key) for key in by_key if groups_in(data["rankings"][key]) > 1]
    fewer = [key for key in by_key if len(compared(data, key)) < len(data["test_sets"])]
    explanation = [
        "Each system's overall rank, with its 95% range.",
        f"By {listing(apart)}, ranks are within groups that never met." if apart else "",
        *(f"{data['labels'][key]}: on {len(compared(data, key))} of the test sets." for key in fewer),
        *warnings(data),
    ]
    columns = [Heading("System"), *(Heading(data["labels"][key]) for key in by_key)]
    table = Table("rankings", "Ranks by each measure", " ".join(filter(None, explanation)), columns)
    table.footnotes, table.for_paper = [*signatures(data, by_key)], True
    for row in data["overall"] if len(by_key) > 1 else ():
        table.add(row["system"], *(_place(rows[row["system"]]) for rows in by_key.values()))
    return table


def trust(data: Data, use: Use) -> Table:
    advice, short = data["recommendation_details"][use], headings(data)
    leaders = {
        name: leader
        for name, own in data["test_sets"].items()
        if own["campaign"] and (leader := own["campaign"]["recommendation_details"][use])
    }
    measure = next((MEASURES[leader["measure"]] for leader in leaders.values()), "")
    table = Table(
        f"trust-{use}",
        f"Which metric to use: {USES[use].lower()}",
        " ".join(
            [
                f"{measure} against the people, as in each campaign's report. A metric holds on a test set "
                "where it is marked.",
                *warnings(data),
            ]
        ),
        [
            Heading("Metric"),
            Heading("Holds on", Kind.COUNT),
            *(Heading(short[n], Kind.PERCENT) for n in leaders),
        ],
        labels=2,
        emphasis=f"what the campaign recommends, and {CLOSE} those that may be as good",
        marks=("may be as good", "recommended"),
        footnotes=_legend(data, leaders),
        for_paper=True,
    )
    for key in advice["order"] if advice else ():
        cells = [
            Cell(leader["values"].get(key), strong=[key] == held[:1], mark=CLOSE * (key in held[1:]))
            for leader, held in zip(leaders.values(), map(holding, leaders.values()), strict=True)
        ]
        table.add(judge(data, key), sum(bool(cell.strong or cell.mark) for cell in cells), *cells)
    if advice:
        table.add("Knowing nothing", None, *(leader["baseline"] for leader in leaders.values()))
    return table
