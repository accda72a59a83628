"""Account names, in which case makes no difference."""

from django.contrib.auth.models import User


def spellings(name: str) -> list[str]:
    """The stored names that differ from this one by case at most. SQLite itself would fold only ASCII."""
    folded = User.normalize_username(name).casefold()
    return [known for known in User.objects.values_list("username", flat=True) if known.casefold() == folded]


def clash(name: str) -> str:
    """Why a new account cannot have this name, or nothing."""
    taken = spellings(name)
    return f"An account named {taken[0]} already exists." if taken else ""


def as_stored(name: str) -> str:
    """Where an older site has both "lena" and "Lena", each goes by its exact name."""
    found = spellings(name)
    return found[0] if len(found) == 1 else name
