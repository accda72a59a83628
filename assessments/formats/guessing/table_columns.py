"""A test set in a table: what each column holds, going by its header."""

import re
from dataclasses import replace
from functools import partial

from assessments.errors import InputError
from assessments.formats.columns import TEXTS, TRANSLATIONS, Column, Role, with_role
from assessments.formats.files import File
from assessments.formats.languages import Languages, as_pair, is_one_of
from assessments.formats.plain.lines import read_lines
from assessments.formats.tables import grid
from assessments.formats.tables.grid import Grid, simplify
from assessments.formats.tables.headers import numbered
from assessments.formats.tables.reading import parse_tabs, read_table

from .file_roles import SYSTEM_VARIANT
from .table_languages import (
    SAMPLE,
    header_language,
    keep_language_pair,
    names_languages,
    split_language,
    use_language_affixes,
    use_language_headers,
)

TEXT = r"(text|segment|sentence|string|lang(uage)?)?"
# Matched against simplified headers, in this order.
HEADERS = {
    Role.SOURCE: rf"(source|src|original|input){TEXT}",
    Role.REFERENCE: r"(references?|refs?|gold|human)(text|segment|sentence|translation)?([a-z]|\d+)?",
    Role.SYSTEM: r"(mt|system|model|machine)?(mt|hyp|hypothesis|translation|translated|output"
    rf"|prediction|pred|candidate|target|tgt|trg){TEXT}",
    Role.IGNORE: r"|comments?|notes?|remarks?|.*scores?|.*lang(uage)?s?|lp|langpair|unnamed\d+|url"
    r"|date|status|verdict|evaluator|annotator|rater|bleu|chrf|ter|comet|(dataset|collection|task)id"
    r"|prompt(instruction)?|instructions?|context",
    Role.ID: r"(seg(ment)?|sent(ence)?|line|row|item|string|unit)?(id|no|nr|num(ber)?|index|idx)"
    r"|#|key|line|row",
    Role.DOCUMENT: r"doc(ument)?(id|name)?s?|(article|talk|story|conversation|dialog(ue)?)(id|name)",
    Role.DOMAIN: r"domain|genre",
    Role.SYSTEM_NAME: r"(mt)?(system|sys|model|engine)(name|id)?",
}
# With more words before or after: `Second reference`, `Source (as sent)`, `ref_de`.
WORDED = {
    role: rf"(?i)(.+[\s_(])?({words})\)?(\s*[(\[].*|[\s_-][a-z]{{2}})?"
    for role, words in ((Role.SOURCE, "source|src"), (Role.REFERENCE, "reference|ref|human[ _]translation"))
}
IDENTIFIER = re.compile(r".+((?i:[\s_.-](ids?|uuid|key|no|nr|num|number|index|idx))|[a-z]I[Dd])")
NAMED_SYSTEM = re.compile(r"(?i)(mt|system|model|engine)[\s_(-]+\S.{0,30}")
TARGET = re.compile(rf"(target|tgt|trg|translation){TEXT}")
SEGMENT = {"segment", "seg", "sentence", "text"}  # over ids in some tables, over texts in others
GROUPS = {"systems", "hypotheses", "hyps", "outputs", "translations", "targets", "predictions", "engines"}
TAGS = re.compile(r"(?i)(.+?)[\s_.:-]+\(?(?:u?pos|tags|pos[ _]tags)\)?")
# A lone `mt` is named after its file, unless that is plainly no system's name.
WHOLE_STUDY = re.compile(r"(?i)study|evaluation|experiment|dataset|test[-_ ]?set|(book|sheet) ?[0-9]")
LABEL_CHARACTERS = 30


def plain_role(header: str) -> Role | None:
    name = simplify(header)
    return next((role for role, pattern in HEADERS.items() if re.fullmatch(pattern, name)), None)


def role_of(header: str) -> Role | None:
    """None for a header that can only be a system's name."""
    role = plain_role(header)
    if role or SYSTEM_VARIANT.fullmatch(header[:200]):
        return role
    return next((role for role, pattern in WORDED.items() if re.fullmatch(pattern, header[:200])), None)


def is_known(languages: Languages, header: str) -> bool:
    """Whether it marks the header of a test set, as `Date` and `Source language` in a title do not."""
    if simplify(header).endswith("language"):
        return False
    if simplify(header) in SEGMENT or role_of(header) not in (None, Role.IGNORE):
        return True
    code = header_language(header, languages)
    wanted = code and (not languages.target or is_one_of(code, languages))
    return bool(wanted or NAMED_SYSTEM.fullmatch(header))


