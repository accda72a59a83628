"""Picks one test set's files out of a WMT release, which holds every language pair, often twice."""

from pathlib import PurePosixPath

from assessments.errors import InputError
from assessments.formats.files import File
from assessments.formats.languages.codes import Languages, is_code, pair_in, same_language
from assessments.formats.records import Role

from .file_roles import guess_role, pair_in_name

# A release's folders: the plain texts, and beside them the same again, marked up or with test suites.
PLAIN = ("txt", "plain")
COPIES = ("txt-ts", "sgm", "xml")


def select_files(files: list[File], languages: Languages) -> list[File]:
    return _keep_one_pair(_keep_one_copy(files), languages)


def _keep_one_copy(files: list[File]) -> list[File]:
    sources = (PurePosixPath(file.name).parent for file in _guessed(files, Role.SOURCE))
    releases = {folder.parent.parent for folder in sources if folder.parent.name in PLAIN}
    copies = {release / name for release in releases for name in COPIES}
    return [file for file in files if file.role or copies.isdisjoint(PurePosixPath(file.name).parents)]


def _keep_one_pair(files: list[File], languages: Languages) -> list[File]:
    marked_up = [file for file in files if not file.role and file.extension == ".xml"]
    pairs = {pair for file in _guessed(files, Role.SOURCE) or marked_up if (pair := pair_in_name(file.name))}
    # Up to 2013 a source served all pairs, so only the systems' folders name them.
    folders = {PurePosixPath(file.name).parent.name for file in _guessed(files, Role.SYSTEM)}
    pairs |= {pair for folder in folders if len(folder) == 5 and (pair := pair_in(folder))}
    if len(pairs) < 2:
        return files
    wanted = [pair for pair in pairs if all(map(same_language, pair, languages))]
    if len(wanted) != 1:
        listed = ", ".join(sorted("-".join(pair) for pair in pairs))
        raise InputError(f"The files hold several language pairs: {listed}. Give the languages.")
    others = pairs - {*wanted}
    return [file for file in files if file.role or pair_in_name(file.name) not in others]


def _guessed(files: list[File], role: Role) -> list[File]:
    return [file for file in files if not file.role and guess_role(file) == role]


def languages_in_name(name: str) -> Languages | None:
    """The pair that a source file's name or folder gives."""
    pair = pair_in_name(name)
    if pair and all(is_code(code) for code in pair) and min(map(len, pair)) == 2:
        return pair
    path = PurePosixPath(name)
    return pair_in(f"{path.parent.name}/{path.name}")
