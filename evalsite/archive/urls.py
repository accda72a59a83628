from django.urls import path

from . import views

urlpatterns = [
    path("test-sets/new/", views.upload_test_set, name="upload_test_set"),
    path("test-sets/<int:pk>/study.zip", views.export_study, name="export_study"),
    path("studies/import/", views.import_study, name="import_study"),
    path("studies/import/<int:pk>/", views.study_upload, name="study_upload"),
]
