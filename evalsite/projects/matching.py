"""Which systems of a project's test sets are the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count

from assessments.formats.languages import Languages, base_language, language_in, same_language
from assessments.formats.names import wmt_name
from assessments.models import Translation

from .models import Match, Member

CODE = r"([a-z]{2,3})(?:[-_](?:[a-z]{2}|han[st]|latn|cyrl))?"
PAIR = rf"{CODE}[-_2]?{CODE}"
# As in GPT-4.en-zh, GPT-4_enzh, en-zh.GPT-4, wmt24.en-zh.GPT-4, GPT-4.zh and GPT-4 (Chinese).
AFFIX = re.compile(rf"(?:^|[-_. ]\(?)(?=({PAIR}\)?)(?:$|[-_. ]))", re.IGNORECASE)
ENDING = re.compile(r"(.*[^-_. ])[-_. ]+\(?([A-Za-z]{2,20})\)?")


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
    targets = defaultdict(set)
    for member in members:
        for _, name in texts[member.test_set_id]:
            targets[key(name)].add(base_language(member.test_set.target_language))
    found = {}
    for member in members:
        own = texts[member.test_set_id]
        chosen = {name: corrected[member.pk, pk] for pk, name in own if (member.pk, pk) in corrected}
        # A name that recurs with another target, such as gemma-9b-it, has no language in it.
        short = {
            name: name if len(targets[key(name)]) > 1 else without_languages(name, member.test_set.languages)
            for _, name in own
            if name not in chosen
        }
        names = chosen | _unmerged(short, chosen.values())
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
    ending = ENDING.fullmatch(name)
    return ending[1] if ending and same_language(language_in(ending[2]), languages.target) else name


def _spells(text: str, languages: Languages) -> bool:
    return any(
        same_language(text[:place], languages.source)
        and same_language(text[place:].lstrip("-_2"), languages.target)
        for place in range(2, len(text) - 1)
    )


def _unmerged(short: dict[str, str], chosen: Iterable[str]) -> dict[str, str]:
    """Where two systems of one test set would get the same name, they keep their own."""
    taken = {key(name) for name in chosen}
    wanted = Counter(key(spelling) for name in short for spelling in {name, short[name]})
    found = {}
    for name in short:
        free = [short[name]] if wanted[key(short[name])] == 1 else []
        numbered = (f"{name} ({number})" for number in count(2))
        found[name] = next(
            called
            for called in chain(free, [name], numbered)
            if key(called) not in taken and (called == name or called not in short)
        )
    return found
