"""TMX translation memories: a <tu> is a segment, with a <tuv> for each language."""

from collections import Counter

from assessments.errors import InputError
from assessments.formats import markup
from assessments.formats.collecting import Collector
from assessments.formats.files import File
from assessments.formats.languages import Languages, same_language
from assessments.formats.records import Column, Role

CODES = {"bpt", "ept", "it", "ph", "ut"}
PROPERTIES = {"document": Role.DOCUMENT, "docid": Role.DOCUMENT, "domain": Role.DOMAIN}


def read_tmx(file: File, languages: Languages) -> list[Column]:
    found, source, count = Collector(file), languages.source, 0
    for unit in markup.elements(file, {"header", "tu"}):
        if markup.name_of(unit) == "header":
            source = source or unit.get("srclang", "").replace("*all*", "")
            continue
        count += 1
        properties = _properties(unit)
        key = (properties.get(Role.DOCUMENT, ""), unit.get("tuid") or str(count))
        line = markup.line_of(unit)
        if Role.DOMAIN in properties:
            found.column("domain", Role.DOMAIN).add(key, properties[Role.DOMAIN], line)
        seen: Counter[str] = Counter()
        for variant in markup.children(unit, "tuv"):
            language = variant.get(markup.XML_LANG) or variant.get("lang") or ""
            label = language.lower()
            seen[label] += 1
            label += f" {seen[label]}" if seen[label] > 1 else ""
            text = "".join(markup.inner_text(s, CODES) for s in markup.children(variant, "seg"))
            found.column(label, Role.SYSTEM, file.title, language).add(key, text, line)
    columns = found.columns()
    _assign([c for c in columns if c.role == Role.SYSTEM], Languages(source, languages.target))
    return columns


def _properties(unit: markup.Element) -> dict[Role, str]:
    kinds = ((p.get("type", "").lower().removeprefix("x-"), p) for p in markup.children(unit, "prop"))
    return {PROPERTIES[kind]: (p.text or "").strip() for kind, p in kinds if kind in PROPERTIES}


def _assign(columns: list[Column], languages: Languages) -> None:
    if not columns:
        return
    listed = ", ".join(dict.fromkeys(column.language[:20] for column in columns))
    source = next(iter(_in_language(columns, languages.source or columns[0].language)), None)
    targets = [column for column in columns if column is not source]
    if languages.target:
        targets = _in_language(targets, languages.target)
    if source is None or len({column.language.lower() for column in targets}) != 1:
        raise InputError(f"{columns[0].file}: its languages are {listed}. Give the two to import.")
    for column in columns:
        if column is source:
            column.role = Role.SOURCE
        elif column not in targets:
            column.role = Role.IGNORE
        elif len(targets) > 1:
            column.role, column.name = Role.REFERENCE, f"ref{targets.index(column) + 1}"
        else:
            column.unsure = True


def _in_language(columns: list[Column], code: str) -> list[Column]:
    exact = [c for c in columns if c.language.lower() == code.lower().replace("_", "-")]
    return exact or [column for column in columns if same_language(column.language, code)]
