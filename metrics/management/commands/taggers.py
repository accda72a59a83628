from assessments.errors import InputError
from assessments.formats.languages import base_language
from assessments.management.base import SiteCommand, argument
from metrics.models import Tagger
from metrics.tagging import taggers
from metrics.tagging.catalogue import offers


class Command(SiteCommand):
    help = "List the installed PoS taggers, with the paths that `score --tagger` takes."
    arguments = [
        argument("--available", action="store_true", help="list the publishers' models instead"),
        argument("--remove", metavar="LANGUAGE", help="remove this language's tagger"),
    ]

    def run(self, available: bool, remove: str | None) -> None:
        if remove:
            if not (found := Tagger.objects.filter(language=base_language(remove)).last()):
                raise InputError(f"No tagger is installed for {remove}.")
            taggers.remove(found)
        elif available:
            for offer in sorted(offers(), key=lambda offer: offer.language):
                self.stdout.write(f"{offer.language}\t{offer.name}")
        elif installed := Tagger.objects.order_by("language"):
            self.stdout.write("\n".join(map(taggers.describe, installed)))
        else:
            self.note("No tagger is installed. Get one with: evalsite install_tagger LANGUAGE")
