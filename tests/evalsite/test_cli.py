import re
from concurrent.futures import ThreadPoolExecutor

from django.core.files.uploadedfile import SimpleUploadedFile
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


def test_commands_that_start_together_prepare_one_empty_site(new_site):
    with ThreadPoolExecutor() as threads:
        links = list(threads.map(lambda name: new_site.run("create_account", name).strip(), "abc"))
    new_site.start_small()
    assert [new_site.request("GET", link.removeprefix(new_site.url))[0] for link in links] == [302] * 3


def test_only_a_command_names_its_options(idle_site, admin_client, tmp_path):
    files = [tmp_path / name for name in ("alpha.txt", "beta.txt")]
    for file in files:
        file.write_text(f"Das ist {file.stem}.\n")
    refusal = idle_site.attempt("import_test_set", "news", "--languages", "en-de", "--system", *files)
    assert "has that role. Use --source or --role." in refusal.stderr
    dropped = [SimpleUploadedFile(file.name, file.read_bytes()) for file in files]
    page = admin_client.post("/test-sets/new/", {"files": dropped}, follow=True).text
    assert "has that role." in page
    assert "--" not in page
