from typing import Any

from assessments.campaigns.undoing import undo_import
from assessments.errors import InputError
from assessments.management.base import CONFIRMATION, SiteCommand, argument
from assessments.management.lookups import campaign_named


class Command(SiteCommand):
    help = "Remove what an import of judgments added. Without an id, lists the campaign's imports."
    arguments = [argument("campaign"), argument("id", type=int, nargs="?"), CONFIRMATION]

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = campaign_named(options["campaign"])
        imports = {record.pk: record for record in campaign.imports.all()}
        if not imports:
            raise InputError(f"'{campaign}' has no import on record.")
        if options["id"] is None:
            for pk, record in imports.items():
                self.stdout.write(f"{pk}  {record.created:%Y-%m-%d %H:%M}  {record} added {record.added:,}")
            return
        if options["id"] not in imports:
            raise InputError(f"The imports of '{campaign}' have the ids {', '.join(map(str, imports))}.")
        undo_import(imports[options["id"]], options["judgments"])
        self.stdout.write(f"Undid the import of {imports[options['id']]}.")
