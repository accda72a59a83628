"""What an admin fills in for each kind of learned metric. A command has no form."""

from typing import Any, ClassVar

from django import forms
from django.utils.html import format_html, format_html_join

from assessments.errors import InvalidFields

from .engines import engine_of
from .engines.comet import CATALOGUE, Published
from .engines.embedding import LABSE
from .engines.llm import Judge

REFERENCES = {
    "needed": "Needs a reference.",
    "optional": "With or without a reference.",
    "unused": "Needs no reference.",
}


def _name(initial: str) -> forms.CharField:
    return forms.CharField(max_length=100, initial=initial, help_text="Heads its column in every table.")


def _setting(name: str) -> Any:
    return Judge.model_fields[name].default


def _label(model: Published) -> str:
    marks = [("gated",)] * model.gated + [("not for commercial use",)] * (not model.commercial)
    return format_html(
        '<span>{}{} <span class="help">{} {}</span></span>',
        model.name,
        format_html_join("", ' <span class="badge warning">{}</span>', marks),
        model.about,
        REFERENCES[model.references],
    )


class EngineForm(forms.Form):
    kind: ClassVar[str]
    title: ClassVar[str]
    next_step = "See size and licence"

    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "name"}

    def add_error(self, field: str | None, error: Any) -> None:
        """An engine has settings that its form lacks."""
        super().add_error(field if field in self.fields else None, error)


class CometForm(EngineForm):
    kind, title = "comet", "Add COMET"

    published = forms.ChoiceField(
        label="Model",
        choices=[*((model.name, _label(model)) for model in CATALOGUE), ("other", "Another, named below")],
        initial=CATALOGUE[0].name,
        widget=forms.RadioSelect({"class": "described"}),
    )
    model = forms.CharField(
        label="Another model",
        max_length=1000,
        required=False,
        help_text="Its name on Hugging Face, or the path of a checkpoint on the server.",
    )
    uses_references = forms.NullBooleanField(
        label="References",
        required=False,
        widget=forms.Select(choices=[("", "As the model expects"), (True, "With"), (False, "Without")]),
    )
    name = _name("comet")

    def clean(self) -> None:
        other = self.cleaned_data.get("published") == "other"
        if other and self.cleaned_data.get("model") == "":
            self.add_error("model", "Name the model, or choose one above.")
        elif not other and self.cleaned_data.get("model"):
            self.add_error("model", "Choose “Another” above to use this one, or leave this empty.")

    def settings(self) -> dict[str, Any]:
        data = self.cleaned_data
        references = {} if data["uses_references"] is None else {"uses_references": data["uses_references"]}
        return {"model": data["model"] or data["published"], **references}


class EmbeddingForm(EngineForm):
    kind, title = "embedding", "Add an embedding model"

    model = forms.CharField(
        max_length=1000,
        initial=LABSE,
        help_text="Of sentence-transformers: its name on Hugging Face, or a folder on the server.",
    )
    name = _name("labse")


class JudgeForm(EngineForm):
    kind, title, next_step = "llm", "Add an LLM judge", "Check the settings"

    name = _name("judge")
    url = forms.CharField(
        label="Endpoint's URL", help_text="Up to /chat/completions, such as http://localhost:8080/v1."
    )
    model = forms.CharField(help_text="As the endpoint names it.")
    key_env = forms.CharField(
        label="Variable that holds the key",
        required=False,
        help_text="Its name, such as OPENAI_API_KEY, and never the key. Set it where the worker runs.",
    )
    concurrency = forms.IntegerField(label="Calls at a time", min_value=1, initial=_setting("concurrency"))
    requests_per_minute = forms.IntegerField(
        label="Calls a minute", min_value=1, required=False, help_text="If the endpoint has such a limit."
    )
    timeout = forms.FloatField(label="Seconds to wait for a call", initial=_setting("timeout"))
    uses_references = forms.BooleanField(label="Show it the references too", required=False)
    prompt = forms.CharField(
        initial=_setting("prompt"),
        widget=forms.Textarea({"rows": 16}),
        help_text="The texts follow in their own message. The reply must be JSON with errors and a score.",
    )

    def clean(self) -> None:
        """A key that was pasted in the wrong place must not come back on the page, whatever else is wrong."""
        try:
            engine_of(self.kind, self.settings())
        except InvalidFields as error:
            for field in error.problems.keys() - self.errors.keys():
                self.add_error(field, error.problems[field])
        for field in self.errors.keys() & {"url", "key_env"}:
            self.fill(field, "")

    def reset_prompt(self) -> None:
        self.fill("prompt", _setting("prompt"))

    def fill(self, field: str, value: str) -> None:
        self.data = dict(self.data.items()) | {field: value}


FORMS = {form.kind: form for form in (CometForm, EmbeddingForm, JudgeForm)}
