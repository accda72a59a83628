"""The one object behind the report's page, its JSON and every export."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple
from urllib.parse import urlencode

from assessments.models import Campaign

from .listed import listed_judgments, listed_skips
from .models import StoredReport
from .options import Options
from .wording.findings import list_findings
from .wording.methods import describe_methods
from .wording.notes import list_notes
from .wording.phrases import Data, natural_order


def gloss_for(text: str) -> str:
    """Plain words for what the metrics' labels abbreviate, if the text needs them."""
    needed = "PoS" in text and "part of speech" not in text
    return "PoS means part of speech: noun, verb and so on." if needed else ""


class Link(NamedTuple):
    """To the sentences behind a count. Most are never shown, so the address is made on demand."""

    page: str
    query: dict[str, Any]

    @property
    def url(self) -> str:
        return f"{self.page}&{urlencode(self.query)}" if self.query else self.page


@dataclass(frozen=True)
class Report:
    campaign: Campaign
    stored: StoredReport
    out_of_date: bool = False
    anonymous: bool = False
    # The address of the report's page. Without one, as in an export, counts are not links.
    home: str = ""
    has_namesake: bool = False

    @property
    def options(self) -> Options:
        return Options(self.stored.margin, self.stored.domain)

    @property
    def campaign_name(self) -> str:
        owner = self.has_namesake and self.campaign.owner
        return f"{owner}/{self.campaign.name}" if owner else self.campaign.name

    @property
    def name(self) -> str:
        """Tells it from the others, side by side."""
        return f"{self.campaign_name} ({self.stored.domain})" if self.stored.domain else self.campaign_name

    @cached_property
    def data(self) -> Data:
        """Everything, as plain values: the stored figures with today's names, and the words."""
        data = {
            "campaign": self._describe_campaign(),
            "out_of_date": self.out_of_date,
            "findings": [],
            "notes": [],
            **json.loads(self.stored.figures),
        }
        self._quote_remarks(data["remarks"])
        self._name_evaluators(data)
        return data | {
            "findings": list_findings(data),
            "notes": list_notes(data),
            "methods": describe_methods(data),
        }

    @property
    def gloss(self) -> str:
        """For its tables, which leave out a metric that no system can have."""
        data = self.data
        impossible = Counter(row["metric"] for row in data["missing_scores"] if row["status"] == "impossible")
        shown = [m["label"] for key, m in data["metrics"].items() if impossible[key] < len(data["systems"])]
        return gloss_for(" ".join(shown))

    @property
    def notes(self) -> list[str]:
        return [f"{note} {gloss_for(note)}".rstrip() for note in self.data["notes"]]

    @cached_property
    def evaluator_names(self) -> dict[int, str]:
        """By id. Names are looked up on each reading, so an erased one is gone from old reports too."""
        people = enumerate(self._evaluators, 1)
        return {pk: f"Evaluator {place}" if self.anonymous else name for place, (pk, name, _, _) in people}

    @cached_property
    def evaluator_ids(self) -> dict[str, int]:
        return {name: pk for pk, name in self.evaluator_names.items()}

    @cached_property
    def query(self) -> dict[str, Any]:
        """Leads back to this very report, even after a newer one is made."""
        return {**self.options.query(), "version": self.stored.pk}

    @property
    def discovery(self) -> Data | None:
        """The combination that Find my metric offers, and how it could be saved."""
        search = self.data["metric_search"]
        if not (search and search["real_gain"]):
            return None
        metrics = self.data["metrics"]
        name = next(name for n in count(1) if (name := f"comb_found{n if n > 1 else ''}") not in metrics)
        return {**search, "name": name, "query": urlencode(self.options.query())}

    def link(self, **query: Any) -> Link | None:
        return Link(self._sentences_page, query) if self.home else None

    @property
    def against_metric(self) -> Link | None:
        """Where people oppose the metric that leads on sentences, with the ties under which it leads."""
        leading = self.data["recommendation_details"]["sentences"]
        return leading and self.link(show="against", metric=leading["metric"], ties="calibrated")

    @cached_property
    def _sentences_page(self) -> str:
        return f"{self.home}sentences/?{urlencode(self.query)}"

    @cached_property
    def _evaluators(self) -> list[tuple[int, str, int, bool]]:
        return list(self.campaign.evaluators.order_by("pk").values_list("pk", "name", "judged", "left_out"))

    def _describe_campaign(self) -> Data:
        campaign, test_set = self.campaign, self.campaign.test_set
        judged = sum(judged for _, _, judged, left_out in self._evaluators if not left_out)
        unfinished = campaign.planned > judged - campaign.surplus or campaign.adaptive
        return {
            "name": self.campaign_name,
            "test_set": test_set.name,
            "languages": [test_set.source_language, test_set.target_language],
            # Without texts, the number of segments is only the highest that was judged.
            "has_texts": test_set.has_texts,
            "state": campaign.state,
            "provisional": campaign.state != Campaign.State.CLOSED and unfinished,
            "planned_judgments": campaign.planned,
            "simulated": campaign.simulated,
            "adaptive": campaign.adaptive,
            "auto_stop": campaign.auto_stop,
            # Imported judgments were not drawn by these settings.
            "design": {"sampling": campaign.sampling, "seed": campaign.seed, "overlap": campaign.overlap}
            if campaign.planned
            else None,
        }

    def _quote_remarks(self, remarks: Data) -> None:
        for kind, listed in (
            ("comment", listed_judgments(self.campaign).exclude(comment="").values_list("pk", "comment")),
            ("skip", listed_skips(self.campaign).values_list("pk", "text")),
        ):
            rows = {row.pop("id"): row for row in remarks[f"{kind}s"]}
            texts = dict(listed.filter(pk__in=rows))
            remarks[f"{kind}s"] = [row | {"text": texts[pk]} for pk, row in rows.items() if pk in texts]
            remarks[f"{kind}_count"] -= len(rows) - len(texts)

    def _name_evaluators(self, data: Data) -> None:
        def name(pk: int) -> str:
            return self.evaluator_names.get(pk, "(deleted)")

        for row in (*data["evaluators"], *data["remarks"]["comments"], *data["remarks"]["skips"]):
            row["evaluator"] = name(row["evaluator"])
        for row in data["evaluator_pairs"]:
            names = name(row["evaluator1"]), name(row["evaluator2"])
            row["evaluator1"], row["evaluator2"] = sorted(names, key=natural_order)
        data["evaluators"].sort(key=lambda row: natural_order(row["evaluator"]))


def side_by_side(reports: Iterable[Report]) -> list[Report]:
    """Campaigns that have the same name are told apart by their owners."""
    reports = list(reports)
    uses = Counter(report.campaign.name for report in reports)
    return [replace(report, has_namesake=uses[report.campaign.name] > 1) for report in reports]
