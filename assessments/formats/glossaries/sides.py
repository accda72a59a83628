"""Which of a glossary's languages or columns are the source and the target."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import islice

import regex

from assessments.errors import InputError
from assessments.formats.languages import Languages, closest, is_stated, same_language, spelling
from assessments.formats.tables.grid import shorten

SAMPLED_LINES = 20_000
SAMPLED_CHARACTERS = 2_000_000
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
WORD = regex.compile(rf"[^\W\d{UNSPACED}]+")
PAIR = regex.compile(rf"[{UNSPACED}]{{2}}")
STEM_LETTERS = 5
ENDING_LETTERS = 2


class Texts:
    """Samples of a test set, which show what language a column is in. They are read only if needed."""

    def __init__(self, sources: Iterable[str] = (), translations: Iterable[str] = ()) -> None:
        self._sources, self._translations = sources, translations

    @cached_property
    def _source(self) -> set[str]:
        return _pieces(_sample(self._sources), ENDING_LETTERS)

    @cached_property
    def _target(self) -> set[str]:
        return _pieces(_sample(self._translations), ENDING_LETTERS)

    def count(self, cells: Iterable[str]) -> tuple[int, int]:
        """How many of the cells occur in the source, and how many only in the translations."""
        found = [pieces for cell in set(cells) if (pieces := _pieces(cell))]
        others = [pieces for pieces in found if not pieces <= self._source]
        return len(found) - len(others), sum(pieces <= self._target for pieces in others)

    def are_swapped(self, first: Sequence[str], second: Sequence[str]) -> bool:
        rows = [
            (one, other) for one, other in zip(first, second, strict=True) if one.lower() != other.lower()
        ]
        left, right = self.count(row[0] for row in rows), self.count(row[1] for row in rows)
        return right[0] > left[0] and right[0] + left[1] > 2 * (left[0] + right[1])


def _sample(lines: Iterable[str]) -> str:
    taken, size = [], 0
    for line in islice(lines, SAMPLED_LINES):
        taken.append(line)
        if (size := size + len(line)) > SAMPLED_CHARACTERS:
            break
    return "\n".join(taken)


def _pieces(text: str, ending: int = 0) -> set[str]:
    """The starts of its words, or pairs of characters where no spaces part them."""
    words = set(WORD.findall(text.lower()))
    words |= {word[:-cut] for word in words for cut in range(1, ending + 1) if len(word) - cut > 2}
    return {word[:STEM_LETTERS] for word in words} | set(PAIR.findall(text, overlapped=True))


def codes_for(wanted: Languages, codes: Collection[str]) -> tuple[set[str], set[str]]:
    """Those that stand for the source and for the target: `de-CH` for `de` if there is no plain `de`."""
    stated = {code for code in codes if is_stated(code)}
    source, target = (closest(stated, code, exact=True) if is_stated(code) else set() for code in wanted)
    if same_language(*wanted) and spelling(wanted.source) != spelling(wanted.target):
        source, target = ({c for c in stated if spelling(c) == spelling(code)} for code in wanted)
    return source, target


def not_the_pair(name: str, wanted: Languages, codes: Iterable[str]) -> InputError:
    listed = shorten(", ".join(dict.fromkeys(filter(None, codes))), 300) or "not stated"
    if all(map(is_stated, wanted)):
        return InputError(f"{name}: its languages are {listed}, but terms in {wanted} are needed.")
    return InputError(f"{name}: its languages are {listed}. Set the test set's languages first.")
