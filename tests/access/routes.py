"""Who may use each route. A new route goes under the widest audience that may use any of its methods."""

STRANGER, EVALUATOR, OTHER_LEAD, COLLEAGUE, OWNER, ADMIN = ROLES = (
    "stranger",
    "evaluator",
    "other lead",
    "colleague",  # A lead who was given the test set and the campaign.
    "owner",
    "admin",
)
ANYONE = set(ROLES)
LINK_HOLDERS = {EVALUATOR}  # In the test, only the evaluator has the secrets in addresses.
LEADS = {OTHER_LEAD, COLLEAGUE, OWNER, ADMIN}
GIVEN = {COLLEAGUE, OWNER, ADMIN}
MANAGERS = {OWNER, ADMIN}

AUDIENCES = [
    (ANYONE, "healthz login/ logout/ api/docs/ api/v1/schema/"),
    (set(), "setup/<token>/ ^api/v1/"),
    (
        LINK_HOLDERS,
        """
        judge/<token>/ join/<token>/ password/<uidb64>/<token>/
        api/v1/judging/ api/v1/judging/<key>/ api/v1/judging/<key>/context/
        api/v1/judging/state/ api/v1/judging/<key>/stored/
        shared/<token>/ shared/<token>/<section>/ shared/<token>/status/ shared/<token>/sentences/
        shared/<token>/tables/<key>/ shared/<token>/charts/<key>/ shared/<token>/files/<key>.<extension>
        shared/results/<token>/ shared/results/<token>/status/ shared/results/<token>/<section>/
        shared/results/<token>/tables/<key>/ shared/results/<token>/charts/<key>/
        shared/results/<token>/files/<key>.<extension>
        """,
    ),
    (
        LEADS,
        """
        / password/ import-judgments/ api/ test-sets/new/ studies/import/ api/v1/studies/ api/v1/policy/
        api/v1/me/ api/v1/me/tokens/ api/v1/test-sets/ api/v1/campaigns/ api/v1/campaigns/import/ api/v1/jobs/
        projects/new/ api/v1/projects/
        api/v1/learned-metrics/ api/v1/learned-metrics/<pk>/
        """,
    ),
    (
        GIVEN,
        """
        test-sets/<pk>/ test-sets/<pk>/retry/ test-sets/<pk>/segments/ test-sets/<pk>/metrics/
        test-sets/<pk>/versions/ test-sets/<pk>/versions/chart/ test-sets/<pk>/study.zip
        test-sets/<pk>/glossary/ test-sets/<pk>/glossary.csv
        api/v1/test-sets/<pk>/glossary/ api/v1/test-sets/<pk>/glossary/export/
        test-sets/<pk>/campaigns/new/ test-sets/<pk>/import-judgments/
        test-sets/<pk>/runs/ test-sets/<pk>/runs/new/ campaigns/<pk>/metrics/

        campaigns/<pk>/ campaigns/<pk>/act/ campaigns/<pk>/settings/ campaigns/<pk>/quality/
        campaigns/<pk>/links.csv campaigns/<pk>/active-time.csv campaigns/<pk>/judgments.csv
        campaigns/<pk>/preview/ campaigns/<pk>/comments/
        probes/<pk>/remove/ evaluators/<pk>/ evaluators/<pk>/leave-out/ evaluators/<pk>/delete/

        campaigns/<pk>/report/ campaigns/<pk>/report/status/ campaigns/<pk>/report/sentences/
        campaigns/<pk>/report/tables/<key>/ campaigns/<pk>/report/charts/<key>/
        campaigns/<pk>/report/files/<key>.<extension> campaigns/<pk>/report/save-metric/
        campaigns/<pk>/report/<section>/ reports/<section>/
        reports/ reports/status/ reports/tables/<key>/ reports/charts/<key>/ reports/files/<key>.<extension>
        projects/<pk>/ projects/<pk>/links.csv api/v1/projects/<pk>/ api/v1/projects/<pk>/links/
        projects/<pk>/report/ projects/<pk>/report/status/ projects/<pk>/report/<section>/
        projects/<pk>/report/tables/<key>/ projects/<pk>/report/charts/<key>/
        projects/<pk>/report/files/<key>.<extension>
        test-sets/<pk>/report/ test-sets/<pk>/report/status/ test-sets/<pk>/report/<section>/
        test-sets/<pk>/report/tables/<key>/ test-sets/<pk>/report/charts/<key>/
        test-sets/<pk>/report/files/<key>.<extension>

        api/v1/test-sets/<pk>/ api/v1/test-sets/<pk>/systems/ api/v1/test-sets/<pk>/references/
        api/v1/test-sets/<pk>/segments/ api/v1/test-sets/<pk>/study/
        api/v1/test-sets/<pk>/scores/ api/v1/test-sets/<pk>/scores/segments/ api/v1/test-sets/<pk>/gate/
        api/v1/test-sets/<pk>/scores/retry/ api/v1/test-sets/<pk>/metrics/
        api/v1/test-sets/<pk>/combinations/ api/v1/test-sets/<pk>/outside-scores/
        api/v1/test-sets/<pk>/flags/ api/v1/test-sets/<pk>/model-errors/
        api/v1/test-sets/<pk>/runs/ api/v1/test-sets/<pk>/runs/quote/ api/v1/runs/<pk>/

        api/v1/campaigns/<pk>/ api/v1/campaigns/<pk>/widen/ api/v1/campaigns/<pk>/open-link/
        api/v1/campaigns/<pk>/recall/
        api/v1/campaigns/<pk>/probes/ api/v1/campaigns/<pk>/probes/<probe_id>/
        api/v1/campaigns/<pk>/evaluators/ api/v1/campaigns/<pk>/skips/ api/v1/campaigns/<pk>/imports/
        api/v1/campaigns/<pk>/judgments/ api/v1/campaigns/<pk>/judgments/export/
        api/v1/evaluators/<pk>/ api/v1/evaluators/<pk>/link/ api/v1/evaluators/<pk>/erase-name/
        api/v1/campaigns/<pk>/report/ api/v1/campaigns/<pk>/report/sentences/ api/v1/reports/
        api/v1/projects/<pk>/report/ api/v1/projects/<pk>/report/export/
        api/v1/test-sets/<pk>/report/ api/v1/test-sets/<pk>/report/export/
        api/v1/jobs/<pk>/ api/v1/jobs/<pk>/retry/
        """,
    ),
    (
        MANAGERS,
        """
        test-sets/<pk>/share/ test-sets/<pk>/delete/ test-sets/<pk>/add-system/ test-sets/<pk>/metrics/delete/
        test-sets/<pk>/manage/ translations/<pk>/rename/ api/v1/translations/<pk>/
        translations/<pk>/replace/ translations/<pk>/remove/ api/v1/translations/<pk>/texts/
        imports/<pk>/undo/ api/v1/imports/<pk>/ runs/<pk>/cancel/ api/v1/runs/<pk>/cancel/
        test-sets/<pk>/glossary/upload/ test-sets/<pk>/glossary/remove/
        campaigns/<pk>/share/ campaigns/<pk>/delete/ campaigns/<pk>/report/share/ share-links/<pk>/revoke/
        projects/<pk>/campaigns/new/ projects/<pk>/systems/ projects/<pk>/settings/ projects/<pk>/share/
        projects/<pk>/delete/ projects/<pk>/test-sets/<test_set_id>/
        projects/<pk>/test-sets/<test_set_id>/names/
        api/v1/projects/<pk>/campaigns/ api/v1/projects/<pk>/sharing/ api/v1/projects/<pk>/test-sets/
        api/v1/projects/<pk>/test-sets/<test_set_id>/
        projects/<pk>/report/share/ projects/<pk>/report/links/<link_id>/revoke/
        test-sets/<pk>/report/share/ test-sets/<pk>/report/links/<link_id>/revoke/
        api/v1/test-sets/<pk>/sharing/ api/v1/campaigns/<pk>/sharing/ api/v1/test-sets/<pk>/metrics/<key>/
        api/v1/campaigns/<pk>/report/links/ api/v1/campaigns/<pk>/report/links/<link_id>/
        api/v1/projects/<pk>/report/links/ api/v1/projects/<pk>/report/links/<link_id>/
        api/v1/test-sets/<pk>/report/links/ api/v1/test-sets/<pk>/report/links/<link_id>/
        """,
    ),
    (
        {OWNER},
        """
        uploads/<pk>/ studies/import/<pk>/ api/tokens/<pk>/revoke/
        api/v1/uploads/<pk>/ api/v1/uploads/<pk>/import/ api/v1/me/tokens/<pk>/
        """,
    ),
    (
        {ADMIN},
        """
        accounts/ accounts/<pk>/ accounts/policy/
        taggers/ taggers/install/ taggers/<pk>/remove/ taggers/installations/<pk>/
        api/v1/accounts/ api/v1/accounts/<pk>/ api/v1/accounts/<pk>/password-reset/
        api/v1/taggers/ api/v1/taggers/<pk>/ api/v1/taggers/catalogue/ api/v1/taggers/published/
        api/v1/taggers/installations/<pk>/
        metrics/ metrics/add/<kind>/ metrics/<pk>/ metrics/<pk>/retry/ metrics/<pk>/remove/
        api/v1/learned-metrics/catalogue/ api/v1/learned-metrics/facts/
        """,
    ),
]
ROUTES = {route: audience for audience, routes in AUDIENCES for route in routes.split()}

# Methods that fewer may use than the rest of their route.
NARROWER = {
    ("PUT", "api/v1/policy/"): {ADMIN},
    ("POST", "api/v1/learned-metrics/"): {ADMIN},
    ("PATCH", "api/v1/learned-metrics/<pk>/"): {ADMIN},
    ("DELETE", "api/v1/learned-metrics/<pk>/"): {ADMIN},
    ("POST", "api/v1/campaigns/"): GIVEN,
    ("POST", "api/v1/projects/"): GIVEN,
    ("PATCH", "api/v1/projects/<pk>/"): MANAGERS,
    ("DELETE", "api/v1/projects/<pk>/"): MANAGERS,
    ("POST", "api/v1/campaigns/import/"): GIVEN,
    ("POST", "api/v1/test-sets/<pk>/systems/"): MANAGERS,
    ("POST", "api/v1/test-sets/<pk>/glossary/"): MANAGERS,
    ("DELETE", "api/v1/test-sets/<pk>/glossary/"): MANAGERS,
    ("PATCH", "api/v1/test-sets/<pk>/"): MANAGERS,
    ("DELETE", "api/v1/test-sets/<pk>/"): MANAGERS,
    ("DELETE", "api/v1/campaigns/<pk>/"): MANAGERS,
}
