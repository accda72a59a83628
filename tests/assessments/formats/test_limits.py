import gzip
import tarfile
from io import BytesIO

import pytest

from assessments.formats import limits
from assessments.formats.archives import unpack
from assessments.formats.files import File

from .samples import LOOSE, as_tar, as_zip, read, text

REPETITIVE = [File("source.txt", b"a" * (2 * limits.MB))]


@pytest.mark.parametrize(
    "file",
    [
        File("a.zip", as_zip(REPETITIVE)),
        File("a.tar.xz", as_tar(REPETITIVE, "w:xz")),
        File("source.txt.gz", gzip.compress(REPETITIVE[0].data)),
    ],
    ids=lambda file: file.name,
)
def test_what_unpacks_too_large_is_refused(monkeypatch, file):
    monkeypatch.setattr(limits, "PACKING_RATIO_FLOOR", limits.MB)
    assert read(file).errors == [f"{file.name}, unpacked: larger than the limit of 1 MB."]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (File("source.txt", b"\n" * (limits.SEGMENTS + 1)), "limit of 1,000,000 lines"),
        (text("source.txt", ["a", "b" * 100_001]), "line 2: more than the limit of 100,000 characters"),
        (text("a.tsv", ["source\tx", "a\t" + "b" * 100_001]), "line 2: more than the limit of 100,000"),
        (text("a.csv", ["source,x", "a," + "b" * 200_000]), "line 2: a cell is over the limit of 100,000"),
        (text("a.csv", ["source" + ",x" * 500, "a"]), "limit of 500 columns"),
        (text("a.xml", ["<dataset>" + "<a>" * 65]), "limit of 64 nested elements"),
        (text("a.jsonl", ['{"a":' * 100_000]), "nested too deeply"),
    ],
    ids=range(7),
)
def test_input_past_a_limit_is_refused_by_name(file, message):
    assert message in read(file).errors[0]


def test_an_archive_writes_nothing_and_follows_no_link(tmp_path):
    (tmp_path / "secret").write_text("hunter2")
    stream = BytesIO(as_tar([text(f"../..{tmp_path}/escaped.txt", "a"), LOOSE[0]]))
    with tarfile.open(fileobj=stream, mode="a") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret")
        archive.addfile(link)
    names = {file.name for file in unpack([File("a.tar", stream.getvalue())])}
    assert names == {"a.tar/source.txt", f"a.tar{tmp_path}/escaped.txt"}
    assert [path.name for path in tmp_path.iterdir()] == ["secret"]
