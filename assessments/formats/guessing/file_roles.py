"""What a file holds, going by its name and folders, and which files of a WMT release belong together."""

import re
from pathlib import PurePosixPath

from assessments.formats.columns import TRANSLATIONS, Role
from assessments.formats.files import MARKUP, File
from assessments.formats.languages import (
    PAIR,
    PLAIN_CODE,
    Languages,
    SeveralPairs,
    as_pair,
    closest_pairs,
    is_code,
    is_common_code,
    is_one_of,
    is_stated,
    names_pair,
    pair_in,
    same_language,
)
from assessments.formats.names import wmt_name
from assessments.formats.tables import grid

from .table_languages import pairs_named_by

FOLDERS = {
    Role.SOURCE: r"sources?|src",
    Role.REFERENCE: r"references?|refs?",
    Role.SYSTEM: r"systems?|(system|sys|mt)[-_ ]?outputs?|hyps?|hypotheses|submissions",
    Role.TAGS: r"tags|pos",
    Role.DOCUMENT: r"documents|docs|meta(data)?",
    Role.IGNORE: r"(human|metric)[-_]scores|details",
}
# Each is tried on the parts of a file's name between its dots.
SUFFIX = r"([-_ ]?([a-z]|[0-9]+)|[-_ ]([a-z]{2}|test|dev|val))?"
NAMES = {
    Role.SOURCE: rf"(.*[-_ ])?(src|sources?){SUFFIX}",
    Role.REFERENCE: rf"(.*[-_ ])?(refs?|references?){SUFFIX}|gold",
    Role.DOCUMENT: r"(.*[-_ ])?(docs|doc(ument)?[-_ ]?ids?|documents?|domains?|metadata)",
}
# Systems are often named after what they were trained on or given. These words then give no role.
SYSTEM_VARIANT = re.compile(
    r"(?i)(.*[-_ ])?(in|out|of|multi|cross|mixed|no|with|without|open|closed)"
    r"[-_ ](domains?|docs|documents?|metadata|refs?|references?|src|sources?)"
)
TAG_EXTENSIONS = {".pos", ".upos", ".tags", ".tag", ".conllu"}
OTHER_EXTENSIONS = {".md", ".pdf", ".py", ".ipynb", ".png", ".jpg", ".score", ".dtd", ".xsd"}
SPLITS = {".dev", ".devtest"}  # FLORES names a file by its language and its split
CODE = r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,4}){0,2}"
CODE_PLACES = [
    re.compile(rf"(.*?[./]|)(?!txt$|dev$)({CODE})(\.(?:txt|dev|devtest|test))?"),
    re.compile(rf"(?i)(.*?(?:src|source|ref|reference)[-_ ])({CODE})(\.txt)?"),
]
NOT_CODES = {"alt", "new", "old", "raw", "bpe", "spm", "dev", "val", "mod", "mt", "ht"}
OTHER_STEMS = {"readme", "license", "licence", "copying", "changelog", "notes"}
# A release's folders: the plain texts, and beside them the same again in other forms, and the results.
PLAIN = ("txt", "plain")
BESIDE = ("txt-ts", "sgm", "xml", "jsonl", "humeval", "report")


def guess_role(file: File) -> Role | None:
    """None where the name says nothing."""
    path = PurePosixPath(file.name.lower())
    if file.extension in TAG_EXTENSIONS:
        return Role.TAGS
    # Scripts go by their first line, since .pl is also Polish.
    if file.extension in OTHER_EXTENSIONS or path.stem in OTHER_STEMS or file.data.startswith(b"#!/"):
        return Role.IGNORE
    by_folder = _role_of_folder(path)
    if by_folder in (Role.SYSTEM, Role.TAGS, Role.IGNORE):
        return by_folder
    parts = path.name.split(".")
    if "hyp" in parts:
        return Role.SYSTEM
    if "meta" in parts[1:]:
        return Role.DOCUMENT
    parts = [part for part in parts if not SYSTEM_VARIANT.fullmatch(part)]
    named = (role for role, name in NAMES.items() if any(re.fullmatch(name, p) for p in parts))
    return next(named, by_folder)


