"""The address of each viewset, under /api/v1/."""

from rest_framework.routers import SimpleRouter

from .endpoints import (
    accounts,
    campaigns,
    evaluators,
    jobs,
    judgments,
    reports,
    scores,
    taggers,
    test_sets,
    uploads,
)

GROUPS = [test_sets, uploads, scores, campaigns, evaluators, judgments, reports, taggers, jobs, accounts]

router = SimpleRouter(use_regex_path=False)
for prefix, viewset in [
    ("test-sets", test_sets.TestSetViewSet),
    ("test-sets/<int:pk>/systems", test_sets.SystemViewSet),
    ("translations", test_sets.TranslationViewSet),
    ("", uploads.ImportingViewSet),
    ("uploads", uploads.UploadViewSet),
    ("test-sets", scores.ScoreViewSet),
    ("test-sets/<int:pk>/metrics", scores.MetricViewSet),
    ("campaigns", campaigns.CampaignViewSet),
    ("campaigns/<int:pk>/probes", campaigns.ProbeViewSet),
    ("campaigns/<int:pk>/evaluators", evaluators.CampaignEvaluatorViewSet),
    ("evaluators", evaluators.EvaluatorViewSet),
    ("campaigns/<int:pk>/judgments", judgments.JudgmentViewSet),
    ("campaigns", judgments.RecordViewSet),
    ("imports", judgments.ImportViewSet),
    ("", reports.ReportViewSet),
    ("campaigns/<int:pk>/report/links", reports.ShareLinkViewSet),
    ("taggers", taggers.TaggerViewSet),
    ("jobs", jobs.JobViewSet),
    ("", accounts.SiteViewSet),
    ("me/tokens", accounts.TokenViewSet),
    ("accounts", accounts.AccountViewSet),
]:
    router.register(prefix, viewset, basename=viewset.__name__)
