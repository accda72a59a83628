"""WMT's and NIST's SGML. It is not XML: tags come in any case, and `&` and `<` stand bare."""

import html
import re
from functools import lru_cache

from assessments.errors import InputError
from assessments.formats.columns import Column, Role
from assessments.formats.files import File
from assessments.formats.languages import code_of

from .collector import Collector

SETS = {"srcset": Role.SOURCE, "refset": Role.REFERENCE, "tstset": Role.SYSTEM}
TAG = re.compile(r"<(/?(?:srcset|refset|tstset|doc|seg))(?=[\s/>])([^<>]{0,2000})>", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")


def read_wmt_sgml(file: File) -> list[Column]:
    text = file.text().replace("\r\r\n", "\n").replace("\r\n", "\n")
    found, role, outer = Collector(file), None, {}
    column: Column | None = None
    document: dict[str, str] = {}
    line, seen = 1, 0
    tags = TAG.finditer(text)
    for tag in tags:
        name, attributes = tag[1].lower(), _attributes(tag[2])
        line, seen = line + text.count("\n", seen, tag.start()), tag.start()
        if name in SETS:
            role, outer = SETS[name], attributes
        elif name == "doc" and role:
            document = outer | attributes
            column = _column_for(role, document, found)
        elif name == "/doc":
            column = None
        elif name == "seg":
            if column is None:
                raise InputError(f"{file.at(line)}: a <seg> outside any <doc> of a set.")
            end = tag if tag[2].endswith("/") else next(tags, None)
            if end is None or (end is not tag and end[1].lower() != "/seg"):
                raise InputError(f"{file.at(line)}: this <seg> is never closed.")
            key = (document.get("docid", ""), attributes.get("id") or str(len(column.texts) + 1))
            column.add(key, _content(text[tag.end() : end.start()]), line)
            if role == Role.SOURCE and "genre" in document:
                found.column("genre", Role.DOMAIN).add(key, document["genre"], line)
    if column is not None:
        raise InputError(f"{file.at(line)}: the file ends inside a <doc>, so it may be cut short.")
    return found.columns()


def _column_for(role: Role, document: dict[str, str], found: Collector) -> Column:
    if role == Role.SOURCE:
        return found.column("source", role, language=_language(document.get("srclang", "")))
    name = document.get("refid") or document.get("sysid") or found.file.title
    return found.column(f"{role} {name}", role, name, _language(document.get("trglang", "")))


@lru_cache
def _language(stated: str) -> str:
    """WMT writes `any` where a text serves several pairs, and NIST writes `English`."""
    return "" if stated.lower() == "any" else code_of(stated) or stated


def _content(text: str) -> str:
    """Leading spaces become one, as in WMT's plain files. The rest stays as written."""
    return _unescape(re.sub("^  +", " ", text.strip("\n")))


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): _unescape("".join(value)) for name, *value in ATTRIBUTE.findall(text)}


def _unescape(text: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
