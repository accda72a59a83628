"""One of everything that an address can name, and a client for each role."""

import re
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from assessments.campaigns import evaluators, plans
from assessments.formats.files import File
from assessments.models import Campaign, Job, Probe, Upload
from assessments.texts.glossaries import set_glossary
from evalsite.accounts.links import password_link
from evalsite.api.models import Token
from evalsite.projects.models import Project, ReportLink
from metrics.learned import adding, runs
from metrics.models import Tagger
from metrics.runs.custom import save_combination
from metrics.runs.scores import finish_scoring
from tests.access.routes import ADMIN, COLLEAGUE, EVALUATOR, LEADS, OWNER
from tests.factories import make_test_set

PRIVATE = "confidential"  # In the name of all that belongs to the owner.


def ratings(task):
    rating = {"spans": [{"start": 0, "end": 3, "severity": "major", "category": "Other"}]}
    return {"ratings": [[rating] * len(segment["translations"]) for segment in task["segments"]]}


# What its tasks are called, an answer, a new check's own fields, a stored one's details, and a table.
ASKED = {
    "pairwise": ("pairs", lambda pair: {"choice": "left"}, {"expected": "system1"}, None, "verdicts"),
    "mqm": ("tasks", ratings, {"text": "Gut ."}, {"lowest": None, "highest": None, "spans": []}, "errors"),
}


