"""A test set in a table: what each column holds, going by its header."""

import re

from assessments.errors import InputError
from assessments.formats import tables
from assessments.formats.files import File
from assessments.formats.languages import Languages
from assessments.formats.lines import read_lines
from assessments.formats.names import SYSTEM_VARIANT
from assessments.formats.records import TRANSLATIONS, Column, Role
from assessments.formats.table_languages import keep_language_pair, use_language_headers
from assessments.formats.tables import simplify

# Matched against simplified headers, in this order.
HEADERS = {
    Role.IGNORE: r"|comments?|notes?|remarks?|.*scores?|.*lang(uage)?s?|lp|langpair|unnamed\d+|url"
    r"|date|status|verdict|evaluator|annotator|rater|bleu|chrf|ter|comet|(dataset|collection|task)id"
    r"|prompt(instruction)?|instructions?|context",
    Role.ID: r"(seg(ment)?|sent(ence)?|line|row|item|string|unit)?(id|no|nr|num(ber)?|index|idx)"
    r"|#|key|line|row",
    Role.DOCUMENT: r"doc(ument)?(id|name)?s?",
    Role.DOMAIN: r"domain|genre",
    Role.SOURCE: r"(source|src|original|input)(text|segment|sentence|string)?",
    Role.REFERENCE: r"(references?|refs?|gold|human)(text|segment|sentence|translation)?([a-z]|\d+)?",
    Role.SYSTEM_NAME: r"(mt)?(system|sys|model|engine)(name|id)?",
    Role.SYSTEM: r"(mt|system|model|machine)?(mt|hyp|hypothesis|translation|translated|output"
    r"|prediction|pred|candidate|target|tgt|trg)(text|segment|sentence)?",
}
# With a language before or after: `German reference`, `Source (en)`, `ref_de`.
WORDED = {
    role: rf"(?i)(.+[\s_(])?({words})\)?(\s*[(\[].*|[\s_-][a-z]{{2}})?"
    for role, words in ((Role.SOURCE, "source|src"), (Role.REFERENCE, "reference|ref"))
}
TARGET = re.compile(r"(target|tgt|trg|translation)(text|segment|sentence)?")
SEGMENT = {"segment", "seg", "sentence", "text"}  # over ids in some tables, over texts in others
GROUPS = {"systems", "hypotheses", "hyps", "outputs", "translations", "targets", "predictions"}
TAGS = re.compile(r"(?i)(.+?)[\s_.:-]+\(?(?:u?pos|tags|pos[ _]tags)\)?")
SAMPLE = 200


def role_of(header: str) -> Role | None:
    """None for a header that can only be a system's name."""
    name = simplify(header)
    role = next((role for role, pattern in HEADERS.items() if re.fullmatch(pattern, name)), None)
    if role or SYSTEM_VARIANT.fullmatch(header[:200]):
        return role
    return next((role for role, pattern in WORDED.items() if re.fullmatch(pattern, header[:200])), None)


def is_known(header: str) -> bool:
    return header in SEGMENT or role_of(header) is not None


def is_table(file: File, role: Role | None) -> bool:
    """Excel saves `Unicode Text` as a tab-separated .txt, and scripts write plain lines to a .tsv."""
    if file.extension == ".tsv" and file.role:
        return "\t" in file.text() or is_known(simplify(file.text().lstrip().partition("\n")[0]))
    if file.extension in tables.EXTENSIONS or role:
        return file.extension in tables.EXTENSIONS
    top = [line.split("\t") for line in file.text()[:2000].split("\n")[:5]]
    return any(len(row) > 1 and Role.SOURCE in map(role_of, row[:20]) for row in top)


def read_table_columns(file: File, languages: Languages) -> list[Column]:
    table = tables.read_table(file, is_known)
    if table.short_row:
        line, cells = table.short_row
        raise InputError(
            f"{file.at(line)}: {len(cells)} cells under a header of {len(table.header)}. "
            "A cell is missing, or holds a line break without quotation marks around it."
        )
    total, table = len(table.rows), keep_language_pair(table, languages)
    others = total - len(table.rows)
    note = f"{file.name}: rows for other language pairs are left out: {others:,}." if others else ""
    columns = []
    for index, header in enumerate(table.header):
        texts = table.column(index)
        if header or any(texts):
            repeated = not header or header in table.header[:index]
            label = f"{header} (column {index + 1})".strip() if repeated else header
            role, name = _guess(header, texts[:SAMPLE], nested=file.extension in tables.JSON)
            columns.append(Column(file.name, label, role, name or label, texts, lines=table.lines, note=note))
    _use_languages(columns, languages)
    _settle_translations(columns, file)
    return columns


