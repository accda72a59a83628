import re
from concurrent.futures import ThreadPoolExecutor

from django.core.management import get_commands

from evalsite.cli import USAGE
from tests.servers import ROOT


def test_the_usage_and_the_docs_name_every_command():
    ours = {
        name for name, app in get_commands().items() if app.startswith(("evalsite", "assessments", "metrics"))
    }
    documented = re.findall(r"^\| `(\w+)", (ROOT / "docs/commands.md").read_text(), re.MULTILINE)
    assert set(documented) - {"make"} == ours | {"score"}
    assert ours <= set(re.findall(r"\w+", USAGE))


def test_commands_that_start_together_prepare_one_empty_site(idle_site):
    with ThreadPoolExecutor() as threads:
        links = list(threads.map(lambda name: idle_site.run("create_account", name).strip(), "abc"))
    idle_site.start("--no-worker")
    assert [idle_site.request("GET", link.removeprefix(idle_site.url))[0] for link in links] == [302] * 3