class World:
    def __init__(self, protocol):
        self.users = {role: User.objects.create_user(role[:5], is_staff=role == ADMIN) for role in LEADS}
        tokens = {role: Token(user=user, name=role) for role, user in self.users.items()}
        self.bearers = {role: token.issue() for role, token in tokens.items()}
        owner = self.users[OWNER]
        test_set = make_test_set(PRIVATE, systems=[f"{PRIVATE} {n}" for n in range(3)], owner=owner)
        test_set.systems.update(series=PRIVATE)
        campaign = Campaign.objects.create(
            name=PRIVATE,
            test_set=test_set,
            owner=owner,
            protocol=protocol,
            open_token="o" * 32,
            max_participants=5,
            show_context=True,
        )
        plans.widen(campaign, test_set.systems, None)
        for shared in (test_set, campaign):
            shared.shared_with.add(self.users[COLLEAGUE])
        [evaluator] = evaluators.add(campaign, [PRIVATE])
        self.bearers[EVALUATOR] = evaluator.token
        judge = self.client(EVALUATOR)
        tasks, answer, self.probe, details, figures = ASKED[protocol]
        task = judge.get("/api/v1/judging/").json()[tasks][0]
        given = judge.put(f"/api/v1/judging/{task['id']}/", answer(task), "application/json")
        assert given.status_code == 200
        set_glossary(test_set, File(f"{PRIVATE}.csv", f"en,de\n{PRIVATE},geheim".encode()))
        finish_scoring(test_set)
        # No worker runs here, so nothing is sent.
        learned = adding.add("judge", "llm", {"url": "http://judge.invalid/v1", "model": "any"})
        run = runs.start(runs.quote(learned, test_set, campaign), owner)
        share_link = campaign.share_links.create()
        project = Project.objects.create(name=PRIVATE, owner=owner)
        project.members.create(test_set=test_set, campaign=campaign)
        project.shared_with.add(self.users[COLLEAGUE])
        self.report_links = {
            "projects": ReportLink.objects.create(project=project),
            "test-sets": ReportLink.objects.create(test_set=test_set),
        }
        forgetful = User.objects.create_user("forgetful")
        _, _, uidb64, password_token, _ = urlsplit(password_link(forgetful)).path.split("/")

        # What follows each word in an address.
        self.values = {
            "test-sets": test_set.pk,
            "translations": test_set.systems[0].pk,
            "campaigns": campaign.pk,
            "projects": project.pk,
            "evaluators": evaluator.pk,
            "probes": Probe.objects.create(campaign=campaign, kind="check", segment=1, details=details).pk,
            "imports": campaign.imports.create(file_name=PRIVATE, added=1, owner=owner).pk,
            "share-links": share_link.pk,
            "links": share_link.pk,
            "uploads": Upload.objects.create(
                kind="systems", owner=owner, test_set=test_set, error="Empty."
            ).pk,
            "import": Upload.objects.create(kind="study", owner=owner).pk,
            "jobs": Job.objects.create(test_set=test_set, name=PRIVATE, state="failed").pk,
            "installations": Job.objects.create(name="install_published", state="failed").pk,
            "taggers": Tagger.objects.create(name="eu", kind="udpipe", language="eu", size=1, ready=True).pk,
            "metrics": save_combination(test_set, "mine", ["bleu", "ter"]),
            "learned-metrics": learned.pk,
            "add": "llm",
            "runs": run.pk,
            "accounts": forgetful.pk,
            "tokens": tokens[OWNER].pk,
            "judging": task["id"],
            "tables": figures,
            "charts": f"{figures}-chart",
            "files": "report.json",
        }
        self.secrets = {
            "judge": evaluator.token,
            "join": campaign.open_token,
            "shared": share_link.token,
            "results": self.report_links["projects"].token,
            "password": f"{uidb64}/{password_token}",
        }

    def client(self, role):
        client = Client(
            headers={"Authorization": f"Bearer {self.bearers[role]}"} if role in self.bearers else {}
        )
        if role in self.users:
            client.force_login(self.users[role])
        return client

    def address(self, method, route, role):
        known = self.values | (self.secrets if role == EVALUATOR else {})
        if route.startswith("metrics/"):
            known["metrics"] = known["learned-metrics"]
        if found := re.search(r"(projects|test-sets)/<pk>/report/|shared/results/", route):
            known |= {"tables": "results", "charts": "chart-bleu"}
            known["links"] = self.report_links[found[1] or "projects"].pk
            route = route.replace("<section>", "scores")
        guess = {"password": "MQ/guess"}

        def fill(found):
            return f"{found[1]}/{known.get(found[1], guess.get(found[1], 'guess'))}"

        path = re.sub(r"([\w-]+)/<\w+>(?:[./]<\w+>)?", fill, route.replace("<section>", "evaluators")).lstrip(
            "/^"
        )
        call = f"{method} {route}"
        queries = {
            "DELETE api/v1/(test-sets|campaigns)/<pk>/": "judgments=1",
            "GET (api/v1/)?reports/.*": f"campaign={self.values['campaigns']}",
            ".*/versions/chart/": f"series={PRIVATE}&metric=bleu",
            ".*/runs/(new|quote)/": "metric=judge",
            ".*/gate/": f"system={PRIVATE} 0&baseline={PRIVATE} 1&no_worse=bleu=0",
            ".*/scores/segments/": f"system={PRIVATE} 0&metric=bleu",
            ".*/(flags|model-errors)/": f"system={PRIVATE} 0",
        }
        return f"/{path}?" + "".join(query for key, query in queries.items() if re.fullmatch(key, call))

    def body(self, route):
        """The API checks a body's shape first, so only a well-formed one reaches its check of access."""
        judgments = SimpleUploadedFile("judgments.csv", b"segment,system1,system2,evaluator,verdict\n")
        bodies = {
            "v1/projects/": {"name": "new", "test_sets": [self.values["test-sets"]]},
            "v1/projects/<pk>/": {"name": "new"},
            "projects/<pk>/campaigns/": {"name": "new"},
            "projects/<pk>/test-sets/": {"test_sets": []},
            "campaigns/": {"name": "new", "test_set": self.values["test-sets"]},
            "campaigns/import/": {"name": "new", "test_set": self.values["test-sets"], "file": judgments},
            "judgments/": {"file": judgments},
            "glossary/": {"file": judgments},
            "probes/": {"kind": "check", "segment": 1, **self.probe},
            "evaluators/": {"evaluators": 1},
            "translations/<pk>/": {"name": "new"},
            "texts/": {"lines": ["one"]},
            "sharing/": {"shared_with": []},
            "systems/": {"name": "new", "lines": ["one"]},
            "combinations/": {"name": "new", "parts": ["bleu", "ter"]},
            "outside-scores/": {"name": "new", "scores": {"one": [1]}},
            "<pk>/runs/": {"metric": "judge", "terms": "guess"},
            "metrics/delete/": {"key": "mine"},
        }
        return next((body for end, body in bodies.items() if route.endswith(end)), {})
