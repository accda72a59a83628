import csv
import io
import re
import shutil
import subprocess
import zipfile

import pytest
from django.core.management import call_command
from lxml import etree, html
from python_calamine import CalamineWorkbook

from assessments.errors import InputError
from evalsite.reports.exports import export
from evalsite.reports.exports.latex import escape
from evalsite.reports.outline import all_charts, all_tables
from evalsite.reports.store import current_report

from .studies import make_study, noisy_judgments

pytestmark = pytest.mark.django_db

NAMES = (
    "=1+1",
    r"[a_b] 50% & $x^2$ #~\input{x}",
    "*系统 Ωж ñ ő ą 🙂",
    "<script>alert(1)</script>\x1b[2J",
    "w" * 200,
)


SCRIPTS = ("百度翻译", "みらい翻訳", "Яндекс", "Μετάφραση", "نظام الترجمة", "हिन्दी", "ระบบแปล", "파파고")


@pytest.fixture
def awkward():
    judgments = noisy_judgments(NAMES, people=("@SUM(A1)", "-2", "{=A1}"))
    campaign = make_study(names=NAMES, judgments=judgments, name="100% _odd_ }")
    campaign.judgments.filter(item__segment=1).update(comment='=HYPERLINK("x")\n\n\\par ' + "lang " * 300)
    return [current_report(campaign)]


def compile_latex(source, folder):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex on the PATH")
    (folder / "report.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def read_pdf(file):
    """Its text. Poppler complains of a font that is embedded wrongly."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext on the PATH")
    done = subprocess.run(["pdftotext", file, "-"], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


def test_names_in_any_script_print_in_latex_and_in_charts(tmp_path):
    judgments = noisy_judgments(SCRIPTS, size=3)
    reports = [current_report(make_study(names=SCRIPTS, judgments=judgments, name="研究"))]
    latex = export(reports, "latex").decode()
    assert "LastResort" not in latex
    log = compile_latex(latex, tmp_path)
    assert "too wide" not in log
    printed = read_pdf(tmp_path / "report.pdf")
    # Poppler turns right-to-left text round.
    assert [name for name in SCRIPTS if name not in printed and name[::-1] not in printed] == []

    for key in ("verdicts-chart", "scatter-bleu"):
        (tmp_path / "chart.pdf").write_bytes(chart := export(reports, "pdf", key))
        assert b"LastResort" not in chart
        assert "百度翻译" in read_pdf(tmp_path / "chart.pdf")


def test_right_to_left_words_keep_their_order_and_no_script_lets_a_command_through():
    assert escape("نظام 2 الترجمة v2") == r"\evalsitetext{نظام 2 الترجمة} v2"
    assert escape("می\u200cشود") == "\\evalsitetext{می\u200cشود}"
    assert escape("\u0d4e}\u0301%") == "\\evalsitetext{\u0d4e}\\}\\evalsitetext{\u0301}\\%"


def test_the_whole_report_compiles_whatever_the_names(awkward, tmp_path):
    log = compile_latex(export(awkward, "latex").decode(), tmp_path)
    assert not re.search(r"too wide.*\n.*w{20}", log)


def test_each_table_compiles_with_booktabs_alone(awkward, tmp_path):
    tables = "\\clearpage\n".join(
        export(awkward, "latex", table.key).decode() for table in all_tables(awkward)
    )
    assert r"{[}a\_b{]} 50\% \& \$x\textasciicircum{}2\$" in tables
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    compile_latex(f"{preamble}\n{tables}\\end{{document}}", tmp_path)


def test_csv_holds_unrounded_numbers_and_no_formula(awkward):
    for table in all_tables(awkward):
        for row in csv.reader(io.StringIO(export(awkward, "csv", table.key).decode())):
            assert not [cell for cell in row if cell.lstrip().startswith(("=", "@", "+")) or cell == "-2"]
    best = next(csv.DictReader(io.StringIO(export(awkward, "csv", "ranking").decode())))
    expected = awkward[0].data["ranking"][0]
    assert best["System"] == "'=1+1"
    assert float(best["Expected wins (%)"]) == 100 * expected["expected_wins"]
    assert float(best["Expected wins (%) 95% low"]) == 100 * expected["expected_wins_interval"][0]


def test_the_workbook_has_every_table_and_text_stays_text(awkward):
    content = export(awkward, "xlsx")
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    assert book.sheet_names == ["findings", *(table.key for table in all_tables(awkward))]
    assert book.get_sheet_by_name("ranking", load_merged_cells=False).to_python()[1][0] == "=1+1"
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = [etree.fromstring(archive.read(n)) for n in archive.namelist() if "worksheets/sheet" in n]
    assert not any(sheet.findall(".//{*}f") for sheet in sheets)


def test_the_html_file_stands_alone(awkward):
    page = html.fromstring(export(awkward, "html").decode())
    assert not page.xpath("//script | //link | //a | //form | //button | //*[@hx-get]")
    assert {source[:18] for source in page.xpath("//img/@src")} == {"data:image/svg+xml"}
    assert len(page.xpath("//table")) == len(list(all_tables(awkward)))
    assert "<script>alert(1)</script>" in page.text_content()


def test_each_kind_of_chart_comes_as_svg_and_pdf(awkward):
    for chart in {chart.kind: chart for chart in all_charts(awkward)}.values():
        texts = "".join(etree.fromstring(export(awkward, "svg", chart.key)).itertext())
        assert ("BLEU" if chart.kind == "curve" else "[a_b] 50% &") in texts
        assert export(awkward, "pdf", chart.key).startswith(b"%PDF")


def test_text_cannot_steer_a_terminal(awkward):
    assert b"\x1b" not in export(awkward, "text")


def test_the_command_writes_one_part_to_a_file(study, tmp_path):
    call_command(
        "report", "study", "--format=csv", "--part=verdicts", "--domain=chat", f"--output={tmp_path}/v.csv"
    )
    rows = list(csv.DictReader((tmp_path / "v.csv").read_text().splitlines()))
    assert (
        sum(int(row[f"All: {verdict}"]) for row in rows for verdict in ("System 1", "Tied", "System 2"))
        == 120
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nope"], "no campaign named"),
        (["study", "--format=csv"], "ranking, verdicts"),
        (["study", "--margin=ten"], "percentage"),
        (["study", "--output=/"], "Cannot write"),
    ],
)
def test_the_command_explains_bad_input(study, arguments, message):
    with pytest.raises(InputError, match=message):
        call_command("report", *arguments)
