"""The checks: how many good lines they flag, how many planted faults they find, and how fast they run.

python -m benchmarks.checks DATA [--lines 100000]
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from assessments.formats.columns import Role
from assessments.formats.files import load
from assessments.formats.languages import parse_languages
from assessments.formats.plain.lines import read_lines
from assessments.formats.test_sets.reading import read_columns
from metrics.scoring import Context
from metrics.scoring.checks.checker import Checker

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
WMT24 = [("de", "refA"), ("de", "refB"), ("zh", "refA"), ("ja", "refA")]
PLACEHOLDERS = ["%s", "%d", "%1$s", "%.2f", "%(name)s", "%@", "{0}", "{name}", "{{count}}", "${user}"]
PLACEHOLDERS += ["%{id}", "{n, number}", "{n, plural, one {# X} other {# Y}}", "$NAME", "%1"]
TAGS = [("<b>", "</b>"), ('<a href="/help">', "</a>"), ("<1>", "</1>"), ('<g id="2">', "</g>"), ("<br/>", "")]
ADDRESSES = ["https://example.org/a/b?c=1", "www.example.co.uk", "anna.lee@example.com", "@anna_lee"]
ADDRESSES += ["example.com/help", "http://example.net"]
NASTY = ["a", "a ", "<", "<a ", "{", "{n, plural, other {", "%", "%1", "@a", "a@", "a.", "1", "1,", "1 "]
NASTY += ["1万", "_", "http://", "哈", "“", "[b=", "$a", "<b>", "I", "5 miles "]

Pair = tuple[str, str]


class Text(NamedTuple):
    name: str
    source_language: str
    target_language: str
    pairs: list[Pair]

    def checker(self) -> Checker:
        return Checker(Context(self.target_language, source_language=self.source_language))

    def reversed(self) -> "Text":
        pairs = [(translation, source) for source, translation in self.pairs]
        return Text(f"{self.name}, reversed", self.target_language, self.source_language, pairs)


def plain(folder: Path, language: str, reference: str) -> Text:
    source, translation = (read_lines(load(str(folder / f"{name}.txt"))) for name in ("source", reference))
    return Text(f"{folder.name} {reference}", "en", language, list(zip(source, translation, strict=True)))


def marked_up(path: Path, language: str, name: str) -> Text:
    columns = read_columns(load(str(path)), None, parse_languages(f"en-{language}"), "")
    source = next(column for column in columns if column.role == Role.SOURCE)
    reference = next(column for column in columns if column.name == name)
    return Text(f"{path.stem} {name}", "en", language, list(zip(source.texts, reference.texts, strict=True)))


def flagged(texts: list[Text]) -> None:
    print("| Human reference | Lines | Flagged | By check |\n|---|---|---|---|")
    for text in texts:
        checker = text.checker()
        found = [checker.findings(*pair) for pair in text.pairs]
        counts = Counter(finding.check for findings in found for finding in findings)
        share, by_check = sum(map(bool, found)) / len(found), [f"{k} {n}" for k, n in counts.most_common()]
        print(f"| {text.name} | {len(found):,} | {share:.1%} | {', '.join(by_check)} |", flush=True)


def _is_natural(new: str, old: str) -> bool:
    return len(new) == 1 or int(new[0]) > 0 or not int(old[0])


class Planter:
    """Each method spoils a good pair, or gives None where its fault cannot apply."""

    def __init__(self, text: Text) -> None:
        self.random, self.text = random.Random(1), text
        self.space = "" if text.target_language in ("zh", "ja") else " "

    def words(self, translation: str) -> list[str]:
        return translation.split() if self.space else re.findall(r"[!-~]+ ?|[^!-~]{1,2}", translation)

    def empty(self, source: str, translation: str) -> Pair | None:
        return source, self.random.choice(["", " ", "\u3000"])

    def copied(self, source: str, translation: str) -> Pair | None:
        copy = self.random.choice([source, source, source.lower(), source.rstrip(".!?"), f"{source} "])
        return (source, copy) if source != translation else None

    def looped(self, source: str, translation: str) -> Pair | None:
        words, length = self.words(translation), self.random.randint(1, 6)
        at = self.random.randrange(max(len(words) - length, 0) + 1)
        unit, rest = words[at : at + length], self.random.choice([words[at + length :], []])
        return source, self.space.join([*words[:at], *unit * self.random.randint(4, 12), *rest])

    def cut(self, source: str, translation: str) -> Pair | None:
        kept = int(len(translation) * self.random.uniform(0.1, 0.35))
        return (source, translation[:kept]) if kept else None

    def padded(self, source: str, translation: str) -> Pair | None:
        padded, wanted = translation, self.random.uniform(3, 5) * len(translation)
        while len(padded) < wanted:
            padded += self.space + self.random.choice(self.text.pairs)[1]
        return source, padded[: int(wanted)]

    def _numbers(self, source: str, translation: str) -> list[re.Match[str]]:
        """In digits on both sides, outside handles and addresses."""
        skipped = [found.span() for found in re.finditer(r"@\w+|https?:\S+|<[^>]*>", translation, re.ASCII)]
        numbers = [
            found for found in re.finditer(r"\d+", translation) if found[0] in re.findall(r"\d+", source)
        ]
        return [found for found in numbers if not any(start <= found.start() < end for start, end in skipped)]

    def number_changed(self, source: str, translation: str) -> Pair | None:
        if not (numbers := self._numbers(source, translation)):
            return None
        number = self.random.choice(numbers)
        old, at = number[0], self.random.randrange(len(number[0]))
        digit = str((int(old[at]) + self.random.randint(1, 9)) % 10)
        changed = [old[:at] + digit + old[at + 1 :], str(int(old) + 1), f"{old}0", old[::-1], old[:-1]]
        if re.search(r"\d[.,]$", translation[: number.start()]):  # 1.5 is 1.50
            changed.remove(f"{old}0")
        new = self.random.choice(
            [one for one in changed if one and int(one) != int(old) and _is_natural(one, old)]
        )
        return source, translation[: number.start()] + new + translation[number.end() :]

    def number_dropped(self, source: str, translation: str) -> Pair | None:
        if not (numbers := self._numbers(source, translation)):
            return None
        number = self.random.choice(numbers)
        return source, translation[: number.start()] + translation[number.end() :]

    def _with(self, text: str, codes: tuple[str, ...], joiner: str) -> str:
        words = text.split() if joiner else self.words(text)
        places = sorted(self.random.randint(0, len(words)) for _ in codes)
        for at, code in reversed(list(zip(places, codes, strict=True))):
            words.insert(at, code if joiner else f" {code} ")
        return joiner.join(words)

    def _spoiled(self, code: str) -> str:
        at = self.random.choice([found.start() for found in re.finditer(r"[a-zA-W\d@]", code)])
        return self.random.choice(
            ["", code[:at] + "q" + code[at + 1 :], code[:at] + code[at + 1 :], f"{code[0]} {code[1:-1]}"]
        )

    def _carried(self, source: str, translation: str, codes: tuple[str, ...]) -> Pair:
        at = self.random.randrange(len(codes))
        spoiled = (*codes[:at], self._spoiled(codes[at]), *codes[at + 1 :])
        return self._with(source, codes, " "), self._with(translation, spoiled, self.space)

    def placeholder(self, source: str, translation: str) -> Pair | None:
        return self._carried(
            source, translation, (*self.random.sample(PLACEHOLDERS, self.random.randint(1, 2)),)
        )

    def tag(self, source: str, translation: str) -> Pair | None:
        return self._carried(source, translation, (*filter(None, self.random.choice(TAGS)),))

    def address(self, source: str, translation: str) -> Pair | None:
        return self._carried(source, translation, (self.random.choice(ADDRESSES),))


FAULTS: dict[str, tuple[str, Callable[[Planter, str, str], Pair | None]]] = {
    "Emptied": ("empty", Planter.empty),
    "Source copied": ("untranslated", Planter.copied),
    "1 to 6 words, 4 to 12 times": ("looping", Planter.looped),
    "Cut to 10-35%": ("length", Planter.cut),
    "Padded to 3-5 times": ("length", Planter.padded),
    "Number changed": ("numbers", Planter.number_changed),
    "Number dropped": ("numbers", Planter.number_dropped),
    "Placeholder lost or altered": ("placeholders", Planter.placeholder),
    "Tag lost or altered": ("tags", Planter.tag),
    "Address lost or altered": ("addresses", Planter.address),
}


def outcomes(text: Text, fault: str) -> Iterator[tuple[Pair, bool]]:
    """Faults go into lines that pass, and count only if their own check finds them."""
    (check, plant), checker, planter = FAULTS[fault], text.checker(), Planter(text)
    for pair in text.pairs:
        if not checker.findings(*pair) and (spoiled := plant(planter, *pair)):
            yield spoiled, any(finding.check == check for finding in checker.findings(*spoiled))


def planted(texts: list[Text]) -> None:
    print(f"| Fault | {' | '.join(text.name for text in texts)} |\n|---|{'---|' * len(texts)}")
    for fault in FAULTS:
        found = [[hit for _, hit in outcomes(text, fault)] for text in texts]
        cells = (f"{sum(hits) / len(hits):.1%} of {len(hits):,}" for hits in found)
        print(f"| {fault} | {' | '.join(cells)} |", flush=True)


def speed(texts: list[Text], lines: int) -> None:
    print(f"| {lines:,} distinct lines | Characters in a source | Whole process |\n|---|---|---|")
    for text in texts:
        pairs = [[f"{side} {line}" for side in text.pairs[line % len(text.pairs)]] for line in range(lines)]
        with tempfile.TemporaryDirectory() as folder:
            source, system = Path(folder, "source.txt"), Path(folder, "system.txt")
            for path, side in zip((source, system), zip(*pairs, strict=True), strict=True):
                path.write_text("\n".join(side), encoding="utf-8")
            command = [sys.executable, MANAGE, "score", "--languages", f"en-{text.target_language}"]
            command += ["--source", source, "--system", system, "--metrics", "checks"]
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True)
            seconds = time.perf_counter() - start
        print(
            f"| {text.name} | {sum(len(pair[0]) for pair in pairs) // lines} | {seconds:.1f} s |", flush=True
        )


def nasty(checker: Checker) -> None:
    """Ten times the length should take ten times as long."""

    def seconds(unit: str, length: int) -> float:
        line, start = unit * (length // len(unit)), time.process_time()
        for pair in ((line, f"{line} b2"), ("A line.", line), (line, "Eine Zeile.")):
            checker.findings(*pair)
        return (time.process_time() - start) / 3

    long, unit = max((seconds(unit, 100_000), unit) for unit in NASTY)
    print(f"The slowest of {len(NASTY)} nasty lines repeats {unit!r}: ", end="")
    print(f"{seconds(unit, 10_000):.3f} s for 10,000 characters, and {long:.3f} s for 100,000.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=100_000)
    options = parser.parse_args()
    wmt24 = [plain(options.data / f"wmt24-en-{language}", language, name) for language, name in WMT24]
    others = [
        plain(options.data / "wmt12-en-de", "de", "reference"),
        marked_up(options.data / "mqm/ted-en-de.tsv", "de", "ref"),
        marked_up(options.data / "mqm/side-by-side-en-de.tsv", "de", "refA"),
        marked_up(options.data / "formats/wmttest2022.en-liv.all.xml", "liv", "refA"),
    ]
    print("The targets: under 3% flagged on WMT24, 95% of planted faults found, 100,000 lines in 10 s.\n")
    flagged([*wmt24, *others, *(text.reversed() for text in [*wmt24, *others])])
    print()
    planted([wmt24[0], *wmt24[2:], others[0], wmt24[2].reversed()])
    print()
    speed([wmt24[0], *wmt24[2:]], options.lines)
    print()
    nasty(wmt24[0].checker())


if __name__ == "__main__":
    main()
