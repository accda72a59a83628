from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "evalsite.projects"

    def ready(self) -> None:
        from assessments.access import GIFTS

        from .access import given_by_projects

        GIFTS.append(given_by_projects)
