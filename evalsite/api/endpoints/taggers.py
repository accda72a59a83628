"""The part-of-speech taggers that the PoS metrics need."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from assessments import jobs
from assessments.models import Job as JobRow
from metrics import models
from metrics.tagging import catalogue, taggers
from metrics.tagging.files import read_model

from ..bodies import Input
from ..paging import PageQuery, page, page_of
from ..routing import call
from .jobs import Job


class Tagger(serializers.ModelSerializer):
    class Meta:
        model = models.Tagger
        fields = ["id", "name", "kind", "language", "licence", "size", "created"]


class Offer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.CharField()
    language = serializers.CharField()
    url = serializers.CharField()


class OfferDetail(Offer):
    licence = serializers.CharField()
    size = serializers.IntegerField(allow_null=True, help_text="In bytes.")


class Published(Input):
    language = serializers.CharField(max_length=35)
    model = serializers.CharField(max_length=200, default="", help_text="spacy, udpipe or a model's name.")


class OnDisk(Input):
    language = serializers.CharField(max_length=35)
    path = serializers.CharField(max_length=1000, help_text="A .udpipe file, or a spaCy pipeline.")


@call("GET", "taggers/", query=PageQuery, returns=page_of(Tagger), admin=True)
def list_taggers(request: Request, **query: Any) -> Any:
    """List the installed taggers."""
    return page(request, models.Tagger.objects.all(), **query)


@call("GET", "taggers/catalogue/", returns=page_of(Offer), admin=True)
def list_published_taggers(request: Request) -> Any:
    """List the models that spaCy and UDPipe publish."""
    return {"next": None, "results": catalogue.offers()}


@call("GET", "taggers/published/", query=Published, returns=OfferDetail, admin=True)
def look_up_tagger(request: Request, language: str, model: str) -> Any:
    """Ask the publisher for a model's size and licence."""
    return catalogue.look_up(catalogue.find_offer(language, model))


@call("POST", "taggers/published/", json=Published, returns=Job, status=202, admin=True)
def install_published_tagger(request: Request, language: str, model: str) -> Any:
    """Download and install a published model, in a job."""
    offer = catalogue.find_offer(language, model)
    return jobs.enqueue("install_published", language=offer.language, model=offer.name)


@call("POST", "taggers/", json=OnDisk, returns=Tagger, status=201, admin=True)
def install_tagger_from_disk(request: Request, language: str, path: str) -> Any:
    """Install a model that is on the server's disk."""
    return taggers.install(read_model(path), language)


@call("DELETE", "taggers/<int:pk>/", admin=True)
def remove_tagger(request: Request, pk: int) -> None:
    """Remove a tagger, with the tags that it made."""
    taggers.remove(get_object_or_404(models.Tagger, pk=pk))


@call("DELETE", "taggers/installations/<int:pk>/", admin=True)
def dismiss_installation(request: Request, pk: int) -> None:
    """Dismiss a failed installation, by its job's id."""
    installations = JobRow.objects.filter(name="install_published")
    get_object_or_404(installations, pk=pk, state=JobRow.State.FAILED).delete()
