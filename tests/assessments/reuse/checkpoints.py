"""A baseline and its rivals, and simulated evaluators who answer by the texts and their own name."""

from zlib import crc32

from assessments.campaigns import configuring
from evalsite.reports.store import current_report
from tests.assessments.protocols.rating.raters import Rater
from tests.factories import make_test_set

SIZE = 20


def lines(word, changed=()):
    return [f"Satz {n} in der Fassung {'neu' if n in changed else word} ." for n in range(1, SIZE + 1)]


def make_checkpoints(name="news", **options):
    """`new` changes a tenth of `old`'s lines. With `base` between them, their pairs differ in order."""
    systems = {
        "old": lines("alt"),
        "base": lines("Basis"),
        "new": lines("alt", {3, 14}),
        "twin": lines("alt"),
    }
    systems["twin"][0] = f"  {systems['twin'][0]}"
    return make_test_set(name, systems=systems, documents=["a"] * 10 + ["b"] * 10, **options)


def start(test_set, name, *systems, owner=None, **options):
    chosen = [test_set.translation_named(one) for one in ("base", *systems)]
    options = {"evaluators": ["Ana", "Bo"], **options}
    return configuring.create(test_set, owner, name=name, systems=chosen, **options)


def opinion(name, text):
    return crc32(f"{name} {text.strip()}".encode()) % 5


def answer(campaign, name, task):
    """The body that they send, and how many translations or pairs it is about."""
    if campaign.protocol == "pairwise":
        lead = opinion(name, task["left"]) - opinion(name, task["right"])
        return {"choice": "left" if lead > 0 else "right" if lead else "tied"}, 1

    def rate(text):
        start = len(text) - len(text.lstrip())
        span = {"start": start, "end": start + min(4, len(text.strip())), "severity": "minor"}
        spans = [span] * opinion(name, text) if text.strip() else []
        if campaign.protocol == "mqm":
            return {"spans": [span | {"category": "Style"} for span in spans]}
        return {"score": 20 * opinion(name, text)} | ({"spans": spans} if campaign.protocol == "esa" else {})

    ratings = [[rate(text) for text in segment["translations"]] for segment in task["segments"]]
    return {"ratings": ratings}, sum(map(len, ratings))


def send(person, task, body):
    reply = person.client.put(f"/api/v1/judging/{task['id']}/", body, content_type="application/json")
    assert reply.status_code == 200, reply.content
    return reply.json()


def judge(campaign):
    """Everyone answers until nothing is left. Returns how much each was asked."""
    asked = {}
    for evaluator in campaign.evaluators.exclude(token=None).order_by("pk"):
        person, asked[evaluator.name] = Rater(evaluator), 0
        reply = person.get().json()
        while tasks := reply.get("pairs") or reply.get("tasks"):
            body, size = answer(campaign, evaluator.name, tasks[0])
            reply = send(person, tasks[0], body)
            asked[evaluator.name] += size
    campaign.refresh_from_db()
    return asked


def results(campaign):
    """What must not depend on where a judgment was given."""
    data = current_report(campaign).data
    pairs = [(pair["system1"], pair["system2"], pair["all"], pair["agreement"]) for pair in data["pairs"]]
    ranking = [(row["system"], row["expected_wins"], row.get("score")) for row in data["ranking"]]
    return pairs, ranking, data["evaluator_agreement"]["kappa"], data["counts"]["evaluators"]
