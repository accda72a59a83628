"""Sending files. A small upload is imported at once (201). After 202, ask until it is done."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files import File as Stream
from django.core.files.base import ContentFile
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.preview import Preview
from assessments.formats.records import Role
from assessments.texts.deletion import discard_upload
from assessments.texts.naming import free_name
from assessments.uploads import processing

from ..bodies import Confirmation, Input, confirm_loss, files_field, id_field
from ..errors import ApiError
from ..routing import call
from . import campaigns, test_sets

Kind = models.Upload.Kind
STARTED = (201, 202)


class Upload(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.choices)
    state = serializers.ChoiceField(models.Upload.State.values)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    message = serializers.CharField(help_text="What it did, is doing, or failed on.")
    warnings = serializers.ListField(child=serializers.CharField(), help_text="Likely mistakes in the files.")
    test_set = serializers.IntegerField(allow_null=True)
    campaign = serializers.IntegerField(allow_null=True)
    preview = serializers.SerializerMethodField(help_text="What the files were taken for.")

    def get_preview(self, described: dict[str, Any]) -> Preview | None:
        return described["preview"]


class Texts(Input):
    system = files_field(help_text="Each is named after its file.")
    tags = files_field(help_text="Each belongs to the text file with the same stem.")
    files = files_field(help_text="Tables, XML, archives or text files whose roles are guessed.")
    encoding = serializers.CharField(max_length=40, default="", help_text="Of all files, if it is unusual.")
    normalize = serializers.BooleanField(
        default=True, help_text="Unify accents that the files write differently."
    )
    preview = serializers.BooleanField(default=False, help_text="Import nothing yet.")


class NewTestSet(Texts):
    name = serializers.CharField(max_length=200)
    languages = serializers.CharField(max_length=71, default="", help_text="Such as en-de.")
    reference = files_field()
    documents = files_field(max_length=1)

    def get_fields(self) -> dict[str, Any]:
        return {"source": files_field(max_length=1), **super().get_fields()}


class SystemFiles(Texts):
    reference = files_field(help_text="Further references. All scores are computed again.")
    name = serializers.CharField(max_length=200, default="", help_text="For a single `system` file.")
    series = serializers.CharField(max_length=200, default="", help_text="Shared by a system's versions.")


class Lines(Input):
    lines = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        allow_empty=False,
        help_text="A translation for each segment, in order.",
    )


class SystemLines(Lines):
    name = serializers.CharField(max_length=200)
    series = serializers.CharField(max_length=200, default="", help_text="Shared by a system's versions.")


class Corrections(Input):
    name = serializers.CharField(max_length=200, required=False, help_text="Of the test set, or the series.")
    languages = serializers.CharField(max_length=71, required=False)
    roles = serializers.DictField(
        child=serializers.ChoiceField([role.value for role in Role]),
        required=False,
        help_text="By a part's key.",
    )
    names = serializers.DictField(child=serializers.CharField(), required=False, help_text="By a part's key.")
    encodings = serializers.DictField(child=serializers.CharField(), required=False, help_text="By file.")
    sheets = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField(trim_whitespace=False)),
        required=False,
        help_text="By workbook, those to join.",
    )
    header_rows = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=limits.ROWS),
        required=False,
        help_text="By file; 0 for a table without a header.",
    )
    normalize = serializers.BooleanField(required=False)
    judgments = id_field(required=False, help_text="How many you agree to lose by a replacement.")


class JudgmentsFile(Input):
    file = serializers.FileField(help_text="Our CSV, or WMT's five-way or pairwise rankings.")
    encoding = serializers.CharField(max_length=40, default="")


class JudgedCampaign(JudgmentsFile):
    name = serializers.CharField(max_length=200)
    test_set = id_field(required=False, help_text="Without one, a test set without texts is made.")
    languages = serializers.CharField(max_length=71, default="", help_text="If the file has several pairs.")


class StudyFile(Input):
    file = serializers.FileField()
    name = serializers.CharField(max_length=200, default="", help_text="Another name for the test set.")


@call("POST", "test-sets/", form=NewTestSet, returns=Upload, status=STARTED)
def create_test_set(request: Request, name: str, languages: str, **texts: Any) -> Any:
    """Create a test set from files."""
    name = free_name(models.TestSet, name, request.user)
    upload = models.Upload(kind=Kind.TEST_SET, name=name, choices={"languages": languages})
    return _start(request, upload, **texts)


@call(
    "POST", "test-sets/<int:pk>/systems/", json=SystemLines, form=SystemFiles, returns=Upload, status=STARTED
)
def add_systems(
    request: Request, pk: int, name: str, series: str, lines: Sequence[str] = (), **texts: Any
) -> Any:
    """Add systems, references or tags as files, or one system as a JSON list. Scoring starts by itself."""
    upload = models.Upload(kind=Kind.SYSTEMS, test_set=test_sets.managed(request, pk), name=series)
    if lines:
        texts["files"] = [_file_of(lines)]
        upload.choices = {"names": {"translation": name}}
    elif name:
        if len(texts["system"]) != 1:
            raise InputError("A name needs exactly one `system` file.")
        upload.choices = {"names": {_key("system", texts["system"][0]): name}}
    return _start(request, upload, **texts)


@call(
    "POST",
    "translations/<int:pk>/texts/",
    query=Confirmation,
    json=Lines,
    form=Texts,
    returns=Upload,
    status=STARTED,
)
def replace_translation(
    request: Request, pk: int, judgments: int, lines: Sequence[str] = (), **texts: Any
) -> Any:
    """Give a system or a reference new texts. Verdicts stay on the segments that stay the same.

    If others would be deleted, the answer is 409 and says how many. Send that number to confirm.
    """
    old = get_object_or_404(access.managed_translations(request.user), pk=pk)
    choices = {"replace": old.name, "judgments": judgments}
    upload = models.Upload(kind=Kind.SYSTEMS, test_set=old.test_set, choices=choices)
    return _start(request, upload, **({"files": [_file_of(lines)]} if lines else texts))


@call("POST", "campaigns/import/", form=JudgedCampaign, returns=Upload, status=STARTED)
def import_campaign(
    request: Request, file: Stream, name: str, test_set: int | None = None, **options: str
) -> Any:
    """Create a campaign from a file of judgments."""
    if test_set is None:
        access.check_may_upload(request.user)
    on = None if test_set is None else test_sets.visible(request, test_set)
    return _answer(processing.start_judgments(request.user, file, name, on, **options))


@call("POST", "campaigns/<int:pk>/judgments/", form=JudgmentsFile, returns=Upload, status=STARTED)
def import_judgments(request: Request, pk: int, file: Stream, encoding: str) -> Any:
    """Add a file of judgments to a campaign. Sending it twice doubles nothing."""
    campaign = campaigns.visible(request, pk)
    on = test_sets.visible(request, campaign.test_set_id)
    return _answer(processing.start_judgments(request.user, file, campaign, on, encoding, ""))


@call("POST", "studies/", form=StudyFile, returns=Upload, status=STARTED)
def import_study(request: Request, file: Stream, name: str) -> Any:
    """Import a study archive."""
    access.check_may_upload(request.user)
    return _answer(processing.start_study(file, name, request.user.pk))


@call("GET", "uploads/<int:pk>/", returns=Upload)
def get_upload(request: Request, pk: int) -> Any:
    """Read an upload's progress, preview or outcome. It is kept for a day."""
    return _described(_mine(request, pk))


