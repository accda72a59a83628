"""Whether the source's placeholders, tags and addresses were carried over."""

import html
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import count

from metrics.scoring.checks.base import Finding, Span
from metrics.scoring.checks.codes import Code

Codes = Sequence[Code]
POSITION = re.compile(r"(?<=%)(\d+)\$")
FIELD = re.compile(r"\{[\w\s]*\}")
TAG_NAME = re.compile(r"[<\[](/?)([^\s/>\]=]+)")
WORDING = re.compile(r"""\b(alt|title|placeholder|label|summary|content)\s*=\s*(?:"[^"]*"|'[^']*')""")
IN_TAG = re.compile(r"""[\s"']|/(?=>)""")
HOST = re.compile(r"^(?:\w+://)?[^/]*")
# What a language joins to an address: example.com/shop-Seite, example.com:ssa.
ENDING = re.compile(r"(?:-[A-ZÄÖÜ][^\W\d_]+|:[^\W\d_]+|(?<=[a-z0-9/])[\u0370-\u06ff]+)$")


def carried(source: Codes, translation: Codes) -> Iterator[Finding]:
    if [code[:2] for code in source] == [code[:2] for code in translation]:
        return
    for rule, kinds in (
        (placeholders, {"named", "printf", "numbered", "icu"}),
        (tags, {"tag"}),
        (addresses, {"url", "domain", "email", "handle"}),
    ):
        if finding := rule(
            *([code for code in codes if code.kind in kinds] for codes in (source, translation))
        ):
            yield finding


def placeholders(source: Codes, translation: Codes) -> Finding | None:
    if any(code.kind == "icu" for code in source):  # each plural form repeats them
        return _finding("placeholders", *_absent(source, translation, _placeholder))
    lost, added = _unpaired(source, translation, _placeholder)
    if not (lost or added) and _arguments(source) != _arguments(translation):
        lost, added = ([code for code in codes if code.kind == "printf"] for codes in (source, translation))
    return _finding("placeholders", lost, added)


def _placeholder(code: Code) -> str:
    """Templates and ICU allow spaces inside, but `{ name }` is not `{name}` to a format string."""
    if code.kind == "printf":
        return POSITION.sub("", code.text)
    return code.text if FIELD.fullmatch(code.text) else "".join(code.text.split())


def _arguments(codes: Codes) -> set[tuple[int, str]]:
    """What printf would do with each argument: `%s %d` may become `%2$d %1$s`, but not `%d %s`."""
    following = count(1)
    return {
        (
            int(position[1]) if (position := POSITION.search(code.text)) else next(following),
            _placeholder(code),
        )
        for code in codes
        if code.kind == "printf"
    }


def tags(source: Codes, translation: Codes) -> Finding | None:
    lost, added = _unpaired(source, translation, _tag)
    if not source:  # Korean and Chinese put a <Title> in such brackets
        added = [code for code in added if not code.text[1:-1].istitle() and not code.text[1:-1].isupper()]
    if not (lost or added) and len(crossed := _crossed(translation)) > len(_crossed(source)):
        added = crossed
    return _finding("tags", lost, added)


def _tag(code: Code) -> str:
    """Quotes and spaces may differ, and some attributes are there to be translated."""
    return IN_TAG.sub("", WORDING.sub(r"\1", code.text))


def _crossed(codes: Codes) -> list[Code]:
    """The end tags that do not close the tag opened last."""
    named = [(code, match[1], match[2]) for code in codes if (match := TAG_NAME.match(code.text))]
    paired = {name for _, closes, name in named if closes}
    opened, crossed = [], []
    for code, closes, name in named:
        if not closes and name in paired:
            opened.append(name)
        elif closes and (not opened or opened.pop() != name):
            crossed.append(code)
    return crossed


def addresses(source: Codes, translation: Codes) -> Finding | None:
    wanted = {_address(code) for code in source}
    bare = [
        code if _address(code) in wanted else code._replace(text=ENDING.sub("", code.text))
        for code in translation
    ]
    lost, added = _absent(source, bare, _address)
    # A domain may be a company's name: one with capitals may be translated, and any may be added.
    lost = [code for code in lost if code.kind != "domain" or "/" in code.text or code.text.islower()]
    return _finding("addresses", lost, [code for code in added if lost or code.kind != "domain"])


def _address(code: Code) -> str:
    """Capitals matter only in a path."""
    return HOST.sub(lambda host: host[0].lower(), html.unescape(code.text)).rstrip("/")


def _absent(source: Codes, translation: Codes, key: Callable[[Code], Hashable]) -> tuple[Codes, Codes]:
    """Each side's codes that the other does not have at all."""
    shared = {*map(key, source)} & {*map(key, translation)} | {""}
    return [c for c in source if key(c) not in shared], [c for c in translation if key(c) not in shared]


def _unpaired(source: Codes, translation: Codes, key: Callable[[Code], Hashable]) -> tuple[Codes, Codes]:
    """Each side's codes that are left when equal ones are paired."""

    def left(codes: Codes, others: Codes) -> Codes:
        unused, found = Counter(map(key, others)), []
        for code, own in zip(codes, map(key, codes), strict=True):
            unused[own] -= 1
            if unused[own] < 0:
                found.append(code)
        return found

    return left(source, translation), left(translation, source)


def _finding(check: str, lost: Codes, added: Codes) -> Finding | None:
    return Finding(check, _places(lost), _places(added)) if lost or added else None


def _places(codes: Codes) -> list[Span]:
    return sorted((code.start, code.end) for code in codes)