def _guess(header: str, texts: list[str], nested: bool) -> tuple[Role, str]:
    """A column's role, and the name of its system or reference."""
    if tags := TAGS.fullmatch(header[:200]):
        return Role.TAGS, tags[1]
    if nested and (found := _guess_nested(header)):
        return found
    if simplify(header) in SEGMENT:
        return (Role.SOURCE if _is_prose(texts) else Role.ID), header
    if re.match(r"(is|has)_", header):
        return Role.IGNORE, header
    role = role_of(header)
    if role is None and not any(texts) and nested:  # a field that is always null
        return Role.IGNORE, header
    if role == Role.SYSTEM_NAME and _is_prose(texts) and len(set(texts)) > len(texts) / 2:
        return Role.SYSTEM, header
    return role or (Role.IGNORE if _is_metadata(texts) else Role.SYSTEM), header


def _guess_nested(header: str) -> tuple[Role, str] | None:
    """For `references.1` and `systems.mine`, which come from lists and objects in JSON."""
    outer, _, inner = header.partition(".")
    if not inner:
        return None
    if role_of(outer) == Role.REFERENCE:
        return Role.REFERENCE, f"ref{inner}" if inner.isdigit() else inner.removesuffix(".ref")
    if simplify(outer) in GROUPS or role_of(outer) in (Role.SYSTEM, Role.SYSTEM_NAME):
        role = Role.REFERENCE if role_of(inner) == Role.REFERENCE else Role.SYSTEM
        return role, f"system{inner}" if inner.isdigit() else inner
    if simplify(outer) in ("meta", "metadata") or role_of(outer) == Role.IGNORE:
        return role_of(inner) or Role.IGNORE, inner
    return None


def _is_prose(texts: list[str]) -> bool:
    """Words with spaces between them, or a script that does without."""
    return sum(" " in text.strip() or not text.isascii() for text in texts) > len(texts) / 2


def _is_metadata(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    numbers = all(re.fullmatch(r"[-+]?[0-9][0-9.,:-]*|true|false", text) for text in filled)
    constant = len(filled) > 4 and len(set(filled)) == 1 and " " not in filled[0]
    return len(filled) > 1 and (numbers or constant)


def _use_languages(columns: list[Column], languages: Languages) -> None:
    sources = [column for column in columns if column.role == Role.SOURCE]
    for column in sources:
        if len(sources) > 1 and simplify(column.label) in SEGMENT:
            column.role = Role.SYSTEM
    named = [c for c in columns if c.role == Role.SYSTEM and role_of(c.name) is None]
    use_language_headers(named, languages, has_source=bool(sources))


def _settle_translations(columns: list[Column], file: File) -> None:
    """Columns headed `target` or `output` mean different things in different company."""
    systems = [column for column in columns if column.role == Role.SYSTEM]
    generic = [column for column in systems if role_of(column.label) == Role.SYSTEM]
    naming = [column for column in columns if column.role == Role.SYSTEM_NAME]
    if not systems and all(len(set(c.texts)) > len(c.texts) / 2 for c in naming):
        # So `system` is over the translations themselves.
        for column in naming:
            column.role = Role.SYSTEM
        systems, generic, naming = naming, naming, []
    targets = [column for column in generic if TARGET.fullmatch(simplify(column.label))]
    referenced = any(column.role == Role.REFERENCE for column in columns)
    if targets and not referenced and len(generic if naming else systems) > 1:
        targets[0].role = Role.REFERENCE
    systems = [column for column in systems if column.role == Role.SYSTEM]
    if naming:
        for column in naming[1:] + [c for c in systems if generic and c not in generic]:
            column.role = Role.IGNORE
    elif len(systems) == 1 and systems[0] in generic:
        systems[0].name, systems[0].unsure = file.title, systems[0] in targets


def read_documents(file: File) -> list[Column]:
    """WMT's `domain<TAB>document` lines, a document a line, or a table with a header."""
    if file.extension in tables.WORKBOOKS | tables.JSON:
        return _document_table(file)
    lines = read_lines(file)
    separator = "\t"
    if file.extension in tables.EXTENSIONS and not any("\t" in line for line in lines[:20]):
        separator = ";" if any(";" in line for line in lines[:20]) else ","
    rows = [[cell.strip(' "') for cell in line.split(separator)] for line in lines]
    if any({Role.DOCUMENT, Role.DOMAIN} <= {*map(role_of, row[:20])} for row in rows[:5]):
        return _document_table(file)
    if not any(any(row[1:]) for row in rows):
        role = Role.DOMAIN if "domain" in file.stem.lower() else Role.DOCUMENT
        return [Column(file.name, "", role, "", [row[0] for row in rows])]
    for line, row in enumerate(rows, 1):
        if any(row) and (len(row) < 2 or any(row[2:])):
            raise InputError(f"{file.at(line)}: expected a domain, a tab and a document.")
    return [
        Column(file.name, role, role, "", [row[place] if any(row) else "" for row in rows])
        for place, role in enumerate((Role.DOMAIN, Role.DOCUMENT))
    ]


def _document_table(file: File) -> list[Column]:
    columns = read_table_columns(file, Languages())
    return [column for column in columns if column.role in (Role.DOCUMENT, Role.DOMAIN)]


def is_test_set(columns: list[Column]) -> bool:
    """Whether a table found among other files has headers that speak of texts."""
    return any(
        column.role == Role.SOURCE or (column.role in TRANSLATIONS and column.label and role_of(column.label))
        for column in columns
    )
