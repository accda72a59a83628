from assessments.formats.limits import MB
from assessments.management.base import SiteCommand, argument
from metrics.tagging import catalogue, taggers
from metrics.tagging.files import ModelFile, read_model


class Command(SiteCommand):
    help = "Install the publisher's PoS tagger for a language, or one that is on disk."
    arguments = [
        argument("language", help="a code such as de, eus or pt-BR"),
        argument("path", nargs="?", help="a .udpipe file, or a spaCy folder, wheel or package name"),
        argument("--model", default="", help="spacy, udpipe, or a published model's name"),
        argument("--yes", action="store_true", help="download without asking"),
    ]

    def run(self, language: str, path: str | None, model: str, yes: bool) -> str:
        taggers.check_language(language)
        tagger = taggers.install(read_model(path) if path else self.download(language, model, yes), language)
        return taggers.describe(tagger)

    def download(self, language: str, model: str, yes: bool) -> ModelFile:
        offer = catalogue.look_up(catalogue.find_offer(language, model))
        size = f"{offer.size / MB:.1f} MB" if offer.size else "size unknown"
        self.note(f"{offer.name}: {size}, licence {offer.licence}\nFrom {offer.url}")
        if not yes:
            self.confirm("Download and install it?", "Nothing was installed.")
        return catalogue.download(offer, lambda share: self.note(f"{share:.0%}", ending="\r"))
