import signal

from assessments.errors import InputError
from assessments.formats.files import load
from assessments.management.base import SiteCommand, argument
from metrics.tagging import taggers
from metrics.tagging.files import parse_model
from metrics.tagging.training import EPOCHS, train_udpipe


class Command(SiteCommand):
    help = "Train a UDPipe tagger from CoNLL-U treebanks, and install it for the language."
    arguments = [
        argument("language", help="a code such as eu"),
        argument("treebanks", nargs="+", metavar="TREEBANK"),
        argument("--epochs", type=int, default=EPOCHS, help=f"the tokenizer's passes ({EPOCHS})"),
    ]

    def run(self, language: str, treebanks: list[str], epochs: int) -> str:
        taggers.check_language(language)
        if epochs < 1:
            raise InputError("--epochs must be at least 1.")
        files = [load(path) for path in treebanks]
        # Python's own handler would not get a turn until UDPipe had finished.
        handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            model = parse_model(files[0].stem, train_udpipe(files, epochs))
        finally:
            signal.signal(signal.SIGINT, handler)
        return taggers.describe(taggers.install(model, language))
