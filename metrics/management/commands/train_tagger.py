import signal
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from assessments.errors import InputError
from assessments.formats.files import load
from metrics.tagging import taggers
from metrics.tagging.files import parse_model
from metrics.tagging.training import EPOCHS, train_udpipe


class Command(BaseCommand):
    help = "Train a UDPipe tagger from CoNLL-U treebanks, and install it for the language."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("language", help="a code such as eu")
        parser.add_argument("treebanks", nargs="+", metavar="TREEBANK")
        parser.add_argument("--epochs", type=int, default=EPOCHS, help=f"the tokenizer's passes ({EPOCHS})")

    def handle(self, language: str, treebanks: list[str], epochs: int, **_: Any) -> None:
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
        self.stdout.write(taggers.describe(taggers.install(model, language)))
