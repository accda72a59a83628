from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.forms import BaseForm
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods

from assessments.access import visible_campaigns, visible_test_sets
from assessments.errors import InputError, InvalidFields
from assessments.models import Campaign, TestSet

SAVED = "The changes are saved."
form_page = require_http_methods(["GET", "HEAD", "POST"])


def get_campaign(request: HttpRequest, pk: int) -> Campaign:
    # A lead can be given a campaign without its test set, and then gets no links to it.
    test_set = visible_test_sets(request.user).filter(pk=OuterRef("test_set"))
    campaigns = visible_campaigns(request.user).annotate(test_set_is_visible=Exists(test_set))
    return get_object_or_404(campaigns, pk=pk)


def ids_in(request: HttpRequest, name: str) -> list[int]:
    """The distinct ids that an address gives under this name."""
    given = request.GET.getlist(name)
    return list(dict.fromkeys(int(text) for text in given if text.isdecimal() and len(text) < 19))


def attachment(about: Campaign | TestSet, ending: str) -> dict[str, str | None]:
    """The header of a download that is named after it, or after its kind if the name has no letters."""
    stem = slugify(about.name, allow_unicode=True) or slugify(str(about._meta.verbose_name))
    return {"Content-Disposition": content_disposition_header(True, f"{stem}-{ending}")}


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """What a domain function refuses becomes the form's errors, and the view goes on to show them."""
    try:
        yield
    except InvalidFields as error:
        for field, message in error.problems.items():
            form.add_error(field, message)
    except InputError as error:
        form.add_error(None, str(error))


@contextmanager
def errors_as_message(request: HttpRequest) -> Iterator[None]:
    """The same for an action without a form: the next page says what was refused."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
