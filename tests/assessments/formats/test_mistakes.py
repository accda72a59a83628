import random
import re

import pytest

from assessments.formats.columns import Corpus, Text
from assessments.formats.files import load
from assessments.formats.guessing.mistakes import find_mistakes
from assessments.formats.plain.lines import read_lines

from .samples import read, text

chance = random.Random(1)
LENGTHS = [chance.randint(3, 40) for _ in range(200)]
SOURCE, REFERENCE, GOOD = (
    [" ".join([word] * (length + chance.randint(0, 2))) + f" {n}." for n, length in enumerate(LENGTHS)]
    for word in ("word", "Wörter", "Worte")
)


def mistakes(lines, tags=None):
    systems = [Text("good", GOOD), Text("mine", lines, tags)]
    return find_mistakes(Corpus(SOURCE, [Text("ref", REFERENCE)], systems))


OTHER = [line.replace("Worte", "Silbe") for line in GOOD]


def test_sound_files_raise_no_doubt():
    assert mistakes(OTHER, [" ".join("X" * length) for length in LENGTHS]) == []


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (SOURCE, "mine is identical to the source"),
        (REFERENCE, "mine is identical to ref"),
        (["x", *GOOD[1:]], "mine is almost identical to good"),
        ([line.replace(".", " .") for line in OTHER], "mine looks tokenized"),
        ([line.replace("Sil", "Sil@@ ") for line in OTHER], "mine has BPE"),
        ([line.replace(" ", " ▁") for line in OTHER], "mine has BPE"),
        ([line.replace("i", "Ã©") for line in OTHER], "mine has garbled characters"),
        (OTHER[:190] + [""] * 10, "mine is empty on 10 of 200 lines, from line 191"),
        (["NO TRANSLATION AVAILABLE", *OTHER[1:]], '"NO TRANSLATION AVAILABLE" on 1 line, from line 1'),
        (OTHER[::-1], "mine does not follow the source"),
    ],
    ids=range(10),
)
def test_a_likely_mistake_is_named(lines, message):
    [found] = mistakes(lines)
    assert message in found


def test_shifted_tags_are_named():
    [found] = mistakes(OTHER, [" ".join("X" * length) for length in LENGTHS[1:] + LENGTHS[:1]])
    assert "tags of mine do not follow" in found


def shift_start(found):
    return int(re.search(r"shifted by one line from about line (\d+)", found[0])[1])


def test_a_shift_is_found_with_its_start_and_cause():
    missing, extra = mistakes([*OTHER[:80], *OTHER[81:], "x"]), mistakes([*OTHER[:80], "x", *OTHER[80:-1]])
    assert (shift_start(missing), shift_start(extra)) == pytest.approx((81, 81), abs=1)
    assert "missing" in missing[0]
    assert "extra" in extra[0]


def test_a_file_that_is_a_line_short_is_refused_with_the_place():
    errors = read(text("source.txt", SOURCE), text("x.txt", OTHER[:80] + OTHER[81:])).errors
    assert "x.txt has 199 lines" in errors[0]
    assert shift_start(errors) == pytest.approx(81, abs=1)


def test_numbers_and_names_show_a_shift_among_lines_of_one_length():
    source, lines = ([f"{word} {n}" for n in range(10, 22)] for word in ("Sentence", "Satz"))
    shifted = Text("mine", [*lines[:4], *lines[5:], "Ende"])
    assert shift_start(find_mistakes(Corpus(source, systems=[shifted]))) == 5


@pytest.mark.parametrize("system", ["wmt12-en-de/systems/onlineB.txt", "wmt24-en-zh/systems/GPT-4.txt"])
def test_a_shift_is_found_in_real_output_without_a_reference(shared_data, system):
    path = shared_data / system
    source, lines = read_lines(load(str(path.parents[1] / "source.txt"))), read_lines(load(str(path)))
    shifted = Text("mine", [*lines[:700], *lines[701:], ""])
    assert shift_start(find_mistakes(Corpus(source, systems=[shifted]))) == pytest.approx(701, abs=5)
