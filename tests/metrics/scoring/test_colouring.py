from hypothesis import given
from hypothesis import strategies as st

from metrics.scoring.colouring import colour
from tests.metrics.scoring.test_equality import awkward


def matches(text, references, language="en"):
    return [(span.text, span.match) for span in colour(text, references, language) if span.match is not None]


def test_each_word_gets_its_longest_match_in_any_reference():
    found = matches("a b c d e x f g h y i j z k.", ["a b c d e k", "", "f g h . i j"])
    assert [match for _, match in found] == [4, 4, 4, 4, 4, 0, 3, 3, 3, 0, 2, 2, 0, 1, 1]


def test_chinese_is_coloured_by_character():
    assert matches("我爱你", ["他爱你"], "zh-Hans") == [("我", 0), ("爱", 2), ("你", 2)]


def test_an_escape_is_one_word():
    assert matches("&quot;a&quot; b", ['"a"']) == [("&quot;", 3), ("a", 3), ("&quot;", 3), ("b", 0)]


def test_without_a_reference_nothing_is_marked_wrong():
    assert matches("a b", ["", None]) == []


@given(awkward, awkward, st.sampled_from(["de", "zh", "ja", "th"]))
def test_the_text_is_shown_as_written(text, reference, language):
    assert "".join(span.text for span in colour(text, [reference], language)) == text
