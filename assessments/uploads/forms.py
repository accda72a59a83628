"""The forms of the upload pages."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.forms import BoundField
from django.http import HttpRequest

from assessments.formats import limits
from assessments.formats.columns import Role
from assessments.formats.test_sets.preview import Part, TablePart
from assessments.formats.test_sets.reading import Choices
from assessments.models import Campaign, Upload

ENCODINGS = (
    "UTF-8 UTF-16 UTF-16-LE UTF-16-BE UTF-32 Windows-1250 Windows-1251 Windows-1252 Windows-1253 "
    "Windows-1254 Windows-1255 Windows-1256 Windows-1257 Windows-1258 ISO-8859-1 ISO-8859-2 ISO-8859-15 "
    "MacRoman KOI8-R Shift_JIS EUC-JP GB18030 Big5 CP949 TIS-620"
)
ENCODING_NAMES = ENCODINGS.split()
ROLES = {
    Role.SOURCE: "Source",
    Role.REFERENCE: "Reference",
    Role.SYSTEM: "System",
    Role.TAGS: "PoS tags",
    Role.DOCUMENT: "Documents",
    Role.DOMAIN: "Domains",
    Role.ID: "Segment ids",
    Role.SYSTEM_NAME: "System names",
    Role.GLOSSARY: "Glossary",
    Role.IGNORE: "Leave out",
}
FILES_ONLY = (Role.GLOSSARY,)
COLUMNS_ONLY = (Role.ID, Role.SYSTEM_NAME)


def dropped_files(request: HttpRequest) -> list[tuple[str, UploadedFile]]:
    """Each file with its path. Django cuts folders off file names, so the page sends them apart."""
    files = request.FILES.getlist("files")
    limits.check_upload(sum(file.size or 0 for file in files))
    names = [file.name or "file" for file in files]
    paths = request.POST.getlist("paths")
    if len(paths) == len(files):
        names = [f"{path.rpartition('/')[0]}/{name}" for path, name in zip(paths, names, strict=True)]
    tidy = ("".join(filter(str.isprintable, name[-500:])).lstrip("./") or "file" for name in names)
    return list(zip(tidy, files, strict=True))


class PreviewForm(forms.Form):
    """The corrections to a preview. Only what the user changes is kept, so other guesses can follow it."""

    name = forms.CharField(max_length=200, required=False)
    languages = forms.CharField(
        max_length=limits.LANGUAGES_CHARACTERS,
        required=False,
        help_text="Source and target, such as en-de or en-zh-Hans. Several, with commas, make a project.",
    )
    normalize = forms.BooleanField(label="Normalise the accents (recommended)", required=False)
    texts_only = forms.BooleanField(
        label="Import only the texts", help_text="Otherwise the ratings become a campaign.", required=False
    )
    judgments = forms.IntegerField(required=False)  # how many the page said that a replacement deletes

    def __init__(self, upload: Upload, data: Any = None) -> None:
        self.upload, self.choices = upload, Choices(**upload.choices)
        shown = upload.preview or {}
        self.parts: list[Part] = shown.get("parts", [])
        self.tables: list[TablePart] = shown.get("tables", [])
        languages = self.choices.languages or shown.get("languages", "")
        ticked = {"normalize": self.choices.normalize, "texts_only": self.choices.texts_only}
        super().__init__(data, initial={"name": upload.name, "languages": languages, **ticked})
        if upload.kind == Upload.Kind.SYSTEMS:
            del self.fields["languages"]
            series = self.fields["name"]
            series.label = "Series (optional)"
            series.help_text = "Give versions of one system the same series, to chart their scores."
        else:  # needed to import, though not to update the preview
            for field in ("name", "languages"):
                self.fields[field].widget.attrs["required"] = True
        if not shown.get("mixed_accents"):
            del self.fields["normalize"]
        if not shown.get("ratings"):
            del self.fields["texts_only"]
        for table in self.tables:
            self.fields[f"header:{table['file']}"] = forms.IntegerField(
                label="Header row",
                help_text="0 if there is none.",
                initial=table["header_row"],
                min_value=0,
                max_value=limits.ROWS,
                required=False,
            )
            if table["sheets"]:
                self.fields[f"sheets:{table['file']}"] = forms.MultipleChoiceField(
                    label="Sheets",
                    help_text="Those that you tick are joined, one under the other.",
                    choices=[(name, name) for name in table["sheets"]],
                    initial=table["read"],
                    widget=forms.CheckboxSelectMultiple,
                    required=False,
                )

    def table_fields(self) -> list[tuple[str, list[BoundField]]]:
        names = {
            table["file"]: (f"sheets:{table['file']}", f"header:{table['file']}") for table in self.tables
        }
        return [(file, [self[name] for name in own if name in self.fields]) for file, own in names.items()]

    def rows(self) -> list[dict[str, Any]]:
        """Plain inputs, not fields: an archive can have thousands."""
        rows = []
        for index, part in enumerate(self.parts):
            first = index == 0 or self.parts[index - 1]["file"] != part["file"]
            roles = {
                role: label
                for role, label in ROLES.items()
                if role not in (FILES_ONLY if part["label"] else COLUMNS_ONLY)
            }
            # The detected one may be spelled in another case, or not be in the list.
            encodings = {name.upper(): name for name in (*ENCODING_NAMES, part["encoding"])}
            rows.append(
                {**part, "roles": roles.items(), "encodings": encodings if first and part["encoding"] else {}}
            )
        return rows

    def save(self) -> None:
        choices = self.choices
        for part in self.parts:
            self._note(choices.roles, part["key"], f"role:{part['key']}", part["role"])
            self._note(choices.names, part["key"], f"name:{part['key']}", part["name"])
            self._note(choices.encodings, part["file"], f"encoding:{part['file']}", part["encoding"])
        for file in (table["file"] for table in self.tables):
            self._choose(choices.sheets, file, f"sheets:{file}")
            self._choose(choices.header_rows, file, f"header:{file}")
        if "languages" in self.changed_data:
            choices.languages = self.cleaned_data["languages"]
        choices.normalize = self.cleaned_data.get("normalize", choices.normalize)
        choices.texts_only = self.cleaned_data.get("texts_only", choices.texts_only)
        choices.judgments = self.cleaned_data["judgments"] or 0
        self.upload.name, self.upload.choices = self.cleaned_data["name"], vars(choices)

    def _choose(self, chosen: dict[str, Any], file: str, field: str) -> None:
        """Emptying the field goes back to the guess."""
        if field in self.changed_data:
            chosen.pop(file, None)
            if self.cleaned_data[field] not in (None, []):
                chosen[file] = self.cleaned_data[field]

    def _note(self, corrections: dict[str, str], key: str, field: str, shown: str) -> None:
        value = self.data.get(field, shown).replace("\0", "").strip()
        if value and value != shown.strip():
            corrections[key] = value[:1000]


class JudgmentsForm(forms.Form):
    file = forms.FileField(help_text="CSV, TSV, XLSX or JSON Lines; it may be zipped or gzipped.")
    campaign = forms.ModelChoiceField(Campaign.objects.none())
    name = forms.CharField(label="Name of the new campaign", max_length=200, required=False)
    languages = forms.CharField(
        max_length=limits.PAIR_CHARACTERS,
        required=False,
        help_text="Such as tr-en. Needed if the file has several pairs.",
    )
    encoding = forms.ChoiceField(
        choices=[("", "Detect it"), *((name, name) for name in ENCODING_NAMES)],
        required=False,
    )

    def __init__(
        self, campaigns: QuerySet[Campaign] | None, may_create: bool, *args: Any, **kwargs: Any
    ) -> None:
        """`campaigns` is None for judgments that come without a test set."""
        super().__init__(*args, **kwargs)
        self.fields["campaign"] = forms.ModelChoiceField(
            campaigns,
            label="Import into",
            required=not may_create,
            empty_label="A new campaign" if may_create else None,
        )
        if campaigns is not None:
            del self.fields["languages"]
        if not campaigns:
            del self.fields["campaign"]
            self.fields["name"].required = True

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data.get("campaign") or self.cleaned_data["name"]):
            self.add_error("name", "Name the new campaign, or choose one to import into.")
