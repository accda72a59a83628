"""Test sets with their systems and segments. To create one or add a system, see Uploads."""

from collections import defaultdict
from typing import Any

from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access, models
from assessments.formats import limits
from assessments.texts import changes, deletion, naming, searching
from evalsite.archive.views import download

from ..bodies import (
    NAMES_IN_QUERY,
    Confirmation,
    Input,
    NameQuery,
    PageQuery,
    confirm_loss,
    named,
    names_field,
)
from ..viewsets import Operation, ViewSet
from . import uploads


class TestSetSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(allow_null=True)

    class Meta:
        model = models.TestSet
        fields = [
            *("id", "name", "source_language", "target_language"),
            *("segment_count", "has_texts", "owner", "created"),
        ]


class TranslationSerializer(serializers.ModelSerializer):
    class Meta:
        model = models.Translation
        fields = ["id", "name", "series", "has_tags", "created"]


class SegmentSerializer(serializers.ModelSerializer):
    references = serializers.DictField(child=serializers.CharField(), help_text="Texts by name.")
    systems = serializers.DictField(child=serializers.CharField(), help_text="Texts by name.")

    class Meta:
        model = models.Segment
        fields = ["number", "document", "domain", "label", "source", "references", "systems"]


class SegmentQuery(PageQuery):
    system = names_field(NAMES_IN_QUERY, required=False, help_text="Only these systems' translations.")
    q = serializers.CharField(
        max_length=200, default="", help_text="A part of its id or of one of its texts."
    )
    segment_id = serializers.CharField(default="", help_text="Its `label`, or else its number.")


class TestSetChanges(Input):
    name = serializers.CharField(max_length=200, required=False)
    languages = serializers.CharField(
        max_length=limits.PAIR_CHARACTERS, required=False, help_text="Such as en-de."
    )


class Renaming(Input):
    name = serializers.CharField(max_length=200)


class Sharing(Input):
    shared_with = names_field(help_text="The usernames of leads.")


def sharing(shared: Any, names: list[str] | None = None) -> dict[str, Any]:
    """With whom something is shared, after changing that to `names` if they are given."""
    if names is not None:
        shared.shared_with.set(named(names, access.possible_colleagues(shared), "shared_with"))
    return {"shared_with": sorted(shared.shared_with.values_list("username", flat=True))}


class TestSetViewSet(uploads.CreatesTestSets):
    serializer_class = TestSetSerializer

    @Operation("list_test_sets", NameQuery)
    def list(self, request: Request) -> Response:
        """List the test sets that you own or were given."""
        return self.reply(self.page(access.visible_test_sets(request.user).select_related("owner")))

    @Operation("get_test_set")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read a test set."""
        return self.reply(self.find(access.visible_test_sets))

    @Operation("change_test_set", json=TestSetChanges)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Rename a test set, or correct its languages. With another target, the scores are computed again."""
        naming.correct(test_set := self.find(access.managed_test_sets), **self.body)
        return self.reply(test_set)

    @Operation("delete_test_set", Confirmation)
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a test set with its campaigns.

        If they hold judgments, the answer is 409 and says how many. Send that number to confirm.
        """
        test_set = self.find(access.managed_test_sets)
        confirm_loss(self.query["judgments"], deletion.count_judgments(test_set, request.user))
        deletion.delete_test_set(test_set, request.user)
        return self.reply()

    @action(detail=True, url_path="references")
    @Operation(query=NameQuery, returns=TranslationSerializer)
    def list_references(self, request: Request, pk: int) -> Response:
        """List its references."""
        return self.reply(self.page(self.find(access.visible_test_sets).references))

    @action(detail=True, url_path="segments", paged_by="number")
    @Operation(query=SegmentQuery, returns=SegmentSerializer)
    def list_segments(self, request: Request, pk: int) -> Response:
        """List or search its segments, with their translations."""
        test_set = self.find(access.visible_test_sets)
        chosen = test_set.translations.all()
        if systems := self.query.get("system"):
            named(systems, test_set.systems, "system")
            chosen = test_set.references | chosen.filter(name__in=systems)
        texts = {text.pk: text for text in chosen}
        found = searching.find_segments(test_set, self.query["segment_id"], self.query["q"], texts.values())
        segments: Any = self.paginate_queryset(found)
        lines = models.Line.objects.filter(translation__in=texts, number__in=[s.number for s in segments])
        rows = lines.order_by("translation").values_list("translation", "number", "text")
        by_name: dict[tuple[int, bool], dict[str, str]] = defaultdict(dict)
        for text_id, number, line in rows:
            by_name[number, texts[text_id].is_reference][texts[text_id].name] = line
        for each in segments:
            each.references, each.systems = by_name[each.number, True], by_name[each.number, False]
        return self.reply(segments)

    @action(detail=True, url_path="sharing", serializer_class=Sharing)
    def get_test_set_sharing(self, request: Request, pk: int) -> Response:
        """See with whom it is shared."""
        return self.reply(sharing(self.find(access.managed_test_sets)))

    @get_test_set_sharing.mapping.put
    @Operation(json=Sharing)
    def share_test_set(self, request: Request, pk: int) -> Response:
        """Share it with exactly these leads."""
        return self.reply(sharing(self.find(access.managed_test_sets), self.body["shared_with"]))

    @action(detail=True, url_path="study")
    @Operation(downloads=["application/zip"])
    def export_study(self, request: Request, pk: int) -> Any:
        """Download the study archive, with the campaigns that you may see."""
        return download(self.find(access.visible_test_sets), request.user)


class SystemViewSet(uploads.AddsSystems):
    @Operation("list_systems", NameQuery, returns=TranslationSerializer)
    def list(self, request: Request, pk: int) -> Response:
        """List its systems."""
        return self.reply(self.page(self.find(access.visible_test_sets).systems))


class TranslationViewSet(ViewSet):
    @Operation("rename_translation", json=Renaming, returns=TranslationSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Rename a system or a reference, by the id in its list. It keeps its scores and judgments."""
        naming.rename_translation(translation := self.find(access.managed_translations), self.body["name"])
        return self.reply(translation)

    @Operation("remove_translation", Confirmation)
    def destroy(self, request: Request, pk: int) -> Response:
        """Remove a system or a reference.

        If judgments go with it, the answer is 409 and says how many. Send that number to confirm.
        """
        changes.remove(self.find(access.managed_translations), self.query["judgments"], request.user)
        return self.reply()