def _role_of_folder(path: PurePosixPath) -> Role | None:
    """WMT nests outputs as `system-outputs/newstest2019/en-de/`."""
    folders = path.parts[-2::-1]
    for folder in folders[: 3 if folders and PAIR.fullmatch(folders[0]) else 1]:
        for role, name in FOLDERS.items():
            if re.fullmatch(name, folder):
                return role
    return None


def guess_name(file: File) -> str:
    """The file's stem, or the name within one of WMT's patterns."""
    name = PurePosixPath(file.name).name
    if file.label or file.role:
        return file.title
    reference = re.fullmatch(r"(?:.+\.)?\w+-\w+\.(?:ref\.(?=ref))?(ref.*)\.\w+", name)
    return reference[1] if reference else wmt_name(name) or file.stem


def may_be_reference(file: File) -> bool:
    """`tgt.txt` is the reference in some toolkits, and the output in others."""
    return not file.label and bool(re.search(r"(?i)(^|[./])(target|tgt|trg)(-test)?(\.\w+)?$", file.name))


class NamedLanguages:
    """The languages in the names of files that came together, such as `test.de` and `deu_Latn.devtest`."""

    def __init__(self, files: list[File], languages: Languages) -> None:
        self.languages = languages
        self.parts = {file.name: _split_code(file.name, languages) for file in files}
        self.sources = self._frames(languages.source)
        self.frames = self.sources | self._frames(languages.target)
        self.styles = {_style(*parts) for parts in self.parts.values() if is_one_of(parts[1], languages)}

    def _frames(self, language: str) -> set[str]:
        return {frame for frame, code in self.parts.values() if same_language(code, language)}

    def of(self, file: File, role: Role | None) -> str:
        """A code may be any word, as in `ms.txt`, so it must be written the way that our languages are.

        A rare one counts only in a collection that has one of them.
        """
        frame, code = self.parts[file.name]
        collected = role in (Role.SOURCE, Role.REFERENCE) or file.extension in SPLITS
        alike = _style(frame, code) in self.styles
        if is_common_code(code):
            counts = alike or collected or not self.styles
        else:
            counts = alike and collected and frame in self.frames and code not in NOT_CODES
        if counts or is_one_of(code, self.languages):
            return code
        pair = pair_in_name(file.name)
        if not (pair and all(map(is_common_code, pair))):
            return ""
        return pair.source if role == Role.SOURCE else pair.target

    def role(self, file: File) -> Role | None:
        """`test.en` and `test.de` are a source and its reference."""
        frame, code = self.parts[file.name]
        if same_language(code, self.languages.source):
            return Role.SOURCE
        return Role.REFERENCE if code and frame in self.sources and self.of(file, None) == code else None


def _style(frame: str, code: str) -> tuple[bool, int]:
    """Whether the code is all of the name, and how many letters its language has."""
    return PurePosixPath(frame).name.startswith("*"), len(re.split("[-_]", code)[0])


def _split_code(name: str, languages: Languages) -> tuple[str, str]:
    """A name with a star in the place of its language code, and that code."""
    for pattern in CODE_PLACES:
        if (match := pattern.fullmatch(name)) and PLAIN_CODE.fullmatch(match[2]) and is_stated(match[2]):
            return (name, "") if as_pair(match[2], languages) else (f"{match[1]}*{match[3] or ''}", match[2])
    return name, ""


def pair_in_name(name: str) -> Languages | None:
    """From `en-de` as a folder or between dots, or from `newstest2019-ende-src.en` and `mqm_ted_ende.tsv`."""
    path = PurePosixPath(name)
    if joined := re.search(r"-([a-z]{2})([a-z]{2})-(?:src|ref)\.", path.name):
        return Languages(joined[1], joined[2])
    if (joined := re.match(r"mqm\w*_([a-z]{2})([a-z]{2})\.", path.name)) and "en" in joined.groups():
        return Languages(joined[1], joined[2])
    matches = filter(None, map(PAIR.fullmatch, [path.parent.name, *path.name.split(".")]))
    return next((Languages(*match.groups()) for match in matches), None)


