"""Large libraries load only when they are needed."""

import os
import subprocess
import sys

SCRIPT = """
import sys, django
django.setup()
for modules in sys.argv[1:]:
    exec(f"import {modules}")
    print(*sorted({"matplotlib", "pandas", "scipy.special"} & sys.modules.keys()))
"""


def test_the_site_starts_and_computes_a_report_without_pandas_or_matplotlib(tmp_path):
    steps = ["evalsite.urls", "evalsite.reports.building.figures, evalsite.reports.pairwise.verdicts"]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "evalsite.settings", "EVALSITE_DATA_DIR": tmp_path}
    loaded = subprocess.check_output([sys.executable, "-c", SCRIPT, *steps], env=environment, text=True)
    assert loaded.splitlines() == ["", "scipy.special"]
