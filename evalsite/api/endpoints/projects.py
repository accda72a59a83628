"""Several test sets seen as one. Files with several language pairs make one too: see Uploads."""

from typing import Any

from django.db import transaction
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from assessments import access
from assessments.errors import InvalidFields
from assessments.models.campaigns import with_progress
from assessments.texts import naming
from assessments.views.evaluators import download_csv
from evalsite.projects import campaigns, members, models
from evalsite.projects.access import managed_projects, visible_projects
from evalsite.projects.matching import names_in
from evalsite.projects.views import find_member

from ..bodies import Input, NameQuery, id_field
from ..viewsets import Operation, ViewSet
from .campaigns import CampaignSerializer, NewCampaign, People
from .test_sets import Renaming, Sharing, TestSetSerializer, sharing


class ProjectSerializer(serializers.ModelSerializer):
    owner = serializers.CharField(allow_null=True)

    class Meta:
        model = models.Project
        fields = ["id", "name", "owner", "created"]


class MemberSerializer(serializers.Serializer):
    test_set = TestSetSerializer()
    campaigns = CampaignSerializer(many=True)
    people = serializers.IntegerField(
        source="people.pk", allow_null=True, help_text="The campaign that gives the people's result."
    )
    names = serializers.DictField(
        child=serializers.CharField(), help_text="The project's, by each system's own. Others are left out."
    )


class ProjectDetailSerializer(ProjectSerializer):
    test_sets = MemberSerializer(many=True, help_text="Those that you may see.")

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "test_sets"]


class TestSetIds(Input):
    test_sets = serializers.ListField(child=id_field(), max_length=1000)


class NewProject(TestSetIds):
    name = serializers.CharField(max_length=200)


class MemberChanges(Input):
    people = id_field(required=False, allow_null=True, help_text="Null for the campaign with most judgments.")
    names = serializers.DictField(
        child=serializers.CharField(max_length=200, allow_blank=True, allow_null=True),
        required=False,
        help_text="By a system's own name, the project's. \"\" leaves it out, and null undoes a correction.",
    )


class Staff(Input):
    test_set = id_field()
    evaluators = People(required=False)


class NewCampaigns(NewCampaign):
    test_set = None  # type: ignore[assignment]
    test_sets = Staff(many=True, required=False, help_text="By default all, each with `evaluators`.")

    class Meta(NewCampaign.Meta):
        fields = [name for name in NewCampaign.Meta.fields if name != "test_set"] + ["test_sets"]


class ProjectCalls(ViewSet):
    serializer_class = ProjectDetailSerializer

    def describe(self, project: Any) -> Response:
        project.test_sets = members.members_of(project, self.request.user)
        names = names_in(members.members_of(project))
        for member in project.test_sets:
            member.names = names.get(member.pk, {})
        return self.reply(project)

    def test_sets(self) -> list[Any]:
        return [self.find(access.visible_test_sets, pk) for pk in self.body["test_sets"]]


class ProjectViewSet(ProjectCalls):
    @Operation("list_projects", NameQuery, returns=ProjectSerializer)
    def list(self, request: Request) -> Response:
        """List the projects that you own or were given."""
        return self.reply(self.page(visible_projects(request.user).select_related("owner")))

    @Operation("create_project", json=NewProject, status=201)
    def create(self, request: Request) -> Response:
        """Create a project of test sets that are there."""
        return self.describe(members.create_project(self.body["name"], self.test_sets(), request.user))

    @Operation("get_project")
    def retrieve(self, request: Request, pk: int) -> Response:
        """Read its test sets, their campaigns' progress, and how their systems are matched."""
        return self.describe(self.find(visible_projects))

    @Operation("rename_project", json=Renaming)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Rename a project."""
        naming.rename(project := self.find(managed_projects), self.body["name"], request.user)
        return self.describe(project)

    @Operation("delete_project")
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a project. Its test sets and campaigns stay."""
        self.find(managed_projects).delete()
        return self.reply()

    @action(["post"], detail=True, url_path="campaigns")
    @Operation(json=NewCampaigns, returns=CampaignSerializer, many=True, status=201)
    def create_project_campaigns(self, request: Request, pk: int) -> Response:
        """Start the same campaign on each test set, or on none. Systems go by the project's names."""
        project, values = self.find(managed_projects), self.body
        usual, given = values.pop("evaluators", 2), values.pop("test_sets", None)
        people = {member: usual for member in members.members_of(project) if member.test_set.has_texts}
        if given is not None:
            people = {find_member(project, one["test_set"]): one.get("evaluators", usual) for one in given}
            if len(people) < len(given):
                raise InvalidFields({"test_sets": "The same test set stands twice."})
        values["reuse"] = [self.find(access.visible_campaigns, pk) for pk in values.get("reuse", [])]
        started = [campaign.pk for campaign in campaigns.start(project, people, **values)]
        return self.reply(with_progress(access.existing_campaigns().filter(pk__in=started)).order_by("pk"))

    @action(detail=True, url_path="links")
    @Operation(downloads=["text/csv"])
    def export_project_links(self, request: Request, pk: int) -> Any:
        """Download the evaluators' links of its campaigns that are not closed."""
        shown = members.members_of(self.find(visible_projects), request.user)
        return download_csv("links.csv", campaigns.links_csv(shown))

    @action(detail=True, url_path="sharing", serializer_class=Sharing)
    def get_project_sharing(self, request: Request, pk: int) -> Response:
        """See with whom it is shared."""
        return self.reply(sharing(self.find(managed_projects)))

    @get_project_sharing.mapping.put
    @Operation(json=Sharing)
    def share_project(self, request: Request, pk: int) -> Response:
        """Share it with exactly these leads. They get its owner's own test sets and campaigns in it."""
        return self.reply(sharing(self.find(managed_projects), self.body["shared_with"]))


class MemberViewSet(ProjectCalls):
    lookup_url_kwarg = "test_set_id"

    @Operation("add_project_test_sets", json=TestSetIds)
    def create(self, request: Request, pk: int) -> Response:
        """Add test sets to a project."""
        members.add_test_sets(project := self.find(managed_projects), self.test_sets())
        return self.describe(project)

    @Operation("change_project_test_set", json=MemberChanges)
    def partial_update(self, request: Request, pk: int, test_set_id: int) -> Response:
        """Choose the campaign for the people's result, or correct how systems are matched."""
        member = find_member(project := self.find(managed_projects), test_set_id)
        with transaction.atomic():
            if "people" in self.body:
                chosen = self.body["people"]
                campaign = None if chosen is None else self.find(access.visible_campaigns, chosen)
                members.choose_campaign(member, campaign)
            members.correct_names(member, self.body.get("names", {}))
        return self.describe(project)

    @Operation("remove_project_test_set")
    def destroy(self, request: Request, pk: int, test_set_id: int) -> Response:
        """Take a test set out of a project. It is not deleted."""
        find_member(self.find(managed_projects), test_set_id).delete()
        return self.reply()
