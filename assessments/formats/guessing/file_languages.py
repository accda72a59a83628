"""Holds the languages that files state against the pair that the user gave."""

from collections.abc import Collection, Iterator
from itertools import groupby

from assessments.errors import InputError
from assessments.formats.columns import TEXTS, TRANSLATIONS, Column, Role, with_role
from assessments.formats.languages import Languages, closest, is_stated, same_language
from assessments.formats.tables.grid import shorten

from .file_roles import languages_in_name


def stated_languages(columns: list[Column]) -> Languages:
    """What the files say inside or in their names. References know better than systems."""

    def stated(*groups: list[Column]) -> str:
        for group in groups:
            codes = list(dict.fromkeys(c.language for c in group if is_stated(c.language)))
            if not all(same_language(code, codes[0]) for code in codes):
                listed = shorten(", ".join(codes), 300)
                raise InputError(f"The files are in several languages: {listed}. Give the two to import.")
            if codes:
                return codes[0]
        return ""

    sources, references, systems = (with_role(columns, role) for role in TEXTS)
    hinted = [column for column in systems if column.hinted]
    target = stated(references, [column for column in systems if not column.hinted], hinted[:1])
    pairs = ((column, languages_in_name(column.file)) for column in columns)
    # A system's name can look like a pair by chance, so it only counts where it agrees.
    trusted = (pair for c, pair in pairs if pair and (c.role == Role.SOURCE or pair.target == target))
    named = next(trusted, Languages())
    return Languages(stated(sources) or named.source, target or named.target)


class OtherLanguages:
    """Leaves out the texts that are not in the pair, except those whose role the user has chosen."""

    def __init__(self, columns: list[Column], languages: Languages, given: Collection[str]) -> None:
        """`given` names the files that came with a role."""
        self.columns, self.languages, self.given = columns, languages, given
        self.left_out: list[Column] = []
        self.notes: list[str] = []

    def leave_out(self, corrected: Collection[Column]) -> None:
        files = [list(group) for _, group in groupby(self.columns, lambda column: column.file)]
        for own in files:
            if not any(column in corrected for column in own):
                self._turn_round(own)
        other = {*self._not_in(self.languages.source, [Role.SOURCE])}
        other |= {*self._not_in(self.languages.target, TRANSLATIONS)}
        kept = [column for column in self.columns if column.role in TRANSLATIONS and column not in other]
        some_fit = any(is_stated(column.language) for column in kept)
        for own in files:
            found = [column for column in own if column in other and column not in corrected]
            doubtful = [column for column in found if self._may_be_mislabelled(column, own, other, some_fit)]
            if doubtful:
                self.notes.append(f"{self._describe(doubtful)} It is taken all the same.")
            self._leave_out([column for column in found if column not in doubtful], own)
        if self.left_out:
            self.notes.append(f"{self._describe(self.left_out)} That is left out.")

    def check(self, adding: bool) -> None:
        """Refuses if that left out what the user asked for, or all of one side."""
        used = with_role(self.columns, *TEXTS)
        files = {column.file for column in used}
        lost = [column for column in self.left_out if column.file in self.given and column.file not in files]
        roles = {column.role for column in used}
        if not (roles & {*TRANSLATIONS} and (adding or Role.SOURCE in roles)):
            lost = self.left_out
        if lost:
            advice = "" if adding else "Correct the languages. "
            raise InputError(f"{self._describe(lost)} {advice}If the file is wrong, give that text its role.")

    def _turn_round(self, own: list[Column]) -> None:
        """A bilingual file serves either direction."""
        texts = with_role(own, *TEXTS)
        if len(texts) != 2 or same_language(*self.languages):
            return
        source, target = sorted(texts, key=lambda column: column.role != Role.SOURCE)
        backwards = all(map(same_language, (target.language, source.language), self.languages))
        if backwards and source.role == Role.SOURCE and (target.unsure or target.role == Role.REFERENCE):
            for field in ("role", "name", "unsure"):
                mine, theirs = getattr(source, field), getattr(target, field)
                setattr(source, field, theirs)
                setattr(target, field, mine)
            self.notes.append(
                f"{source.file} is {source.language}-{target.language}, so its sides are swapped."
            )

    def _not_in(self, wanted: str, roles: Collection[Role]) -> Iterator[Column]:
        columns = with_role(self.columns, *roles)
        fitting = closest({column.language for column in columns}, wanted)
        # Releases offer a reference in each variant, whereas two systems may just spell one differently.
        offered = {column.language for column in columns if column.role == Role.REFERENCE and column.hinted}
        others = offered - closest(offered, wanted, exact=True)
        for column in columns:
            if column.language not in fitting or (
                column.role == Role.REFERENCE and column.language in others
            ):
                yield column

    def _may_be_mislabelled(
        self, column: Column, own: list[Column], other: set[Column], some_fit: bool
    ) -> bool:
        if column.hinted and not column.label and column.file in self.given:
            return True
        if column.role != Role.SYSTEM:
            return False
        if column.hinted and not column.label:  # Outputs are often named after their input: `test.en`.
            return not some_fit or same_language(column.language, self.languages.source)
        if column.hinted:  # `Gemma (IT)` or `mt_ms`, beside translations that state no language
            beside = any(each.role in TRANSLATIONS and each not in other for each in own)
            return beside and not some_fit and column.language in column.label
        # WMT's own files have systems with mistyped languages, beside a reference that fits.
        fitting = {each.role for each in own if each not in other and is_stated(each.language)}
        return fitting >= {Role.REFERENCE} and Role.SYSTEM not in fitting

    def _leave_out(self, found: list[Column], own: list[Column]) -> None:
        """A file that loses one of its sides has nothing to give."""
        self.left_out += found
        kept = {column.role for column in own if column not in found}
        lost = {column.role for column in found}
        whole = Role.SOURCE in lost - kept or (lost & {*TRANSLATIONS} and not kept & {*TRANSLATIONS})
        for column in own if whole else found:
            column.role, column.unsure = Role.IGNORE, False

    def _describe(self, columns: list[Column]) -> str:
        listed = ", ".join(f"{column.title} is in {column.language}" for column in columns[:5])
        more = f", and {len(columns) - 5:,} more are in other languages" if len(columns) > 5 else ""
        return f"The languages are {self.languages}, but {listed}{more}."
