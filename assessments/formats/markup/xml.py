"""XML, read piece by piece with no entities, no network and a limit on nesting."""

import io
import re
from collections.abc import Collection, Iterator
from typing import TypeAlias

from lxml import etree

from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.files import File

Element: TypeAlias = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def name_of(element: Element) -> str:
    """The tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def children(element: Element, name: str) -> list[Element]:
    return list(element.iterchildren(f"{{*}}{name}"))


def parts(element: Element) -> dict[str, Element]:
    """The first child of each name."""
    return {name_of(child): child for child in reversed(element)}


def inherited(element: Element, *attributes: str) -> str:
    """The nearest value of one of the attributes, on the element or above it."""
    for holder in (element, *element.iterancestors()):
        for attribute in attributes:
            if value := holder.get(attribute):
                return value
    return ""


def line_of(element: Element) -> int:
    return element.sourceline or 0


def elements(file: File, names: Collection[str]) -> Iterator[Element]:
    """Each complete element with one of the names. It is emptied once the caller has seen it."""
    text = file.text().lstrip().replace("\r\r\n", "\n")
    has_doctype = "<!DOCTYPE" in text  # without one, an unknown entity is a syntax error
    if has_doctype and "<!ENTITY" in text:
        raise InputError(f"{file.name}: it declares XML entities, which are never loaded.")
    events = etree.iterparse(
        io.BytesIO(text.encode()),
        events=("start", "end"),
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,  # CAT tools embed the original document as one long text
        remove_comments=True,
        remove_pis=True,
    )
    del text
    depth = 0
    try:
        for event, element in events:
            depth += 1 if event == "start" else -1
            if depth > limits.XML_DEPTH:
                limits.check(depth, limits.XML_DEPTH, file.at(line_of(element)), "nested elements")
            if event == "end" and name_of(element) in names:
                if has_doctype:
                    _refuse_entities(file, element)
                yield element
                element.clear(keep_tail=True)
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()[:200]
        raise InputError(f"{file.at(error.lineno)}: not well-formed XML ({cause}).") from None


def _refuse_entities(file: File, element: Element) -> None:
    for entity in element.iter(etree.Entity):
        raise InputError(f"{file.at(line_of(element))}: the entity {entity.text[:60]} is never loaded.")
