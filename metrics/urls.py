from django.urls import path

from metrics.views import custom, leaderboard, learned, runs, segments, taggers

urlpatterns = [
    path("test-sets/<int:pk>/", leaderboard.test_set, name="test_set"),
    path("test-sets/<int:pk>/retry/", leaderboard.retry, name="retry_scoring"),
    path("test-sets/<int:pk>/segments/", segments.segments, name="test_set_segments"),
    path("test-sets/<int:pk>/versions/", leaderboard.versions, name="test_set_versions"),
    path("test-sets/<int:pk>/versions/chart/", leaderboard.chart, name="versions_chart"),
    path("test-sets/<int:pk>/metrics/", custom.metrics, name="test_set_metrics"),
    path("test-sets/<int:pk>/metrics/delete/", custom.delete_metric, name="delete_metric"),
    path("test-sets/<int:pk>/runs/", runs.progress, name="run_progress"),
    path("test-sets/<int:pk>/runs/new/", runs.new, name="new_run"),
    path("campaigns/<int:pk>/metrics/", runs.for_campaign, name="campaign_metrics"),
    path("runs/<int:pk>/cancel/", runs.cancel, name="cancel_run"),
    path("metrics/", learned.index, name="learned_metrics"),
    path("metrics/add/<slug:kind>/", learned.add, name="add_learned_metric"),
    path("metrics/<int:pk>/", learned.edit, name="edit_judge"),
    path("metrics/<int:pk>/retry/", learned.retry, name="retry_learned_metric"),
    path("metrics/<int:pk>/remove/", learned.remove, name="remove_learned_metric"),
    path("taggers/", taggers.index, name="taggers"),
    path("taggers/install/", taggers.install, name="install_tagger"),
    path("taggers/<int:pk>/remove/", taggers.remove, name="remove_tagger"),
    path("taggers/installations/<int:pk>/", taggers.failed_installation, name="failed_installation"),
]
