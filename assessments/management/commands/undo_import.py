from assessments.campaigns.undoing import undo_import
from assessments.errors import InputError
from assessments.management.base import CONFIRMATION, SiteCommand, argument, campaign_named


class Command(SiteCommand):
    help = "Remove what an import of judgments added. Without an id, lists the campaign's imports."
    arguments = [argument("campaign"), argument("id", type=int, nargs="?"), CONFIRMATION]

    def run(self, campaign: str, id: int | None, judgments: int) -> str:
        found = campaign_named(campaign)
        imports = {record.pk: record for record in found.imports.all()}
        if not imports:
            raise InputError(f"'{found}' has no import on record.")
        if id is None:
            return "\n".join(
                f"{pk}  {one.created:%Y-%m-%d %H:%M}  {one} added {one.added:,}"
                for pk, one in imports.items()
            )
        if id not in imports:
            raise InputError(f"The imports of '{found}' have the ids {', '.join(map(str, imports))}.")
        undo_import(imports[id], judgments)
        return f"Undid the import of {imports[id]}."
