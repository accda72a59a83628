"""What a file holds, going by its name and folders."""

import re
from pathlib import PurePosixPath

from assessments.formats.files import File
from assessments.formats.languages import PAIR, Languages, is_code, same_language
from assessments.formats.names import SYSTEM_VARIANT, wmt_name
from assessments.formats.records import Role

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
    Role.DOCUMENT: r"(.*[-_ ])?(docs|docids?|documents?|domains?|metadata)",
}
TAG_EXTENSIONS = {".pos", ".upos", ".tags", ".tag", ".conllu"}
OTHER_EXTENSIONS = {".md", ".pdf", ".py", ".png", ".jpg", ".score", ".dtd", ".xsd"}
OTHER_STEMS = {"readme", "license", "licence", "copying", "changelog", "notes"}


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


def language_of(file: File) -> str:
    """The `de` of `test.de`."""
    code = PurePosixPath(file.name.lower().removesuffix(".txt")).suffix[1:]
    return code if len(code) == 2 and is_code(code) else ""


def role_by_language(file: File, files: list[File], languages: Languages) -> Role | None:
    """`test.en` and `test.de` are a source and its reference."""
    if same_language(language_of(file), languages.source):
        return Role.SOURCE
    if not same_language(language_of(file), languages.target):
        return None
    twin = re.sub(r"..(\.txt)?$", rf"{languages.source[:2]}\1", file.name, count=1)
    return Role.REFERENCE if any(other.name == twin for other in files) else None
