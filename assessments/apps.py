from importlib import import_module

from django.apps import AppConfig


class AssessmentsConfig(AppConfig):
    name = "assessments"

    def ready(self) -> None:
        # These register periodic work.
        for module in ("seats", "adaptive", "importing.deletion"):
            import_module(f"assessments.{module}")