def is_table(file: File, role: Role | None) -> bool:
    """Excel saves `Unicode Text` as a tab-separated .txt, and scripts write plain lines to a .tsv."""
    if file.extension == ".tsv" and file.role:
        first = file.text().lstrip().partition("\n")[0].strip()
        return "\t" in file.text() or simplify(first) in SEGMENT or role_of(first) is not None
    if file.header_row is not None or file.extension in grid.EXTENSIONS:
        return True
    top = [line.split("\t")[:20] for line in file.text()[:2000].split("\n")[:5]]
    roles = [set(map(role_of, row)) - {None, Role.IGNORE} for row in top if len(row) > 1]
    return any(len(found) > 1 or (Role.SOURCE in found and not role) for found in roles)


def read_table_columns(file: File, languages: Languages) -> list[Column]:
    return columns_of(read_table(file, partial(is_known, languages)), languages)


def read_tabbed_lines(file: File, lines: list[str], width: int, languages: Languages) -> list[Column]:
    """A text file with tabs on every line is a table without a header."""
    table = Grid.of(file, numbered(width), parse_tabs(lines))
    table.layout.header_row = 0
    return columns_of(table, languages)


def columns_of(table: Grid, languages: Languages) -> list[Column]:
    file = table.file
    headless = table.layout.header_row == 0
    if headless and list(map(names_languages, table.columns)) == [True, True, False, False]:
        table = replace(table, header=["src_lang", "tgt_lang", "source", "target"])  # as Tatoeba has them
    table = keep_language_pair(table, languages)
    if table.short_row and not table.error:
        line, cells = table.short_row
        table.error = (
            f"{file.at(line)}: {len(cells)} cells under a header of {len(table.header)}. "
            "A cell is missing, or holds a line break without quotation marks around it."
        )
    note, columns = " ".join(table.notes), []
    for index, (header, texts) in enumerate(zip(table.header, table.columns, strict=True)):
        if header or any(texts):
            repeated = not header or header in table.header[:index]
            label = f"{header} (column {index + 1})".strip() if repeated else header
            column = Column(file.name, label, Role.SYSTEM, label, texts, lines=table.lines)
            column.note, column.error, column.layout = note, table.error, table.layout
            column.pairs = table.pairs
            _guess(column, header, table.nested, languages)
            columns.append(column)
    sheet = columns.pop() if len(table.layout.read) > 1 else None
    _use_languages(columns, table.languages, languages)
    _leave_out_labels(columns)
    _settle_translations(columns, file)
    return [*columns, _use_sheets(sheet, columns)] if sheet else columns


def _guess(column: Column, header: str, nested: bool, languages: Languages) -> None:
    """Settles a column's role, and the name and language of its system or reference."""
    texts = column.texts[:SAMPLE]
    if tags := TAGS.fullmatch(header[:200]):
        column.role, column.name = Role.TAGS, tags[1]
    elif nested and (found := _guess_nested(header)):
        column.role, column.name = found
    elif simplify(header) in SEGMENT:
        column.role = Role.SOURCE if _is_prose(texts) else Role.ID
    elif re.match(r"(is|has)_", header) or ("lang" in header.lower() and not _holds_texts(texts)):
        column.role = Role.IGNORE
    elif not (_is_prose(texts) and header_language(header, languages)):  # `id` is also Indonesian
        column.role = _role(header, texts, nested)
    for heading, code in split_language(header):
        role = role_of(heading)
        if column.role in TEXTS and (role in TEXTS or header.endswith((")", "]"))):
            column.role = role if role in (Role.SOURCE, Role.REFERENCE) else column.role
            source, target = as_pair(code, languages) or (code, code)
            column.language, column.hinted = source if column.role == Role.SOURCE else target, True


def _role(header: str, texts: list[str], nested: bool) -> Role:
    role = role_of(header)
    if (
        role in (None, Role.SOURCE, Role.REFERENCE)
        and IDENTIFIER.fullmatch(header[:200])
        and not _is_prose(texts)
    ):
        return Role.ID if len(set(texts)) == len(texts) else Role.IGNORE
    if role is None and not any(texts) and nested:  # a field that is always null
        return Role.IGNORE
    if role == Role.SYSTEM_NAME and _is_prose(texts) and len(set(texts)) > len(texts) / 2:
        return Role.SYSTEM
    return role or (Role.IGNORE if _is_metadata(texts) else Role.SYSTEM)


def _holds_texts(cells: list[str]) -> bool:
    return len(set(cells)) > len(cells) / 2 and not names_languages(cells)


def _guess_nested(header: str) -> tuple[Role, str] | None:
    """For `references.1` and `systems.mine`, which come from JSON, or from a header of two rows."""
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
    if role_of(outer) is None and role_of(inner) in (Role.SYSTEM, Role.IGNORE):
        return role_of(inner) or Role.IGNORE, outer
    return None


def _is_prose(texts: list[str]) -> bool:
    """Words with spaces between them, or a script that does without."""
    return sum(" " in text.strip() or not text.isascii() for text in texts) > len(texts) / 2


