"""WMT's XML: <doc> elements, each with a <src>, and any <ref> and <hyp>."""

from assessments.formats import markup
from assessments.formats.collecting import Collector
from assessments.formats.files import File
from assessments.formats.records import Column, Role


def read_wmt_xml(file: File) -> list[Column]:
    found = Collector(file)
    for number, document in enumerate(markup.elements(file, {"doc"}), 1):
        name = document.get("id") or str(number)
        domain = document.get("domain") or document.get("testsuite") or ""
        for part in document:
            column = _column_for(part, found)
            if column is None:
                continue
            for place, segment in enumerate(part.iter("{*}seg"), 1):
                key, line = (name, segment.get("id") or str(place)), markup.line_of(segment)
                column.add(key, markup.inner_text(segment), line)
                if column.role == Role.SOURCE and domain:
                    found.column("domain", Role.DOMAIN).add(key, domain, line)
    return found.columns()


def _column_for(part: markup.Element, found: Collector) -> Column | None:
    language = part.get("lang", "")
    match markup.name_of(part):
        case "src":
            return found.column("src", Role.SOURCE, language=language)
        case "ref":
            translator = part.get("translator", "")
            name = translator if translator.startswith("ref") else f"ref{translator}"
            return found.column(f"ref {translator}".strip(), Role.REFERENCE, name, language)
        case "hyp":
            name = part.get("system") or found.file.title
            return found.column(f"hyp {name}", Role.SYSTEM, name, language)
    return None
