"""Sending files. A small upload is imported at once (201). After 202, ask until it is done."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from django.core.files import File as Stream
from django.core.files.base import ContentFile
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models
from assessments.errors import InputError
from assessments.formats import limits
from assessments.formats.columns import Role
from assessments.formats.test_sets.preview import Preview
from assessments.texts.deletion import discard_upload
from assessments.texts.naming import free_name
from assessments.uploads import processing

from ..bodies import Confirmation, Input, confirm_loss, files_field, id_field
from ..errors import ApiError
from ..viewsets import Operation, ViewSet

Kind = models.Upload.Kind


class UploadSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Kind.choices)
    state = serializers.ChoiceField(models.Upload.State.values)
    progress = serializers.FloatField(help_text="From 0 to 1.")
    message = serializers.CharField(help_text="What it did, is doing, or failed on.")
    warnings = serializers.ListField(child=serializers.CharField(), help_text="Likely mistakes in the files.")
    test_set = serializers.IntegerField(allow_null=True)
    campaign = serializers.IntegerField(allow_null=True)
    project = serializers.IntegerField(
        allow_null=True, help_text="Made of files with several language pairs."
    )
    preview = serializers.SerializerMethodField(help_text="What the files were taken for.")

    def get_preview(self, described: dict[str, Any]) -> Preview | None:
        return described["preview"]


class TextsSerializer(Input):
    system = files_field(help_text="Each is named after its file.")
    tags = files_field(help_text="Each belongs to the text file with the same stem.")
    files = files_field(help_text="Tables, XML, archives or text files whose roles are guessed.")
    encoding = serializers.CharField(max_length=40, default="", help_text="Of all files, if it is unusual.")
    normalize = serializers.BooleanField(
        default=True, help_text="Unify accents that the files write differently."
    )
    preview = serializers.BooleanField(default=False, help_text="Import nothing yet.")


class NewTestSet(TextsSerializer):
    name = serializers.CharField(max_length=200)
    languages = serializers.CharField(
        max_length=limits.LANGUAGES_CHARACTERS,
        default="",
        help_text="Such as en-de. Several, with commas, make a project.",
    )
    reference = files_field()
    documents = files_field(max_length=1)
    glossary = files_field(max_length=1, help_text="Terms for the checks: CSV, TSV, XLSX or TBX.")
    texts_only = serializers.BooleanField(
        default=False, help_text="Make no campaign of ratings in the files."
    )

    def get_fields(self) -> dict[str, Any]:
        return {"source": files_field(max_length=1), **super().get_fields()}


class SystemFiles(TextsSerializer):
    reference = files_field(help_text="Further references. All scores are computed again.")
    name = serializers.CharField(max_length=200, default="", help_text="For a single `system` file.")
    series = serializers.CharField(max_length=200, default="", help_text="Shared by a system's versions.")


class LinesSerializer(Input):
    lines = serializers.ListField(
        child=serializers.CharField(allow_blank=True, trim_whitespace=False),
        allow_empty=False,
        help_text="A translation for each segment, in order.",
    )


class SystemLines(LinesSerializer):
    name = serializers.CharField(max_length=200)
    series = serializers.CharField(max_length=200, default="", help_text="Shared by a system's versions.")


class Corrections(Input):
    name = serializers.CharField(max_length=200, required=False, help_text="Of the test set, or the series.")
    languages = serializers.CharField(max_length=limits.LANGUAGES_CHARACTERS, required=False)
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
    texts_only = serializers.BooleanField(required=False)
    judgments = id_field(required=False, help_text="How many you agree to lose by a replacement.")


class JudgmentsFile(Input):
    file = serializers.FileField(
        help_text="Our CSV, WMT's rankings, Appraise's ESA export, an MQM file or WMT25's ratings."
    )
    encoding = serializers.CharField(max_length=40, default="")


class JudgedCampaign(JudgmentsFile):
    name = serializers.CharField(max_length=200)
    test_set = id_field(
        required=False, help_text="Without one, one is made, with any texts that the file has."
    )
    languages = serializers.CharField(
        max_length=limits.PAIR_CHARACTERS, default="", help_text="If the file has several pairs."
    )


class StudyFile(Input):
    file = serializers.FileField()
    name = serializers.CharField(max_length=200, default="", help_text="Another name for the test set.")


starts_upload = partial(Operation, returns=UploadSerializer, status=201, or_else=(202, UploadSerializer))


# These three share their address with a list, whose viewset mixes them in.
class CreatesTestSets(ViewSet):
    @starts_upload("create_test_set", form=NewTestSet)
    def create(self, request: Request) -> Response:
        """Create a test set from files. Ratings that come with the texts become a campaign.

        Files with several language pairs make a project, with a test set for each.
        """
        name = free_name(models.TestSet, self.body.pop("name"), request.user)
        choices = {key: self.body.pop(key) for key in ("languages", "texts_only")}
        upload = models.Upload(kind=Kind.TEST_SET, name=name, choices=choices)
        return _start(request, upload, **self.body)


class AddsSystems(ViewSet):
    @starts_upload("add_systems", json=SystemLines, form=SystemFiles)
    def create(self, request: Request, pk: int) -> Response:
        """Add systems, references or tags as files, or a system as a JSON list. Scoring starts by itself."""
        test_set, name, texts = self.find(access.managed_test_sets), self.body.pop("name"), self.body
        upload = models.Upload(kind=Kind.SYSTEMS, test_set=test_set, name=texts.pop("series"))
        if "lines" in texts:
            upload.choices = {"names": {"translation": name}}
        elif name:
            if len(texts["system"]) != 1:
                raise InputError("A name needs exactly one `system` file.")
            upload.choices = {"names": {_key("system", texts["system"][0]): name}}
        return _start(request, upload, **texts)


class ImportsJudgments(ViewSet):
    @starts_upload("import_judgments", form=JudgmentsFile)
    def create(self, request: Request, pk: int) -> Response:
        """Add a file of judgments to a campaign. Sending it twice doubles nothing."""
        file, encoding = self.body["file"], self.body["encoding"]
        campaign = self.find(access.visible_campaigns)
        on = self.find(access.visible_test_sets, campaign.test_set_id)
        return _answer(processing.start_judgments(request.user, file, campaign, on, encoding, ""))


class ImportingViewSet(ViewSet):
    @action(["post"], detail=False, url_path="translations/<int:pk>/texts")
    @starts_upload(query=Confirmation, json=LinesSerializer, form=TextsSerializer)
    def replace_translation(self, request: Request, pk: int) -> Response:
        """Give a system or a reference new texts. Verdicts stay on the segments that stay the same.

        If others would be deleted, the answer is 409 and says how many. Send that number to confirm.
        """
        old = self.find(access.managed_translations)
        choices = {"replace": old.name, "judgments": self.query["judgments"]}
        upload = models.Upload(kind=Kind.SYSTEMS, test_set=old.test_set, choices=choices)
        return _start(request, upload, **self.body)

    @action(["post"], detail=False, url_path="campaigns/import")
    @starts_upload(form=JudgedCampaign)
    def import_campaign(self, request: Request) -> Response:
        """Create a campaign from a file of judgments."""
        file, name, test_set = (self.body.pop(key, None) for key in ("file", "name", "test_set"))
        if test_set is None:
            access.check_may_upload(request.user)
        on = None if test_set is None else self.find(access.visible_test_sets, test_set)
        return _answer(processing.start_judgments(request.user, file, name, on, **self.body))

    @action(["post"], detail=False, url_path="studies")
    @starts_upload(form=StudyFile)
    def import_study(self, request: Request) -> Response:
        """Import a study archive."""
        access.check_may_upload(request.user)
        return _answer(processing.start_study(self.body["file"], self.body["name"], request.user.pk))


class UploadViewSet(ViewSet):
    serializer_class = UploadSerializer

    def get_queryset(self) -> Any:
        return access.own_uploads(self.request.user)

    @Operation("get_upload")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read an upload's progress, preview or outcome. It is kept for a day."""
        return self.reply(_described(self.get_object()))

    @Operation("correct_upload", json=Corrections)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Correct a preview, and get the new one."""
        upload = self._previewed()
        upload.name, choices = self.body.pop("name", upload.name), upload.choices
        for key, value in self.body.items():
            choices[key] = {**choices.get(key, {}), **value} if isinstance(value, dict) else value
        processing.start(upload)
        return self.retrieve(request, pk)

    @action(["post"], detail=True, url_path="import")
    @starts_upload()
    def confirm_upload(self, request: Request, pk: int) -> Response:
        """Import what the preview shows."""
        processing.start(upload := self._previewed(), confirmed=True)
        return _answer(upload, keep=True)

    @Operation("delete_upload")
    def destroy(self, request: Request, pk: int) -> Response:
        """Discard an upload. What it has imported stays."""
        discard_upload(self.get_object())
        return self.reply()

    def _previewed(self) -> models.Upload:
        upload: models.Upload = self.get_object()
        if upload.kind == Kind.SYSTEMS:
            self.find(access.managed_test_sets, upload.test_set_id or 0)
        if not upload.has_texts or upload.state in ("pending", "done"):
            raise ApiError(409, "no_preview", "This upload is not waiting with a preview.")
        access.check_may_upload(self.request.user)
        return upload


def _start(
    request: Request,
    upload: models.Upload,
    encoding: str = "",
    normalize: bool = True,
    preview: bool = False,
    lines: Sequence[str] = (),
    **files: Sequence[Stream],
) -> Response:
    access.check_may_upload(request.user)
    if lines:
        records = "".join(json.dumps({"translation": line}) + "\n" for line in lines)
        files["files"] = [ContentFile(records.encode(), "lines.jsonl")]
    given = [(field, file) for field, some in files.items() for file in some]
    if not given:
        raise InputError("Send at least one file.")
    limits.check_upload(sum(file.size for _, file in given))
    roles = {
        _key(field, file): field.replace("documents", "document") for field, file in given if field != "files"
    }
    upload.owner_id = request.user.pk
    upload.choices |= {"roles": roles, "encodings": {"": encoding}, "normalize": normalize}
    processing.start(upload, [(_path(field, file), file) for field, file in given], confirmed=not preview)
    return _answer(upload, keep=preview, previewing=preview)


def _path(field: str, file: Stream) -> str:
    """In a folder for its role, since a text and its tags often have the same name."""
    return str(file.name) if field == "files" else f"{field}/{file.name}"


def _key(field: str, file: Stream) -> str:
    return _path(field, file).removesuffix(".gz")


def _answer(upload: models.Upload, keep: bool = False, previewing: bool = False) -> Response:
    upload = models.Upload.objects.select_related("job").get(pk=upload.pk)
    described = _described(upload)
    if described["state"] == "failed" and not previewing:
        if not keep:
            discard_upload(upload)
        if upload.preview and not upload.preview["errors"]:
            confirm_loss(upload.choices.get("judgments", 0), upload.preview["judgments"])
        raise InputError(described["message"])
    return Response(UploadSerializer(described).data, 201 if described["state"] == "done" else 202)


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
        "project": outcome.get("project"),
        "preview": upload.preview,
    }
