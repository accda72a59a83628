"""Likely mistakes in a test set. They are pointed out and never refused: each can be meant."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from assessments.formats.records import Corpus, Text

SAMPLE = 2000
NO_TRANSLATION = "NO TRANSLATION AVAILABLE"
SUBWORDS = re.compile(r"@@(?: |$)|▁|￭| ##\w|Ġ\w")
TOKENIZED = re.compile(r"\w [.,](?: |$)")
SPLIT_CHARACTERS = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff] [，。、]")
MOJIBAKE = re.compile("Ã[\u0080-\u00bf]|â€|\ufffd")

SHIFTS = (1, -1, 2, -2, 3, -3)
# How much better a shifted reading must explain the lengths. Systems of WMT12 and WMT24, broken
# ones included, stay well below it; one misplaced line passes it within about 15 more.
SHIFT_EVIDENCE = 2.5


def sample_step(segments: int) -> int:
    """Checks that go by proportions read every so many segments."""
    return -(-segments // SAMPLE)


def find_mistakes(corpus: Corpus, stored: Sequence[Text] = ()) -> list[str]:
    """`stored` are translations that the test set already has, with their sampled lines only."""
    step = sample_step(len(corpus.source))
    source = Text("the source", corpus.source[::step])
    earlier, sizes = [source, *stored], _sizes(corpus.source)
    found = list(_empty_lines("The source", corpus.source, None))
    for text in corpus.translations:
        sampled = Text(text.name, text.lines[::step])
        found += _shift(text, sizes)
        found += _copies(sampled, earlier)
        found += _preprocessing(sampled, source)
        found += _empty_lines(text.name, text.lines, corpus.source)
        found += _placeholders(text)
        found += _odd_tags(text, step)
        earlier.append(sampled)
    return found


def _sizes(lines: Sequence[str]) -> NDArray[np.float64]:
    return np.log(np.fromiter(map(len, lines), float, len(lines)) + 5)


def _shift(text: Text, source: NDArray[np.float64]) -> Iterator[str]:
    """A translation's length follows its source's, in any pair of scripts."""
    sizes = _sizes(text.lines)
    sizes += np.median(source) - np.median(sizes)
    runs = [(*_best_run(sizes, source, shift), shift) for shift in SHIFTS if abs(shift) < len(sizes)]
    evidence, start, end, shift = max(runs, default=(0, 0, 0, 0))
    if evidence > SHIFT_EVIDENCE:
        lines = "one line" if abs(shift) == 1 else f"{abs(shift)} lines"
        until = f" to about line {end}" if end < len(sizes) - 10 else ""
        cause = "a line may be missing" if shift > 0 else "there may be an extra line"
        yield f"{text.name} seems shifted by {lines} from about line {start}{until}: {cause} there."
    elif _correlation(sizes, source) < 0.25:
        yield f"{text.name} does not follow the source: it may be in another order."


def _correlation(sizes: NDArray[np.float64], others: NDArray[np.float64]) -> float:
    """1 where the lines are too few, or too even in length, to tell."""
    if len(sizes) < 30 or sizes.std() < 0.1 or others.std() < 0.3:
        return 1
    return float(np.corrcoef(sizes, others)[0, 1])


def _best_run(sizes: NDArray[np.float64], source: NDArray[np.float64], shift: int) -> tuple[float, int, int]:
    """The stretch of lines that best fits the source `shift` lines on: evidence, first and last."""
    in_place = np.minimum(np.abs(sizes - source), 0.6)
    shifted = np.minimum(np.abs(sizes - np.roll(source, -shift)), 0.6)
    # The constant stops noise from adding up over a long file.
    totals = np.concatenate(([0], np.cumsum(in_place - 1.5 * shifted - 0.02)))
    gains = totals - np.minimum.accumulate(totals)
    end = int(gains.argmax())
    return float(gains[end]), int(totals[: end + 1].argmin()) + 1, end


def _copies(text: Text, earlier: list[Text]) -> Iterator[str]:
    filled = sum(map(bool, text.lines))
    for other in earlier:
        same = sum(a == b for a, b in zip(text.lines, other.lines, strict=True) if a)
        if filled and same >= 0.95 * filled:
            almost = "" if text.lines == other.lines else "almost "
            yield f"{text.name} is {almost}identical to {other.name}."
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


def _odd_tags(text: Text, step: int) -> Iterator[str]:
    if text.tags is not None:
        counts = np.log([tags.count(" ") + 2 for tags in text.tags[::step]])
        if _correlation(counts, _sizes(text.lines[::step])) < 0.7:
            yield f"The tags of {text.name} do not follow its text: they may be shifted."
