from django.urls import path

from . import views

urlpatterns = [
    path("projects/new/", views.new, name="new_project"),
    path("projects/<int:pk>/", views.progress, name="project"),
    path("projects/<int:pk>/links.csv", views.links, name="project_links"),
    path("projects/<int:pk>/campaigns/new/", views.new_campaigns, name="new_project_campaigns"),
    path("projects/<int:pk>/systems/", views.systems, name="project_systems"),
    path("projects/<int:pk>/settings/", views.settings, name="project_settings"),
    path("projects/<int:pk>/share/", views.share, name="share_project"),
    path("projects/<int:pk>/delete/", views.delete, name="delete_project"),
    path("projects/<int:pk>/test-sets/<int:test_set_id>/", views.change_member, name="change_member"),
    path("projects/<int:pk>/test-sets/<int:test_set_id>/names/", views.match, name="match_systems"),
]
