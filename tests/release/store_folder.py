"""At each release, run `python -m tests.release.store_folder` and commit the new file in stored/.

It holds a data folder and a backup of this version, and the report that later ones must give too.
"""

import json
import tempfile
import zipfile
from pathlib import Path

from evalsite import __version__
from tests.servers import Site

STORED = Path(__file__).with_name("stored")
CAMPAIGN = "Example with simulated judgments"
FIXED_KEYS = ("pairs", "scores", "metrics", "ranking", "evaluator_agreement")


def fresh_report(site):
    """Raising the revision keeps a stored report from standing in for the data."""
    site.run("shell", "-v0", "-c", "Campaign.objects.get().touch()")
    report = json.loads(site.run("report", CAMPAIGN, "--format", "json"))
    return {key: report[key] for key in FIXED_KEYS}


def main():
    STORED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        site.start("--demo", "--no-worker")
        token = site.tokens(CAMPAIGN)["You"]
        pair = site.request("GET", "/api/v1/judging/", token=token)[1]["pairs"][0]
        site.request("PUT", f"/api/v1/judging/{pair['id']}/", {"choice": "left"}, token)
        site.stop()
        report = fresh_report(site)
        with zipfile.ZipFile(STORED / f"{__version__}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("report.json", json.dumps(report, indent=1))
            archive.write(site.run("backup", folder).strip(), "backup.zip")
            for path in site.data.glob("evalsite.sqlite3*"):
                archive.write(path, path.relative_to(folder))


if __name__ == "__main__":
    main()
