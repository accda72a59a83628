"""When a report's page waits for new figures, and when it only offers them. `status.html` has the states."""

from django.http import HttpRequest


def state_of_page(*, current: bool, pinned: bool, scoring: bool) -> str:
    """A page that was asked for its figures asks for no others, or a busy campaign would never let it rest.

    But missing scores fill in by themselves.
    """
    if current:
        return "current"
    return "behind" if pinned and not scoring else "computing"


def state_after_poll(request: HttpRequest, stamps: list[str]) -> str | None:
    """None if nothing has changed. Missing scores fill in, and for anything else the reader is asked."""
    # The page brings its own stamps, since its stored copy may have made room for others.
    if request.GET.getlist("stamp") == stamps:
        return None
    return "ready" if "scoring" in request.GET else "behind"
