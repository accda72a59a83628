from django.urls import include, path

urlpatterns = [
    path("", include("assessments.urls")),
]