def _is_metadata(texts: list[str]) -> bool:
    filled = [text for text in texts if text]
    numbers = all(re.fullmatch(r"[-+]?[0-9][0-9.,:-]*|true|false", text) for text in filled)
    constant = len(filled) > 4 and len(set(filled)) == 1 and " " not in filled[0]
    return len(filled) > 1 and (numbers or constant)


def _use_languages(columns: list[Column], stated: Languages, languages: Languages) -> None:
    sources = with_role(columns, Role.SOURCE)
    for column in sources:
        if len(sources) > 1 and simplify(column.label) in SEGMENT:
            column.role = Role.SYSTEM
    named = [c for c in columns if c.role == Role.SYSTEM and role_of(c.name) in (None, Role.ID)]
    use_language_headers(named, languages, has_source=bool(sources))
    use_language_affixes(columns)
    for column in columns:
        if not column.language and column.role in TEXTS:
            column.language = stated.source if column.role == Role.SOURCE else stated.target


def _leave_out_labels(columns: list[Column]) -> None:
    """Sentences are not translated by single words, or by a few that keep coming back, as categories do."""
    source = next((c.texts[:SAMPLE] for c in columns if c.role == Role.SOURCE), [])
    if sum(text.strip().count(" ") > 1 for text in source) > max(1, len(source) / 2):
        for column in columns:
            cells = [text.strip() for text in column.texts[:SAMPLE] if text.strip()]
            words = cells and all(cell.isascii() and " " not in cell for cell in cells)
            few = 0 < 3 * len(set(cells)) <= min(len(cells), len(set(source)))
            if (
                (words or (few and max(map(len, cells)) <= LABEL_CHARACTERS))
                and column.role == Role.SYSTEM
                and role_of(column.label) is None
            ):
                column.role = Role.IGNORE


def _use_sheets(sheet: Column, columns: list[Column]) -> Column:
    """Sheets that repeat the source each hold a system. Those that only repeat the ids are documents."""

    def repeats(role: Role) -> bool:
        texts = next((column.texts for column in columns if column.role == role), None)
        return texts is not None and len(set(texts)) <= 0.6 * len(set(zip(sheet.texts, texts, strict=True)))

    roles = [column.role for column in columns]
    sheet.role = Role.IGNORE
    if repeats(Role.SOURCE) and Role.SYSTEM_NAME not in roles:
        sheet.role = Role.SYSTEM_NAME
        for column in columns:
            column.unsure = False
    elif Role.ID in roles and not {Role.DOCUMENT, Role.SYSTEM_NAME} & {*roles}:
        ids = columns[roles.index(Role.ID)].texts
        sheet.role = Role.DOCUMENT if len(set(ids)) < len(ids) else Role.IGNORE
    return sheet


def _settle_translations(columns: list[Column], file: File) -> None:
    """Columns headed `target` or `output` mean different things in different company."""
    systems = with_role(columns, Role.SYSTEM)
    generic = [column for column in systems if role_of(_heading(column)) == Role.SYSTEM]
    naming = with_role(columns, Role.SYSTEM_NAME)
    if not systems and all(len(set(c.texts)) > len(c.texts) / 2 for c in naming):
        # So `system` is over the translations themselves.
        for column in naming:
            column.role = Role.SYSTEM
        systems, generic, naming = naming, naming, []
    targets = [column for column in generic if TARGET.fullmatch(simplify(_heading(column)))]
    referenced = any(column.role == Role.REFERENCE for column in columns)
    if targets and not referenced and len(generic if naming else systems) > 1:
        for column in [targets[0], *(other for other in targets if other.language != targets[0].language)]:
            column.role = Role.REFERENCE
    systems = with_role(systems, Role.SYSTEM)
    if naming:
        for column in naming[1:] + [c for c in systems if generic and c not in generic]:
            column.role = Role.IGNORE
    elif len(systems) == 1 and systems[0] in generic:
        systems[0].unsure = systems[0] in targets
        if not WHOLE_STUDY.fullmatch(file.title):
            systems[0].name = file.title
    elif len(systems) == 1 and systems[0].layout and systems[0].layout.header_row == 0:
        systems[0].name = file.title


def _heading(column: Column) -> str:
    """Its header without the language: `Target` for `Target (de)`."""
    return next((heading for heading, _ in split_language(column.label) if role_of(heading)), column.label)


def read_documents(file: File) -> list[Column]:
    """WMT's `domain<TAB>document` lines, a document a line, or a table with a header."""
    if file.extension in grid.WORKBOOKS | grid.JSON:
        return _document_table(file)
    lines = read_lines(file)
    separator = "\t"
    if file.extension in grid.EXTENSIONS and not any("\t" in line for line in lines[:20]):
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
    alone = len(columns) == 1 and bool(columns[0].label)
    return any(
        column.role == Role.SOURCE
        or (alone and column.role in TRANSLATIONS)
        or (column.role in TRANSLATIONS and column.label and role_of(column.label))
        for column in columns
    )
