"""The terms check: false alarms and planted faults on real text, inflection in many languages, and speed.

python -m benchmarks.terms DATA [--lines 100000] [--terms 50000]

terms.csv is a model-labelled glossary of words that WMT24's source uses often. Its translators never saw it.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import simplemma
import wordfreq

from assessments.formats.files import load
from assessments.formats.glossaries.reading import read_glossary
from assessments.formats.glossaries.terms import Glossary, Term
from assessments.formats.glossaries.writing import write_glossary
from assessments.formats.languages import Languages
from benchmarks.checks import MANAGE, WMT24, Pair, Text, plain
from metrics.scoring.checks.terms import terms_rule

GLOSSARY = Path(__file__).with_suffix(".csv")
LANGUAGES = "en de nl sv fr es pt it ro cs pl ru uk bg lt el fi hu tr ar he hi"
RANKS = slice(500, 8000)  # of words by frequency, past most function words


def is_in(term: str, text: str) -> bool:
    """Its letters, but for an ending, anywhere."""
    return term[: max(len(term) - 2, 4)].lower() in text.lower()


def outcomes(text: Text) -> Iterator[tuple[Pair, str, bool]]:
    """Each reference line with a term; then, if it passes, with that term's translation replaced."""
    languages, rng = Languages(text.source_language, text.target_language), random.Random(1)
    terms = read_glossary(load(str(GLOSSARY)), languages).terms
    rule = terms_rule(Glossary(terms), *languages)
    for source, translation in text.pairs:
        if not rule(source, ""):
            continue
        yield (source, translation), "reference", bool(flagged := rule(source, translation))
        if flagged:
            missed = [term for term in terms for a, b in flagged.source if is_in(term.source, source[a:b])]
            yield (
                (source, translation),
                "doubtful",
                any(is_in(t, translation) for m in missed for t in m.allowed),
            )
        # Plain searches say where to plant, so that a term which the check overlooks counts against it.
        for term in [] if flagged else terms:
            used = "|".join(map(re.escape, term.allowed))
            if re.search(rf"(?i)\b{term.source}s?\b", source) and re.search(f"(?i){used}", translation):
                other = rng.choice([one for one in terms if not re.search(f"(?i){used}", one.allowed[0])])
                spoiled = source, re.sub(f"(?i){used}", other.allowed[0], translation)
                yield spoiled, "planted", bool(rule(*spoiled))


def on_real_text(texts: list[Text]) -> None:
    print("| Human reference | With a term | Flagged | With the letters there | Planted faults found |")
    print("|---|---|---|---|---|")
    for text in texts:
        counts = Counter(outcome[1:] for outcome in outcomes(text))
        lines, faults = (counts[kind, True] + counts[kind, False] for kind in ("reference", "planted"))
        found = f"{counts['planted', True] / faults:.1%} of {faults}"
        print(
            f"| {text.name} | {lines} | {counts['reference', True]} | {counts['doubtful', True]} | {found} |"
        )


def lemmatised(language: str) -> list[tuple[str, str]]:
    """Frequent words of any part of speech, each with its lemma in simplemma's dictionary."""
    words = [
        word
        for word in wordfreq.top_n_list(language, RANKS.stop)[RANKS]
        if word.isalpha() or language == "hi"
    ]
    return [
        (word, simplemma.lemmatize(word, language)) for word in words if simplemma.is_known(word, language)
    ]


def treebank(path: Path) -> list[tuple[str, str]]:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    nouns = {(row[1].lower(), row[2].lower()) for row in rows if row[3:4] in (["NOUN"], ["ADJ"])}
    return sorted(pair for pair in nouns if "".join(pair).isalpha())


def look_alikes(words: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each lemma with the alphabetically next word that belongs to another, which is the hardest to tell."""
    ordered = sorted((word.lower(), lemma) for word, lemma in words)
    pairs = pairwise(ordered)
    return [(word, lemma) for (_, lemma), (word, other) in pairs if lemma.lower() != other.lower()]


def matches(word: str, lemma: str, language: str) -> tuple[bool, bool]:
    """Whether the word passes for the lemma in a translation, and in a source."""
    word = word.capitalize() if lemma[0].isupper() else word
    accepted = not terms_rule(Glossary([Term("x", (lemma,))]), "und", language)("x", word)
    return accepted, bool(terms_rule(Glossary([Term(lemma, ("x",))]), language, "und")(word, ""))


def inflection(data: Path) -> None:
    print("| Language | Forms | Accepted | Found in a source | Look-alikes accepted | Found in a source |")
    print("|---|---|---|---|---|---|")
    basque = treebank(data / "ud-basque/eu_bdt-ud-test.conllu")
    for language in [*LANGUAGES.split(), "eu"]:
        words = [pair for pair in (basque if language == "eu" else lemmatised(language)) if len(pair[1]) > 2]
        forms = [(word, lemma) for word, lemma in words if word.lower() != lemma.lower()]
        cells = []
        for pairs in (forms, look_alikes(words)):
            found = [matches(*pair, language) for pair in random.Random(1).sample(pairs, 500)]
            cells += [f"{sum(side) / len(found):.0%}" for side in zip(*found, strict=True)]
        print(f"| {language} | {len(forms):,} | {' | '.join(cells)} |", flush=True)


def speed(text: Text, lines: int, size: int) -> None:
    """A twentieth of the terms are the text's own words and phrases, so nearly every line has some."""
    rng, terms = random.Random(1), {}
    pairs = [[re.findall(r"[^\W\d]{5,}", side) for side in pair] for pair in text.pairs]
    pairs = [pair for pair in pairs if all(pair)]
    others = [wordfreq.top_n_list(code, 100_000)[5000:] for code in ("en", text.target_language)]
    while len(terms) < size:
        sides, length = rng.choice(pairs) if len(terms) < size / 20 else others, rng.randint(1, 3)
        source, target = (" ".join(words[(at := rng.randrange(len(words))) : at + length]) for words in sides)
        terms[source] = target
    with tempfile.TemporaryDirectory() as folder:
        source, system, glossary = (Path(folder, name) for name in ("source.txt", "system.txt", "terms.csv"))
        for side, path in enumerate((source, system)):
            own = (f"{text.pairs[line % len(text.pairs)][side]} {line}" for line in range(lines))
            path.write_text("\n".join(own), encoding="utf-8")
        glossary.write_text("".join(write_glossary(Glossary.of(terms))), encoding="utf-8")
        command = [sys.executable, MANAGE, "score", "--languages", f"en-{text.target_language}"]
        command += ["--source", source, "--system", system, "--metrics", "checks"]
        for label, extra in (("no glossary", []), (f"{size:,} terms", ["--glossary", glossary])):
            start = time.perf_counter()
            subprocess.run([*command, *extra], capture_output=True, check=True)
            print(f"{lines:,} lines of {text.name}, {label}: {time.perf_counter() - start:.1f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--terms", type=int, default=50_000)
    options = parser.parse_args()
    texts = [plain(options.data / f"wmt24-en-{language}", language, name) for language, name in WMT24]
    texts.append(plain(options.data / "wmt12-en-de", "de", "reference"))
    on_real_text(texts)
    print()
    inflection(options.data)
    print()
    speed(texts[-1], options.lines, options.terms)


if __name__ == "__main__":
    main()
