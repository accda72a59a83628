import ast
import json
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.servers import ROOT, site_on_this_setup
from tests.services import wait_until

PACKAGES = ("evalsite", "assessments", "metrics")
EXAMPLE = ROOT / "evalsite" / "example"
MODEL_SCRIPTS = ROOT / "metrics/learned/engines/scripts"  # Each runs in an environment with pins of its own.


def wheel(folder):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def git_url(_):
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("needs git and a git checkout")
    return f"git+{ROOT.as_uri()}"


def install(package, folder):
    """Into a new environment that borrows our dependencies, but cannot see the checkout."""
    venv.create(folder, symlinks=True)
    (next(folder.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([folder / "bin/python", "-m", "pip", "install", *options, package], cwd=folder, check=True)
    borrow_compiled_kernels(next(folder.glob("lib/*/site-packages")))
    return folder / "bin/evalsite"


def borrow_compiled_kernels(packages):
    """Compiling them again would take as long as the rest of the test. numba goes by the source's date."""
    ours, installed = (root / "metrics/scoring/kernels" for root in (ROOT, packages))
    for source in ours.glob("*.py"):
        if source.read_bytes() == (installed / source.name).read_bytes():
            shutil.copystat(source, installed / source.name)
    for compiled in ours.glob("__pycache__/*.nb[ci]"):
        shutil.copy(compiled, installed / "__pycache__")


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_whole_study_runs_outside_the_checkout(package, tmp_path):
    program = install(package(tmp_path), tmp_path / "venv")
    with site_on_this_setup(tmp_path / "site", program=[program], PYTHONPATH="") as site:
        where = site.run("shell", "-v0", "-c", "import metrics; print(metrics.__file__)")
        assert Path(where.strip()).is_relative_to(tmp_path)
        site.start("--demo", "--processes", "1")
        texts = EXAMPLE / "texts"
        site.run(
            *("import_test_set", "mine", "--languages", "es-en", "--source", texts / "source.txt"),
            *("--reference", texts / "reference.txt", "--system", texts / "rules.txt", texts / "phrases.txt"),
            *("--tags", *(EXAMPLE / "tags" / f"{name}.txt" for name in ("reference", "rules", "phrases"))),
        )
        site.run("create_campaign", "study", "--test-set", "mine", "--sample", 4, "--evaluators", 2)
        for token in site.tokens("study").values():
            page = site.request("GET", f"/judge/{token}/")[1]
            assets = re.findall(r'"(/static/[^"]+)"', page)
            assert {site.request("GET", asset)[0] for asset in assets} == {200}
            state = site.request("GET", "/api/v1/judging/", token=token)[1]
            while state["pairs"]:
                path = f"/api/v1/judging/{state['pairs'][0]['id']}/"
                state = site.request("PUT", path, {"choice": "tied"}, token)[1]
        wait_until(lambda: not any(site.health()["jobs"].values()), "the worker to score")
        report = json.loads(site.run("report", "study", "--format", "json"))
        assert [pair["all"] for pair in report["pairs"]] == [{"system1": 0, "tied": 8, "system2": 0}]
        assert 0 < report["scores"]["full"]["rules"]["comb_all"] < 100
        assert "<svg" in site.run("report", "study", "--format", "html")


def required(lines, **platform):
    return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(platform)]


def test_intel_macs_get_the_last_numba_with_wheels_for_them():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pins = required(lines, sys_platform="darwin", platform_machine="x86_64")
    [numba] = [pin for pin in pins if pin.name == "numba"]
    assert str(numba.specifier).startswith("==0.62.")


def test_every_imported_library_is_pinned_for_users():
    pins = {pin.name: pin for pin in required((ROOT / "requirements.txt").read_text().splitlines())}
    for wanted in required(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        [pin] = pins[canonicalize_name(wanted.name)].specifier
        assert pin.version in wanted.specifier

    imported = set()
    sources = {path for package in PACKAGES for path in (ROOT / package).rglob("*.py")}
    for path in sources - set(MODEL_SCRIPTS.iterdir()):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    libraries = imported - {*sys.stdlib_module_names, *PACKAGES}
    assert {name for name in libraries if not pins.keys() & map(canonicalize_name, providers[name])} == set()
