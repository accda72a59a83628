from django.urls import path

from .judging import api
from .judging import views as judging
from .uploads import views as uploads
from .views import campaigns, evaluators, glossaries, home, test_sets

urlpatterns = [
    path("api/v1/judging/", api.next_tasks, name="judging"),
    path("api/v1/judging/<int:key>/", api.answer_task, name="judging_answer"),
    path("api/v1/judging/state/", api.campaign_state, name="judging_state"),
    path("api/v1/judging/<int:key>/stored/", api.stored_answer, name="judging_stored"),
    path("api/v1/judging/<int:key>/context/", api.task_context, name="judging_context"),
    path("judge/<slug:token>/", judging.judge, name="judge"),
    path("join/<slug:token>/", judging.join, name="join"),
    path("", home.home, name="home"),
    path("test-sets/<int:pk>/manage/", test_sets.manage, name="manage_test_set"),
    path("test-sets/<int:pk>/glossary/", glossaries.show, name="glossary"),
    path("test-sets/<int:pk>/glossary.csv", glossaries.download, name="download_glossary"),
    path("test-sets/<int:pk>/glossary/upload/", glossaries.upload, name="upload_glossary"),
    path("test-sets/<int:pk>/glossary/remove/", glossaries.remove, name="remove_glossary"),
    path("translations/<int:pk>/rename/", test_sets.rename_translation, name="rename_translation"),
    path("test-sets/<int:pk>/share/", home.share_test_set, name="share_test_set"),
    path("test-sets/<int:pk>/campaigns/new/", campaigns.new, name="new_campaign"),
    path("campaigns/<int:pk>/", campaigns.progress, name="campaign"),
    path("campaigns/<int:pk>/act/", campaigns.act, name="campaign_act"),
    path("campaigns/<int:pk>/settings/", campaigns.settings, name="campaign_settings"),
    path("campaigns/<int:pk>/share/", home.share_campaign, name="share_campaign"),
    path("campaigns/<int:pk>/delete/", campaigns.delete, name="delete_campaign"),
    path("campaigns/<int:pk>/links.csv", evaluators.links, name="links"),
    path("campaigns/<int:pk>/active-time.csv", evaluators.active_time, name="active_time"),
    path("campaigns/<int:pk>/preview/", judging.preview, name="preview"),
    path("campaigns/<int:pk>/comments/", evaluators.list_comments, name="comments"),
    path("campaigns/<int:pk>/quality/", campaigns.probes, name="probes"),
    path("probes/<int:pk>/remove/", campaigns.remove_probe, name="remove_probe"),
    path("evaluators/<int:pk>/", evaluators.detail, name="evaluator"),
    path("evaluators/<int:pk>/leave-out/", evaluators.leave_out, name="leave_out"),
    path("evaluators/<int:pk>/delete/", evaluators.delete, name="delete_evaluator"),
    path("test-sets/<int:pk>/add-system/", uploads.add_system, name="add_system"),
    path("test-sets/<int:pk>/delete/", uploads.delete_test_set, name="delete_test_set"),
    path("test-sets/<int:pk>/import-judgments/", uploads.import_judgments, name="import_judgments"),
    path("translations/<int:pk>/replace/", uploads.replace_translation, name="replace_translation"),
    path("translations/<int:pk>/remove/", uploads.remove_translation, name="remove_translation"),
    path("imports/<int:pk>/undo/", uploads.undo_import, name="undo_import"),
    path("import-judgments/", uploads.import_judgments, name="import_rankings"),
    path("campaigns/<int:pk>/judgments.csv", uploads.export_judgments, name="export_judgments"),
    path("uploads/<int:pk>/", uploads.upload, name="upload"),
]
