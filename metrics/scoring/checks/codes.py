"""Finds what a translation must carry over as it is: placeholders, tags and addresses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from metrics.scoring.checks.locales import Numerals
from metrics.scoring.checks.text import BLANK

# Every repetition is bounded or cannot start twice in one stretch, which keeps the time linear.
IN_URL = r"[!#-&(-;=?-\[\]_a-z~\u00c0-\u024f\u0370-\u06ff]"
LATIN = r"A-Za-z0-9\u00c0-\u024f"
DOMAIN = rf"[{LATIN}-]{{1,63}}+(?:\.[A-Za-z0-9-]{{1,63}}+){{1,8}}"
COMMON_DOMAINS = "com|org|net|gov|edu|info|io"
KINDS = {
    "tag": r"</?[A-Za-z0-9+#][A-Za-z0-9_:.-]{0,60}+(?:\s(?=[^<>]{0,200}?[=…])[^<>]{1,2000}+|\s*+/?)>"
    r"|&lt;/?[a-z]\w{0,20}\s?/?&gt;|\[/?(?:b|i|u|url|img|quote|code|color|size)(?:=[^\[\]]{1,300})?\]",
    "entity": r"&#?\w{2,8};|%%",
    "url": rf"(?:(?i:https?|ftp)://|(?<![A-Za-z0-9])www\.){IN_URL}++",
    "email": rf"(?<![{LATIN}_.+-])[{LATIN}_][{LATIN}_.+-]{{0,63}}+"
    rf"@(?=[^.\s]{{1,63}}\.[A-Za-z]){DOMAIN}",
    "handle": rf"@(?<![A-Za-z0-9_]@)[A-Za-z_][A-Za-z0-9_]{{1,60}}+(?:@{DOMAIN})?",
    "domain": rf"(?<![{LATIN}_.-])(?:[{LATIN}-]{{1,63}}+\.){{1,4}}(?:(?:{COMMON_DOMAINS}|co)\.[a-z]{{2}}"
    rf"|{COMMON_DOMAINS}|[a-z]{{2}}(?=/[a-z]))(?![A-Za-z0-9])(?:/{IN_URL}*+)?",
    "named": r"\{\{\{?[^{}]{1,200}+\}\}\}?|\{%[^{}]{1,200}+\}|[$%#]?\{[^{}]{0,100}+\}|<%[^<>]{1,200}+>"
    r"|%[A-Z_][A-Z0-9_]{1,60}+%|%[a-z_]{3,60}+%(?![a-z])|\$\([\w.]{1,60}+\)|\[\[[\w.]{1,60}+\]\]|\\[nt]"
    r"|__[A-Z][A-Z0-9_]{1,60}__|\[[A-Z]{1,30}+_[A-Z0-9_]{1,60}+\]"
    r"|\$(?<![A-Za-z0-9]\$)[A-Za-z_][A-Za-z0-9_]{1,60}+\$?|%\(\w{1,60}+\)[-+#0-9.]{0,8}[a-zA-Z]",
    # After a digit, it is the percent sign of "5%ige" or "50%off".
    "printf": r"%(?:\d{1,2}\$|(?<![0-9]%)|(?=[sd](?![A-Za-z'’])))[-+#0']{0,3}(?:\d{1,3}|\*)?"
    r"(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlzjtL])?[diuoxXfFeEgGcsSpr@]",
    "numbered": r"%L?[1-9](?![.,]?\d)",
}
CODE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in KINDS.items()))
# Most lines have no code, and fewer an address that begins with a letter. These say so many times faster.
SIGN = re.compile(r"[<{%$@\[&\\_]")
DOT = re.compile(r"\.[A-Za-z]{2}")
SIGNED = re.compile(rf"(?=#|{SIGN.pattern})(?:{CODE.pattern})")
PERCENTAGE = re.compile(r"%[\d.]+[a-z]*")
ARGUMENT = re.compile(r"\{\s*+(\w+)\s*+,\s*+(plural|select|selectordinal)\s*+,(?:\s*+offset:\d+)?")
BRANCH = re.compile(r"\s*+([^\s{}]{1,60}+)\s*+\{")
IN_BRANCH = re.compile(r"[{}#]")
CLOSE = re.compile(r"\s*+\}")
PLURAL_FORMS = re.compile(r"zero|one|two|few|many|=\d+")
DEEPEST = 10


class Code(NamedTuple):
    kind: str
    text: str  # what must be the same on both sides
    start: int
    end: int


def find_codes(text: str, language: Numerals, other: str) -> tuple[list[Code], str]:
    """Its codes, and the text with those blanked. `other` is its source or its translation."""
    if not (SIGN.search(text) or _may_have_address(text)):
        return [], text
    syntax = _Message(text).syntax if ARGUMENT.search(text) else []
    text = _blank(text, [code for code in syntax if code.kind == "icu"])
    codes = list(_scan(text))
    if "%" in text and language.percent_first:  # Turkish %5 is five percent, unless the other text has it too
        shared = {code.text for code in _scan(other)}
        codes = [code for code in codes if code.text in shared or not PERCENTAGE.fullmatch(code.text)]
    # A language has as many plural forms as it needs, so only "other" is compared as wording.
    return [*syntax, *codes], _blank(text, [*syntax, *codes])


def _may_have_address(text: str) -> bool:
    return "://" in text or bool(DOT.search(text))


def _scan(text: str) -> Iterator[Code]:
    for match in (CODE if _may_have_address(text) else SIGNED).finditer(text):
        kind, found = str(match.lastgroup), match[0]
        if kind in ("url", "domain"):
            found = _without_punctuation(found)
        elif found[0] == "{" and len(words := found.split()) > 3 and all(map(str.isalpha, words[1:-1])):
            continue  # a remark in braces
        yield Code(kind, found, match.start(), match.start() + len(found))


def _without_punctuation(url: str) -> str:
    """A closing bracket belongs to it only if the opening one does."""
    url = url.partition("](")[0]
    for opening, closing in ("()", "[]"):
        if opening not in url:
            url = url.partition(closing)[0]
    return url.rstrip(".,;:!?*([،؛؟")


def _blank(text: str, codes: list[Code]) -> str:
    pieces, done = [], 0
    for start, end in sorted(code[2:] for code in codes):
        if end > done:
            pieces += [text[done:start], BLANK * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]


class _Message:
    """The syntax of ICU's `{n, plural, one {# file} other {# files}}`, whose branches are wording."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.syntax: list[Code] = []
        at = 0
        while argument := ARGUMENT.search(text, at):
            at = self._argument(argument, 0)

    def _add(self, text: str, start: int, end: int) -> None:
        self.syntax.append(Code("icu", text, start, end))

    def _argument(self, argument: re.Match[str], depth: int) -> int:
        name, kind = argument.groups()
        self._add(f"{name} {kind}", *argument.span())
        at = argument.end()
        while branch := BRANCH.match(self.text, at):
            optional = kind != "select" and PLURAL_FORMS.fullmatch(branch[1])
            self._add("" if optional else f"{name} {branch[1]}", *branch.span())
            at = self._branch(branch.end(), depth)
            if branch[1] != "other":
                self.syntax.append(Code("form", "", branch.end(), at))
        if close := CLOSE.match(self.text, at):
            self._add(f"{name} }}", *close.span())
        return close.end() if close else at

    def _branch(self, at: int, depth: int) -> int:
        opened = 0
        while sign := IN_BRANCH.search(self.text, at):
            at = sign.end()
            if depth < DEEPEST and (argument := ARGUMENT.match(self.text, sign.start())):
                at = self._argument(argument, depth + 1)
            elif sign[0] == "#":
                self._add("#", *sign.span())
            elif (opened := opened + (1 if sign[0] == "{" else -1)) < 0:
                self._add("", *sign.span())
                return at
        return len(self.text)
