"""Which systems of a project's test sets are the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

from assessments.formats.languages import Languages, same_language
from assessments.formats.names import wmt_name
from assessments.models import Translation

from .models import Match, Member

CODE = r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl))?"
PAIR = rf"{CODE}[-_2]?{CODE}"
# As in GPT-4.en-zh, GPT-4_enzh, en-zh.GPT-4, wmt24.en-zh.GPT-4 and GPT-4.zh.
AFFIX = re.compile(rf"(?:^|[-_. ]\(?)(?=({PAIR}\)?)(?:$|[-_. ]))", re.IGNORECASE)


def names_in(members: Sequence[Member]) -> dict[int, dict[str, str]]:
    """By member's id, {own name: the project's name} for systems and references, less those left out."""
    texts = defaultdict(list)
    for test_set, pk, name in Translation.objects.filter(
        test_set__in=[member.test_set_id for member in members]
    ).values_list("test_set", "pk", "name"):
        texts[test_set].append((pk, name))
    matches = Match.objects.filter(member__in=members).order_by("pk").values_list("member", "system", "name")
    corrected = {(member, system): name for member, system, name in matches}
    spellings = {key(name): name for name in corrected.values()}  # The lead's wins, and then the first.
    found = {}
    for member in members:
        own = texts[member.test_set_id]
        chosen = {name: corrected[member.pk, pk] for pk, name in own if (member.pk, pk) in corrected}
        languages = Languages(member.test_set.source_language, member.test_set.target_language)
        names = chosen | _unmerged(
            [name for _, name in own if name not in chosen], chosen.values(), languages
        )
        alike = Counter(map(key, names.values()))
        found[member.pk] = {
            name: spellings.setdefault(key(called), called) if alike[key(called)] == 1 else called
            for _, name in own
            if (called := names[name])
        }
    return found


def key(name: str) -> str:
    """What spellings of one name have in common."""
    return re.sub(r"[-_ ]", "-", name.casefold())


def without_languages(name: str, languages: Languages) -> str:
    """Only the test set's own languages go, since `base.big` is another system than `base`."""
    name = wmt_name(name) or name
    for found in AFFIX.finditer(name):
        if _spells(found[1].rstrip(")"), languages):
            name = (name[: found.start()] + name[found.end(1) :]).strip("-_. ") or name
            break
    stem, _, ending = name.rpartition(".")
    return stem if stem and same_language(ending, languages.target) else name


def _spells(text: str, languages: Languages) -> bool:
    return any(
        same_language(text[:place], languages.source)
        and same_language(text[place:].lstrip("-_2"), languages.target)
        for place in range(2, len(text) - 1)
    )


def _unmerged(names: list[str], chosen: Iterable[str], languages: Languages) -> dict[str, str]:
    """Where two systems of one test set would get the same name, they keep their own."""
    taken = {key(name) for name in chosen}
    short = {name: without_languages(name, languages) for name in names}
    wanted = Counter(key(spelling) for name in names for spelling in {name, short[name]})
    found = {}
    for name in names:
        free = [short[name]] if wanted[key(short[name])] == 1 else []
        numbered = (f"{name} ({number})" for number in count(2))
        found[name] = next(
            called
            for called in chain(free, [name], numbered)
            if key(called) not in taken and (called == name or called not in short)
        )
    return found
