"""A test set's glossary, whose terms the checks look for."""

from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models
from assessments.texts import glossaries
from assessments.views.glossaries import as_download, received

from ..bodies import Input
from ..viewsets import Operation, ViewSet


class GlossarySerializer(serializers.ModelSerializer):
    in_use = serializers.BooleanField(help_text="False while the test set is set to other languages.")
    warnings = serializers.ListField(
        child=serializers.CharField(), default=[], help_text="After an upload: what was guessed or left out."
    )

    class Meta:
        model = models.StoredGlossary
        fields = [
            *("file_name", "source_language", "target_language"),
            *("size", "digest", "created", "in_use", "warnings"),
        ]


class GlossaryFile(Input):
    file = serializers.FileField(help_text="CSV, TSV, XLSX or TBX.")
    encoding = serializers.CharField(max_length=40, default="", help_text="If it is detected wrongly.")


def _found(test_set: models.TestSet) -> Any:
    if stored := glossaries.glossary_of(test_set):
        return stored
    raise Http404


class GlossaryViewSet(ViewSet):
    serializer_class = GlossarySerializer

    @action(detail=True, url_path="glossary")
    def get_glossary(self, request: Request, pk: int) -> Response:
        """See which glossary a test set has. Without one, the answer is 404."""
        return self.reply(_found(self.find(access.visible_test_sets)))

    @get_glossary.mapping.post
    @Operation(form=GlossaryFile)
    def set_glossary(self, request: Request, pk: int) -> Response:
        """Add or replace it. The checks then run again."""
        test_set = self.find(access.managed_test_sets)
        notes = glossaries.set_glossary(test_set, received(self.body["file"], self.body["encoding"])).notes
        stored = _found(test_set)
        stored.warnings = notes
        return self.reply(stored)

    @get_glossary.mapping.delete
    def remove_glossary(self, request: Request, pk: int) -> Response:
        """Remove it."""
        glossaries.remove_glossary(_found(self.find(access.managed_test_sets)).test_set)
        return self.reply()

    @action(detail=True, url_path="glossary/export")
    @Operation(downloads=["text/csv"])
    def export_glossary(self, request: Request, pk: int) -> Any:
        """Download its terms, with a row for each translation."""
        return as_download(self.find(access.visible_test_sets))
