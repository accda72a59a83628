from django.urls import path

from . import views

urlpatterns = [
    path("test-sets/<int:pk>/add-system/", views.add_system, name="add_system"),
    path("test-sets/<int:pk>/delete/", views.delete_test_set, name="delete_test_set"),
    path("test-sets/<int:pk>/import-judgments/", views.import_judgments, name="import_judgments"),
    path("translations/<int:pk>/replace/", views.replace_translation, name="replace_translation"),
    path("translations/<int:pk>/remove/", views.remove_translation, name="remove_translation"),
    path("imports/<int:pk>/undo/", views.undo_import, name="undo_import"),
    path("import-judgments/", views.import_judgments, name="import_rankings"),
    path("campaigns/<int:pk>/judgments.csv", views.export_judgments, name="export_judgments"),
    path("uploads/<int:pk>/", views.upload, name="upload"),
]