def _keep_one_copy(files: list[File]) -> list[File]:
    sources = (PurePosixPath(file.name).parent for file in _guessed(files, Role.SOURCE))
    releases = {folder.parent.parent for folder in sources if folder.parent.name in PLAIN}
    others = {release / name for release in releases for name in BESIDE}
    return [file for file in files if file.role or others.isdisjoint(PurePosixPath(file.name).parents)]


def select_files(files: list[File], languages: Languages) -> list[File]:
    """Of a release, one copy of one language pair."""
    return _select_by_folder(_select_by_name(_keep_one_copy(files), languages), languages)


def _select_by_name(files: list[File], languages: Languages) -> list[File]:
    with_source = _guessed(files, Role.SOURCE) or filter(_is_named_for_a_pair, files)
    pairs = {pair for file in with_source if (pair := pair_in_name(file.name))}
    # Up to 2013 a source served all pairs, so only the systems' folders name them.
    folders = {PurePosixPath(file.name).parent.name for file in _guessed(files, Role.SYSTEM)}
    pairs |= {pair for folder in folders if len(folder) == 5 and (pair := pair_in(folder))}
    if len(pairs) < 2:
        return files
    others = _other_pairs(pairs, languages, "The files hold several language pairs")
    return [file for file in files if file.role or pair_in_name(file.name) not in others]


def _select_by_folder(files: list[File], languages: Languages) -> list[File]:
    """Where translations lie in folders such as `de/` and `fr/`, or further below `en-de/` and `en-fr/`."""
    roles = {file.name: file.role or guess_role(file) for file in files if file.extension not in MARKUP}
    has_source, has_table = Role.SOURCE in roles.values(), any(f.extension in grid.EXTENSIONS for f in files)
    if not (has_source or has_table) or all(file.role for file in files):
        return files
    folders = {name: PurePosixPath(name).parent.parts for name in roles}
    named = pairs_named_by({folder for own in folders.values() for folder in own})
    known = {name: pair for name, pair in named.items() if all(map(is_common_code, filter(None, pair)))}
    inside = {name: known[folder] for name, own in folders.items() for folder in own if folder in known}
    pairs = {pair for name, pair in inside.items() if roles[name] in (None, *TRANSLATIONS)}
    of_source, of_target = (
        any(same_language(pair.target, code) for pair in pairs if not pair.source) for code in languages
    )
    if len(pairs) < 2 or (of_source and of_target and not has_source):  # `en/` may yet be made the source.
        return files
    if of_source and not of_target:  # All pairs are into one language.
        languages = Languages(*reversed(languages))
    others = _other_pairs(pairs, languages, "The folders are named for several languages")
    return [file for file in files if inside.get(file.name) not in others]


def _other_pairs(pairs: set[Languages], languages: Languages, problem: str) -> set[Languages]:
    """All but the one that is asked for."""
    fitting = {pair for pair in pairs if names_pair(pair, languages)}
    if len(wanted := closest_pairs(fitting, languages)) != 1:
        listed = ", ".join(sorted(map(str, pairs)))
        raise SeveralPairs(f"{problem}: {listed}. Give the languages.", sorted(pairs))
    return pairs - wanted


def _is_named_for_a_pair(file: File) -> bool:
    """As `en-de.tsv` is, which holds its own source. A table may also be a system's, called `new-mt`."""
    if file.role or not (pair := pair_in_name(file.name)):
        return False
    is_table = file.extension in grid.EXTENSIONS and not guess_role(file)
    return file.extension == ".xml" or (is_table and all(map(is_common_code, pair)))


def _guessed(files: list[File], role: Role) -> list[File]:
    return [file for file in files if not file.role and guess_role(file) == role]


def languages_in_name(name: str) -> Languages | None:
    """The pair that a source file's name or folder gives."""
    pair = pair_in_name(name)
    if pair and all(is_code(code) for code in pair) and min(map(len, pair)) == 2:
        return pair
    path = PurePosixPath(name)
    return pair_in(f"{path.parent.name}/{path.name}")
