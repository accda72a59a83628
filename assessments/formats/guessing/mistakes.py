"""Likely mistakes in a test set. They are pointed out and never refused: each can be meant."""

import re
from collections.abc import Iterator, Sequence

from assessments.formats.columns import Corpus, Text

from .shifts import ShiftFinder, check_tags

SAMPLE = 2000
NO_TRANSLATION = "NO TRANSLATION AVAILABLE"
SUBWORDS = re.compile(r"@@(?: |$)|▁|￭| ##\w|Ġ\w")
TOKENIZED = re.compile(r"\w [.,](?: |$)")
SPLIT_CHARACTERS = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff] [，。、]")
MOJIBAKE = re.compile("Ã[\u0080-\u00bf]|â€|√[§∂ºü©®†°±≥]|‚Ä|\ufffd")


def sample_step(segments: int) -> int:
    """Checks that go by proportions read every so many segments."""
    return -(-segments // SAMPLE)


def find_mistakes(corpus: Corpus, stored: Sequence[Text] = ()) -> list[str]:
    """`stored` are translations that the test set already has, with their sampled lines only."""
    step = sample_step(len(corpus.source))
    source = Text("the source", corpus.source[::step])
    earlier, shifts = [source, *stored], ShiftFinder(corpus.source)
    found = list(_empty_lines("The source", corpus.source, None))
    for text in corpus.translations:
        sampled = Text(text.name, text.lines[::step])
        found += shifts.check(text)
        found += _copies(sampled, earlier, "is" if step == 1 else "seems")
        found += _preprocessing(sampled, source)
        found += _empty_lines(text.name, text.lines, corpus.source)
        found += _placeholders(text)
        found += check_tags(text, step)
        earlier.append(sampled)
    for text in corpus.tagged:
        found += check_tags(text, step)
    return found


def _copies(text: Text, earlier: list[Text], verb: str) -> Iterator[str]:
    filled = sum(map(bool, text.lines))
    for other in earlier:
        same = sum(a == b for a, b in zip(text.lines, other.lines, strict=True) if a)
        if filled and same >= 0.95 * filled:
            almost = "" if text.lines == other.lines else "almost "
            yield f"{text.name} {verb} {almost}identical to {other.name}."
            return


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    lines = lines[:: len(lines) // 300 + 1]
    return sum(bool(pattern.search(line)) for line in lines) / len(lines)


def _preprocessing(text: Text, source: Text) -> Iterator[str]:
    if _share(SUBWORDS, text.lines) > 0.1 + _share(SUBWORDS, source.lines):
        yield f"{text.name} has BPE or other subword marks, such as @@ or ▁. Join its words first."
    elif max(_share(TOKENIZED, text.lines), _share(SPLIT_CHARACTERS, text.lines)) > 0.4:
        yield f"{text.name} looks tokenized, with spaces before punctuation. Detokenize it first."
    if _share(MOJIBAKE, text.lines) > 0.1:
        yield f"{text.name} has garbled characters, such as Ã©. It may have been wrongly encoded."


def _empty_lines(name: str, lines: list[str], source: list[str] | None) -> Iterator[str]:
    empty = [n for n, line in enumerate(lines) if not line or line.isspace()]
    if source:
        empty = [n for n in empty if source[n].strip()]
    # A system may fail on a segment now and then, but an empty source leaves nothing to judge.
    if len(empty) >= (min(len(lines), max(2, 0.02 * len(lines))) if source else 1):
        yield f"{name} is empty on {len(empty):,} of {len(lines):,} lines, from line {empty[0] + 1}."


def _placeholders(text: Text) -> Iterator[str]:
    places = [number for number, line in enumerate(text.lines, 1) if NO_TRANSLATION in line]
    if places:
        count = "1 line" if len(places) == 1 else f"{len(places):,} lines"
        yield (
            f'{text.name} says "{NO_TRANSLATION}" on {count}, from line {places[0]}. '
            "That would be scored and shown as its translation."
        )
