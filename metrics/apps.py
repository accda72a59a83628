from importlib import import_module
from typing import Any

from django.apps import AppConfig

from assessments.signals import lines_replaced, translations_added


class MetricsConfig(AppConfig):
    name = "metrics"

    def ready(self) -> None:
        translations_added.connect(_score_new_translations)
        lines_replaced.connect(_forget_lines)


def _score_new_translations(test_set: Any, **_: Any) -> None:
    # Imported late, so that commands which score nothing start without NumPy.
    import_module("metrics.runs.computing").schedule(test_set)


def _forget_lines(translation: Any, numbers: list[int], **_: Any) -> None:
    import_module("metrics.runs.computing").forget_lines(translation, numbers)
