"""One small test set, written out in every format."""

import csv
import io
import json
import tarfile
import zipfile
from xml.sax.saxutils import escape

import xlsxwriter

from assessments.formats.files import File
from assessments.formats.test_sets.reading import Choices, read_test_set

SOURCE = ["The café is open, I think.", '"Go," she said; he left.', "5 < 6 & 7", "NA", "007"]
REFERENCE = ["Das Café ist offen, glaube ich.", '"Geh", sagte sie; er ging.', "5 < 6 & 7!", "null", "1/2"]
ALPHA = ["Das Café hat geöffnet.", '"Geh, sagte sie.', "", "None", 'Bond"']
BETA = ["Café ist öffen.", "„Geh“ sagte sie.", "=5+6", "k. A.", "0.50"]
ROWS = [["source", "reference", "alpha", "beta"], *zip(SOURCE, REFERENCE, ALPHA, BETA, strict=True)]


def text(name, lines, **options):
    return File(name, "".join(f"{line}\n" for line in lines).encode(), **options)


def read(*files, **choices):
    return read_test_set(list(files), Choices(**{"languages": "en-de", **choices}))


def corpus(*files, **choices):
    return read(*files, **choices).result()


def contents(found):
    references = [reference.lines for reference in found.references]
    return found.source, references, {system.name: system.lines for system in found.systems}


EXPECTED = (SOURCE, [REFERENCE], {"alpha": ALPHA, "beta": BETA})


def as_csv(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return stream.getvalue()


def as_xlsx(*sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"strings_to_formulas": False}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


def as_zip(files, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for file in files:
            archive.writestr(zipfile.ZipInfo(file.name), file.data, method)
    return stream.getvalue()


def as_tar(files, mode="w"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for file in files:
            entry = tarfile.TarInfo(file.name)
            entry.size = len(file.data)
            archive.addfile(entry, io.BytesIO(file.data))
    return stream.getvalue()


def segs(lines, quote=escape):
    return "".join(f'<seg id="{n}">{quote(line)}</seg>\n' for n, line in enumerate(lines, 1))


def sgml(kind, lines, sysid=""):
    return f'<{kind} trglang="de">\n<DOC sysid="{sysid}" docid=d1>\n{segs(lines, str)}</doc>\n</{kind}>\n'


def xliff(targets):
    units = "".join(
        f'<trans-unit id="{n}"><source>{escape(source)}</source>'
        f"<target>{escape(target)}</target></trans-unit>\n"
        for n, (source, target) in enumerate(zip(SOURCE, targets, strict=True))
    )
    return f'<xliff version="1.2"><file source-language="en" target-language="de">\n{units}</file></xliff>'


def tmx(targets):
    units = "".join(
        f'<tu><tuv xml:lang="de"><seg>{escape(target)}</seg></tuv>'
        f'<tuv xml:lang="EN"><seg>{escape(source)}</seg></tuv></tu>\n'
        for source, target in zip(SOURCE, targets, strict=True)
    )
    return f'<tmx version="1.4"><header srclang="en"/><body>\n{units}</body></tmx>'


LOOSE = [
    text("source.txt", SOURCE),
    text("reference.txt", REFERENCE),
    text("alpha.txt", ALPHA),
    text("beta.txt", BETA),
]
LONG = [["segment", "system", "src", "ref", "mt"]] + [
    [n + 1, name, SOURCE[n], REFERENCE[n], lines[n]]
    for n in range(5)
    for name, lines in (("alpha", ALPHA), ("beta", BETA))
]
NESTED = [
    {"source": source, "references": [reference], "systems": {"alpha": alpha, "beta": beta}}
    for source, reference, alpha, beta in ROWS[1:]
]
WMT_XML = (
    f'<?xml version="1.0" encoding="utf-8"?>\n<dataset><doc id="d1" domain="news">\n'
    f'<src lang="en"><p>{segs(SOURCE)}</p></src><ref lang="de" translator="A">{segs(REFERENCE)}</ref>'
    f'<hyp system="alpha">{segs(ALPHA)}</hyp><hyp system="beta">{segs(BETA)}</hyp></doc></dataset>\n'
)
# Each format's files, as {name: text}.
TEXT_FORMATS = {
    "text": {file.name: file.data.decode() for file in LOOSE},
    "csv": {"set.csv": as_csv(ROWS)},
    "semicolons": {"set.csv": as_csv(ROWS, delimiter=";")},
    "tsv": {"set.tsv": "".join("\t".join(row) + "\n" for row in ROWS)},
    "quoted tsv": {"set.txt": as_csv(ROWS, delimiter="\t")},
    "long": {"set.csv": as_csv(LONG)},
    "long without ids": {"set.csv": as_csv(row[1:] for row in LONG)},
    "jsonl": {"set.jsonl": "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in NESTED)},
    "json": {"set.json": json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]], indent=1)},
    "wmt xml": {"set.xml": WMT_XML},
    "sgml": {
        "a.sgm": sgml("srcset", SOURCE),
        "b.sgm": sgml("refset", REFERENCE, "ref"),
        "c.sgm": sgml("tstset", ALPHA, "alpha"),
        "d.sgm": sgml("TSTSET", BETA, "beta"),
    },
    "tmx": {"ref.tmx": tmx(REFERENCE), "alpha.tmx": tmx(ALPHA), "beta.tmx": tmx(BETA)},
    "xliff": {"ref.xlf": xliff(REFERENCE), "alpha.xlf": xliff(ALPHA), "beta.xliff": xliff(BETA)},
}
FORMATS = {
    **{
        key: [File(name, body.encode()) for name, body in files.items()]
        for key, files in TEXT_FORMATS.items()
    },
    "xlsx": [File("set.xlsx", as_xlsx(ROWS))],
    "zip": [File("set.zip", as_zip(LOOSE))],
    "stored zip": [File("set.zip", as_zip(LOOSE, zipfile.ZIP_STORED))],
    "tar": [File("set.tar", as_tar(LOOSE))],
    "tgz": [File("set.tgz", as_tar(LOOSE, "w:gz"))],
    "tar.xz": [File("set.tar.xz", as_tar(LOOSE, "w:xz"))],
}