@call("PATCH", "uploads/<int:pk>/", json=Corrections, returns=Upload)
def correct_upload(request: Request, pk: int, name: str = "", **choices: Any) -> Any:
    """Correct a preview, and get the new one."""
    upload = _previewed(request, pk)
    upload.name = name or upload.name
    for key, value in choices.items():
        upload.choices[key] = {**upload.choices.get(key, {}), **value} if isinstance(value, dict) else value
    processing.start(upload)
    return _described(_mine(request, pk))


@call("POST", "uploads/<int:pk>/import/", returns=Upload, status=STARTED)
def confirm_upload(request: Request, pk: int) -> Any:
    """Import what the preview shows."""
    processing.start(upload := _previewed(request, pk), confirmed=True)
    return _answer(upload, keep=True)


@call("DELETE", "uploads/<int:pk>/")
def delete_upload(request: Request, pk: int) -> None:
    """Discard an upload. What it has imported stays."""
    discard_upload(_mine(request, pk))


def _start(
    request: Request,
    upload: models.Upload,
    encoding: str = "",
    normalize: bool = True,
    preview: bool = False,
    **files: Sequence[Stream],
) -> Response:
    access.check_may_upload(request.user)
    given = [(field, file) for field, some in files.items() for file in some]
    if not given:
        raise InputError("Send at least one file.")
    limits.check_size(sum(file.size for _, file in given), limits.UPLOAD_BYTES, "The files together")
    roles = {
        _key(field, file): field.replace("documents", "document") for field, file in given if field != "files"
    }
    upload.owner_id = request.user.pk
    upload.choices |= {"roles": roles, "encodings": {"": encoding}, "normalize": normalize}
    upload.save()
    processing.add_files(upload, [(_path(field, file), file) for field, file in given])
    processing.start(upload, confirmed=not preview)
    return _answer(upload, keep=preview, previewing=preview)


def _file_of(lines: Sequence[str]) -> Stream:
    records = "".join(json.dumps({"translation": line}) + "\n" for line in lines)
    return ContentFile(records.encode(), "lines.jsonl")


def _path(field: str, file: Stream) -> str:
    """In a folder for its role, since a text and its tags often have the same name."""
    return str(file.name) if field == "files" else f"{field}/{file.name}"


def _key(field: str, file: Stream) -> str:
    return _path(field, file).removesuffix(".gz")


def _mine(request: Request, pk: int) -> models.Upload:
    return get_object_or_404(models.Upload.objects.select_related("job"), pk=pk, owner=request.user)


def _previewed(request: Request, pk: int) -> models.Upload:
    upload = _mine(request, pk)
    if upload.kind == Kind.SYSTEMS:
        test_sets.managed(request, upload.test_set_id or 0)
    if not upload.has_texts or upload.state in ("pending", "done"):
        raise ApiError(409, "no_preview", "This upload is not waiting with a preview.")
    access.check_may_upload(request.user)
    return upload


def _answer(upload: models.Upload, keep: bool = False, previewing: bool = False) -> Response:
    upload = models.Upload.objects.select_related("job").get(pk=upload.pk)
    described = _described(upload)
    if described["state"] == "failed" and not previewing:
        if not keep:
            discard_upload(upload)
        if upload.preview and not upload.preview["errors"]:
            confirm_loss(upload.choices.get("judgments", 0), upload.preview["judgments"])
        raise InputError(described["message"])
    return Response(Upload(described).data, 201 if described["state"] == "done" else 202)


def _described(upload: models.Upload) -> Mapping[str, Any]:
    state, outcome, preview = upload.state, upload.outcome or {}, upload.preview or {}
    return {
        "id": upload.pk,
        "kind": upload.kind,
        "state": state,
        "progress": 1 if state != "pending" else upload.job.progress if upload.job else 0,
        "message": upload.message,
        "warnings": [*preview.get("warnings", []), *filter(None, [preview.get("mixed_accents")])],
        "test_set": outcome.get("test_set", upload.test_set_id),
        "campaign": outcome.get("campaign"),
        "preview": upload.preview,
    }
