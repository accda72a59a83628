"""The one object behind the pages, the JSON and every export."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.template.loader import render_to_string

from evalsite.reports.charts import Drawing
from evalsite.reports.contents import Contents, Words
from evalsite.reports.layout.overview import QUESTIONS, places, share_bar
from evalsite.reports.layout.pictures import Picture
from evalsite.reports.layout.sections import blocks_of, style_sheet
from evalsite.reports.report import gloss_for
from evalsite.reports.tables.table import Table

from ..models import StoredProjectReport
from . import tables, wording
from .advice import holding
from .figures import HUMAN, Data, groups_in, measured
from .subject import Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SECTIONS = {
    "results": "Results",
    "systems": "Ranking",
    "people": "People",
    "scores": "Scores",
    "metrics": "Metrics",
}
MOST_METRICS = 5


@dataclass(frozen=True)
class ProjectChart(Drawing):
    data: Data
    measure: str = ""

    def draw(self) -> "Figure":
        from . import drawing  # matplotlib would slow every command's start.

        return drawing.scores(self.data, self.measure) if self.measure else drawing.overall(self.data)


@dataclass(frozen=True)
class ProjectReport(Contents):
    subject: Subject
    stored: StoredProjectReport

    @property
    def out_of_date(self) -> bool:
        return self.stored.stamp != self.subject.stamp

    @cached_property
    def data(self) -> Data:
        data: Data = {
            "name": self.subject.name,
            "out_of_date": self.out_of_date,
            **json.loads(self.stored.figures),
        }  # type: ignore[typeddict-item]
        data["findings"], data["notes"] = wording.list_findings(data), wording.list_notes(data)
        data["methods"] = wording.describe_methods(data)
        return data

    @property
    def notes(self) -> list[str]:
        return self.data["notes"]

    @property
    def gloss(self) -> str:
        return gloss_for(" ".join(self.data["labels"].values()))

    @property
    def offered(self) -> dict[str, str]:
        """The sections that it has."""
        judged = HUMAN in self.data["labels"]
        return {key: title for key, title in SECTIONS.items() if judged or key not in ("people", "metrics")}

    def parts(self, section: str) -> Iterator[Table | list[Drawing]]:
        return (part for part in self._parts(section) if not isinstance(part, Table) or part.rows)

    def _parts(self, section: str) -> Iterator[Table | list[Drawing]]:
        data = self.data
        if section == "results":
            yield tables.results(data)
        elif section == "systems":
            yield from (tables.overall(data), tables.rankings(data))
            if groups_in(data["overall"]):
                yield [
                    ProjectChart(
                        "overall-chart", "The overall ranking as a chart", "", data, download_only=True
                    )
                ]
        elif section == "metrics":
            yield from (tables.trust(data, use) for use in wording.PURPOSES)
        else:
            for key, label in data["labels"].items():
                if (key == HUMAN) == (section == "people"):
                    yield tables.by_measure(data, key)
                    if measured(data, key):
                        name = tables.part_key(data, "chart", key)
                        yield [ProjectChart(name, f"{label}, by test set", "panels", data, key)]

    def lay_out(self, section: str, standalone: bool = False) -> dict[str, Any]:
        findings = [row for row in self.data["findings"] if row["section"] == section and not standalone]
        blocks = blocks_of(self.parts(section), standalone)
        return {"key": f"all-{section}", "title": SECTIONS[section], "findings": findings, "blocks": blocks}

    @property
    def answers(self) -> list[dict[str, Any]]:
        data = self.data
        systems = [places(data["overall"], data["winner"])] if data["overall_by"] else []
        pictures = {"winner": systems, "metrics": list(self._picture_metrics())}
        return [
            {
                **row,
                "section": row["section"] if row["section"] in self.offered else "scores",
                "question": QUESTIONS[row["kind"]],
                "pictures": pictures[row["kind"]],
                "gloss": gloss_for(row["headline"] + row["detail"]),
            }
            for row in data["findings"]
        ]

    def _picture_metrics(self) -> Iterator[Picture]:
        data = self.data
        for use, advice in data["recommendation_details"].items():
            if advice:
                campaigns = filter(None, (own["campaign"] for own in data["test_sets"].values()))
                held = [holding(x) for one in campaigns if (x := one["recommendation_details"][use])]
                bars = [
                    share_bar(
                        wording.judge(data, key), times / len(held), "chosen" * (key == advice["metric"])
                    )._replace(text=f"{times} of {len(held)}")
                    for key in advice["order"][:MOST_METRICS]
                    for times in [sum(key in keys for keys in held)]
                ]
                caption = f"Test sets where it is among the best {wording.PURPOSES[use]}"
                yield Picture(caption, bars, len(advice["order"]) - len(bars))

    def words(self) -> list[Words]:
        return [Words(self.subject.name, self.data["findings"], self.notes, self.data["methods"])]

    def sections(self) -> Iterator[tuple[str, list[Table]]]:
        for key, title in self.offered.items():
            if found := [part for part in self.parts(key) if isinstance(part, Table)]:
                yield title, found

    def charts(self) -> list[Drawing]:
        rows = (part for key in self.offered for part in self.parts(key) if isinstance(part, list))
        return [chart for row in rows for chart in row]

    def json(self) -> Data:
        return self.data

    def html(self) -> str:
        sections = [self.lay_out(key, standalone=True) for key in self.offered]
        context = {"report": self, "reports": [self], "sections": sections, "style": style_sheet()}
        return render_to_string("projects/report/standalone.html", {**context, "name": self.subject.name})
