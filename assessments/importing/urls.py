from django.urls import path

from . import views

urlpatterns = [
    path("test-sets/<int:pk>/add-system/", views.add_system, name="add_system"),
    path("test-sets/<int:pk>/delete/", views.delete_test_set, name="delete_test_set"),
    path("test-sets/<int:pk>/import-judgments/", views.import_judgments, name="import_judgments"),
    path("import-judgments/", views.import_judgments, name="import_rankings"),
    path("campaigns/<int:pk>/judgments.csv", views.export_judgments, name="export_judgments"),
    path("uploads/<int:pk>/", views.upload, name="upload"),
]
