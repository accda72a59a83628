"""The check itself."""

from collections.abc import Sequence
from functools import lru_cache

from assessments.formats.glossaries.terms import Glossary, Term
from assessments.formats.languages import base_language
from metrics.scoring.checks.base import Finding, Span

from .grammars import inflector_of
from .source import Finder
from .target import Line, Place, Wanted
from .words import Memory, tokenizer


class Terms:
    """A `Rule`. It marks the term in the source, and any forbidden translation that stands for it."""

    def __init__(self, glossary: Glossary, source_language: str, target_language: str) -> None:
        source, target = inflector_of(source_language), inflector_of(target_language)
        finder = Finder(glossary.terms, base_language(source_language), source, target)
        self._find = lru_cache(1000)(finder.find)  # A segment's translations come together.
        self._wanted = Memory(lambda text: Wanted(text, target))
        self._folded = Memory(target.fold)

    def __call__(self, source: str, translation: str) -> Finding | None:
        if not (found := self._find(source)):
            return None
        line = Line(translation, self._folded)
        missed: list[Place] = []
        wrong: set[Place] = set()
        faults: dict[tuple[Term, ...], list[Place] | None] = {}
        for start, end, terms in found:
            if (key := tuple(terms)) not in faults:
                faults[key] = self._fault(terms, line)
            if (places := faults[key]) is not None:
                missed.append((start, end))
                wrong.update(places)
        if not missed:
            return None
        rules = (_in_words(term) for terms, fault in faults.items() if fault is not None for term in terms)
        return Finding("terms", _spans(source, missed), _spans(translation, sorted(wrong)), " ".join(rules))

    def _fault(self, terms: Sequence[Term], line: Line) -> list[Place] | None:
        """None if there is none, or else where a forbidden translation stands."""
        allowed = [self._wanted[text] for term in terms for text in term.allowed]
        banned = [
            (place, self._wanted[text])
            for term in terms
            for text in term.forbidden
            for place in self._wanted[text].places(line)
        ]
        if not banned and any(wanted.as_written in line.text for wanted in allowed):
            return None
        for wanted in allowed:
            # `Rechner` does not count within a forbidden `Heimrechner`.
            longer = (place for place, other in banned if len(other.closed) > len(wanted.closed))
            covered = {at for place in longer for at in range(*place)}
            if any(not covered.issuperset(range(*place)) for place in wanted.places(line)):
                return None
        return [place for place, _ in banned] if allowed or banned else None


@lru_cache(2)
def terms_rule(glossary: Glossary, source_language: str, target_language: str) -> Terms:
    """Kept, since a large glossary takes longer to index than a page of sentences to check."""
    return Terms(glossary, source_language, target_language)


def _spans(text: str, places: list[Place]) -> list[Span]:
    tokens = [match.span() for match in tokenizer(text).finditer(text)] if places else []
    return [(tokens[start][0], tokens[end - 1][1]) for start, end in places]


def _in_words(term: Term) -> str:
    allowed, forbidden = (" or ".join(f"“{text}”" for text in own) for own in (term.allowed, term.forbidden))
    return f"“{term.source}” is {', '.join(filter(None, [allowed, forbidden and f'never {forbidden}']))}."
