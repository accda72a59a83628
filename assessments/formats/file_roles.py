"""What a file holds, going by its name and folders."""

import re
from pathlib import PurePosixPath

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.languages import PAIR, Languages, is_code, pair_in, same_language
from assessments.formats.records import Role

FOLDERS = {
    Role.SOURCE: r"sources?|src",
    Role.REFERENCE: r"references?|refs?",
    Role.SYSTEM: r"systems?|(system|sys|mt)[-_ ]?outputs?|hyps?|hypotheses|submissions",
    Role.TAGS: r"tags|pos",
    Role.DOCUMENT: r"documents|docs|meta(data)?",
    Role.IGNORE: r"(human|metric)[-_]scores",
}
# Each is tried on the parts of a file's name between its dots.
SUFFIX = r"([-_ ]?([a-z]|[0-9]+)|[-_ ][a-z]{2})?"
NAMES = {
    Role.SOURCE: rf"(.*[-_ ])?(src|sources?){SUFFIX}",
    Role.REFERENCE: rf"(.*[-_ ])?(refs?|references?){SUFFIX}",
    Role.DOCUMENT: r"(.*[-_ ])?(docs|docids?|documents?|domains?|meta(data)?)",
}
TAG_EXTENSIONS = {".pos", ".upos", ".tags", ".tag", ".conllu"}
OTHER_EXTENSIONS = {".md", ".pdf", ".py", ".sh", ".pl", ".png", ".jpg", ".score", ".dtd", ".xsd"}
OTHER_STEMS = {"readme", "license", "licence", "copying", "changelog", "notes"}


def guess_role(file: File) -> Role | None:
    """None where the name says nothing."""
    path = PurePosixPath(file.name.lower())
    if file.extension in TAG_EXTENSIONS:
        return Role.TAGS
    if file.extension in OTHER_EXTENSIONS or path.stem in OTHER_STEMS:
        return Role.IGNORE
    by_folder = _role_of_folder(path)
    if by_folder in (Role.SYSTEM, Role.TAGS, Role.IGNORE):
        return by_folder
    parts = path.name.split(".")
    if "hyp" in parts:
        return Role.SYSTEM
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
    wmt = re.fullmatch(r".+\.\w+-\w+\.(?:hyp\.|ref\.(?=ref))(.+)\.\w+", name) or re.fullmatch(
        r"(?:.+\.)?\w+-\w+\.(ref.*)\.\w+", name
    )
    return file.label or (wmt[1] if wmt and not file.role else file.stem)


def language_of(file: File) -> str:
    """The `de` of `test.de`."""
    code = file.extension[1:]
    return code if len(code) == 2 and is_code(code) else ""


def role_by_language(file: File, files: list[File], languages: Languages) -> Role | None:
    """`test.en` and `test.de` are a source and its reference."""
    if same_language(language_of(file), languages.source):
        return Role.SOURCE
    if not same_language(language_of(file), languages.target):
        return None
    twin = f"{file.name[:-2]}{languages.source[:2]}"
    return Role.REFERENCE if any(other.name == twin for other in files) else None


def keep_one_pair(files: list[File], languages: Languages) -> list[File]:
    """WMT packs all its language pairs in one archive."""
    sources = [file for file in files if not file.role and guess_role(file) == Role.SOURCE]
    xml = [file for file in files if not file.role and file.extension == ".xml"]
    pairs = {pair for file in sources or xml if (pair := _pair_of(file))}
    if len(pairs) < 2:
        return files
    wanted = [pair for pair in pairs if all(map(same_language, pair, languages))]
    if len(wanted) != 1:
        listed = ", ".join(sorted("-".join(pair) for pair in pairs))
        raise InputError(f"The files hold several language pairs: {listed}. Give the languages.")
    return [file for file in files if _pair_of(file) not in pairs - {*wanted}]


def _pair_of(file: File) -> Languages | None:
    """From `en-de` as a folder or between dots, or from `newstest2019-ende-src.en`."""
    path = PurePosixPath(file.name)
    if joined := re.search(r"-([a-z]{2})([a-z]{2})-(?:src|ref)\.", path.name):
        return Languages(joined[1], joined[2])
    parts = [path.parent.name, *path.name.split(".")]
    return next((Languages(*match.groups()) for p in parts if (match := PAIR.fullmatch(p))), None)


def languages_in_name(name: str) -> Languages | None:
    """The pair that a source file's name or folder gives."""
    pair = _pair_of(File(name, b""))
    if pair and all(is_code(code) for code in pair) and min(map(len, pair)) == 2:
        return pair
    path = PurePosixPath(name)
    return pair_in(f"{path.parent.name}/{path.name}")
