from typing import Any

from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "evalsite.projects"

    def ready(self) -> None:
        from assessments.access import GIFTS
        from assessments.signals import release_imported

        from .access import given_by_projects

        GIFTS.append(given_by_projects)
        release_imported.connect(_create_project)


def _create_project(name: str, test_sets: Any, owner: Any, **_: Any) -> Any:
    from .members import create_project

    return create_project(name, test_sets, owner)
