"""Schemathesis, against this project's own test server."""

import os

import pytest
import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from assessments.campaigns import known_answers
from assessments.formats.files import File
from assessments.models import Job, Upload
from assessments.texts.glossaries import set_glossary
from evalsite.api.urls import openapi
from evalsite.projects.members import create_project
from metrics.learned import adding, runs
from metrics.runs.scores import finish_scoring
from tests.assessments.judging.people import people_of, start_campaign
from tests.assessments.protocols.rating.raters import raters_of, start_rating
from tests.factories import make_test_set

from .conftest import text_file

EXAMPLES = int(os.environ.get("EVALSITE_TEST_API_EXAMPLES", "6"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
# These would contact a publisher or read any path on this machine.
NOT_FUZZED = {"look_up_tagger", "install_tagger_from_disk", "look_up_learned_metric", "add_learned_metric"}
# The schema names the report's main keys, and says so.
PARTLY_DECLARED = {"Report", "Results", "PairCounts", "Ranked"}


def test_the_schema_is_valid_and_was_written_without_guessing():
    validate_schema(openapi())
    assert not GENERATOR_STATS


@pytest.fixture
def real(admin_api, lead):
    """Values that exist, by the first part of a call's address and by parameter."""
    test_set = make_test_set(size=30)
    set_glossary(test_set, File("terms.csv", b"en,de\nsentence,Satz"))
    options = {"adaptive": True, "show_context": True, "check_rate": 10, "completion_code": "C0DE"}
    campaign = start_campaign(test_set, **options)
    person = people_of(campaign)[0]
    person.put(person.pairs()[0], skip="Garbled")
    person.judge(limit=12, comment="Stiff")
    probe = campaign.probes.create(kind="practice", segment=1, text1="a", text2="b")
    finish_scoring(test_set)
    form = {"system": text_file("new.txt", *"x" * 30), "preview": "true"}
    admin_api("POST", f"test-sets/{test_set.pk}/systems/", form=form)
    # No worker runs here, so nothing is sent.
    learned = adding.add("judge", "llm", {"url": "http://judge.invalid/v1", "model": "any"})
    project = create_project("paper", [test_set])
    return {
        "projects": project.pk,
        "test_set_id": test_set.pk,
        "learned-metrics": learned.pk,
        "runs": runs.start(runs.quote(learned, test_set)).pk,
        "quote_run": {"metric": "judge", "campaign": campaign.pk},
        "get_gate": {"baseline": "beta", "no_worse": ["bleu"]},
        "test-sets": test_set.pk,
        "campaigns": campaign.pk,
        "evaluators": people_of(campaign)[1].evaluator.pk,
        "uploads": Upload.objects.get().pk,
        "jobs": Job.objects.first().pk,
        "accounts": lead.pk,
        "judging": person.pairs()[0]["id"],
        "token": person.evaluator.token,
        "probe_id": probe.pk,
        "link_id": campaign.share_links.create().pk,
        "campaign": [campaign.pk],
        "test_set": test_set.pk,
        "system": "alpha",
        "metric": "bleu",
    }


def closed(part):
    """The schema with no room for undeclared keys, which OpenAPI allows unless told otherwise."""
    if isinstance(part, list):
        return [closed(each) for each in part]
    if not isinstance(part, dict):
        return part
    strict = {"additionalProperties": False} if part.get("type") == "object" and "properties" in part else {}
    return strict | {key: value if key in PARTLY_DECLARED else closed(value) for key, value in part.items()}


def test_no_call_fails_or_departs_from_the_schema(live_server, admin_api, real):
    schema = schemathesis.openapi.from_dict(closed(admin_api("GET", "schema/")))
    operations = [result.ok() for result in schema.get_all_operations()]
    answered = set()
    for operation in sorted(operations, key=lambda each: ["get", "put"].count(each.method), reverse=True):
        name = operation.definition.raw["operationId"]
        for mode in schemathesis.GenerationMode if name not in NOT_FUZZED else []:
            if min(fuzz(operation, mode, live_server.url, admin_api.token, real), default=400) < 300:
                answered.add(name)
    reads = {each.definition.raw["operationId"] for each in operations if each.method == "get"}
    assert reads - answered <= NOT_FUZZED


def test_nor_does_one_on_a_rating_campaign(live_server, admin_api):
    campaign = start_rating("mqm")
    known_answers.add(campaign, segment=1, text="Falsch", spans=["major Style: Falsch", "minor Other:"])
    ann, bo = raters_of(campaign)
    spans = [{"start": 0, "end": 3, "severity": "minor", "category": "Style", "side": "source"}]
    ann.send(ann.tasks()[1], skip="Garbled")
    done = ann.rate_share(lambda text: {"spans": spans})
    real = {"campaigns": campaign.pk, "judging": done[-1]["id"], "token": ann.evaluator.token}
    real["ratings"] = [[{"spans": spans}] * len(row["translations"]) for row in done[-1]["segments"]]
    schema = schemathesis.openapi.from_dict(closed(admin_api("GET", "schema/")))
    reads = [
        "get_stored_answer",
        "get_context",
        "get_campaign",
        "list_judgments",
        "list_skips",
        "list_probes",
    ]
    for name in [*reads, "answer_pair", "add_probe", "change_campaign"]:
        operation = schema.find_operation_by_id(name)
        statuses = [
            fuzz(operation, mode, live_server.url, admin_api.token, real)
            for mode in schemathesis.GenerationMode
        ]
        assert name not in reads or 200 in statuses[0]
    # Chance would hardly make an answer that fits its task.
    answer = schema.find_operation_by_id("answer_pair").Case(
        path_parameters={"id": real["judging"]},
        body={"ratings": real["ratings"]},
        media_type="application/json",
    )
    for person, case in ((ann, answer), (bo, schema.find_operation_by_id("get_next_pairs").Case())):
        headers = {"Authorization": f"Bearer {person.evaluator.token}"}
        reply = case.call_and_validate(live_server.url, headers=headers, checks=CHECKS).json()
        assert reply.get("stored") or "practice" in reply["tasks"][0]


def fuzz(operation, mode, url, token, real):
    """Returns the statuses. Random ids would only find 404, so most are replaced by real ones."""
    group, statuses = operation.path.split("/")[3], set()
    headers = {"Authorization": f"Bearer {real['token'] if group == 'judging' else token}"}
    real = real | real.get(operation.definition.raw["operationId"], {})
    if mode.is_negative and not (operation.body or operation.query or operation.path_parameters):
        return statuses

    @given(operation.as_strategy(generation_mode=mode), st.integers(0, 4))
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    def send(case, roll):
        for values in (case.path_parameters, case.query, case.body):
            if roll < 4 and isinstance(values, dict):
                values.update({key: real[key] for key in values if key in real})
        if "id" in case.path_parameters and (roll < 4 or group == "me"):
            case.path_parameters["id"] = real.get(group, 0)
        statuses.add(case.call_and_validate(url, headers=headers, checks=CHECKS).status_code)

    send()
    return statuses
