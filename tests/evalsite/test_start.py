"""Large libraries load only when they are needed."""

import os
import subprocess
import sys

from django.core.management import get_commands

SCRIPT = """
import sys, django
django.setup()
for modules in sys.argv[2:]:
    exec(f"import {modules}")
    print(*sorted(sys.argv[1].split() & sys.modules.keys()))
"""


def loaded_after(steps, libraries, folder):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "evalsite.settings", "EVALSITE_DATA_DIR": folder}
    command = [sys.executable, "-c", SCRIPT, libraries, *steps]
    return subprocess.check_output(command, env=environment, text=True).splitlines()


def test_the_site_starts_and_computes_a_report_without_pandas_or_matplotlib(tmp_path):
    steps = ["evalsite.urls", "evalsite.reports.building.figures, evalsite.reports.pairwise.verdicts"]
    assert loaded_after(steps, "matplotlib pandas scipy.special", tmp_path) == ["", "scipy.special"]


def test_commands_that_read_no_archive_start_without_pydantic(tmp_path):
    names = ["links", "create_campaign", "import_test_set", "import_judgments", "export_judgments"]
    steps = [f"{get_commands()[name]}.management.commands.{name}" for name in names]
    assert loaded_after(steps, "pydantic", tmp_path) == [""] * len(names)
