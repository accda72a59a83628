"""The `evalsite` command, which `manage.py` runs too."""

import atexit
import gc
import os
import sys

from assessments.errors import InputError
from evalsite import __version__

USAGE = """\
usage: evalsite COMMAND [options]

The site     serve, worker, create_account, reset_password, lead_uploads, backup, restore
Test sets    import_test_set, add_system, glossary, segments, export_study, import_study
Campaigns    create_campaign, links, import_judgments, export_judgments, report
Projects     create_project, project
Correcting   rename_test_set, rename_campaign, rename_system, set_languages, delete_evaluator,
             replace_system, remove_system, undo_import, set_weights
Metrics      score, import_scores, add_combination, add_metric, run_metric, metrics, remove_metric
Taggers      taggers, install_tagger, train_tagger

`evalsite COMMAND --help` lists the options of one."""
DO_NOT_MIGRATE = {"backup", "help", "check", "makemigrations", "makemessages", "compilemessages", "migrate"}


def main() -> None:
    # Each branch has its own imports, so that `evalsite score` starts without Django.
    try:
        match sys.argv[1:]:
            case [] | ["help" | "--help" | "-h"]:
                print(USAGE)
            case ["version" | "--version"]:
                print("evalsite", __version__)
            case ["score", *arguments]:
                from metrics.scoring.command import main as score

                sys.exit(score(arguments))
            case [command, *_]:
                run_django(command)
    except InputError as error:
        sys.exit(f"Error: {error} {error.command_hint}".rstrip())
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # As with `evalsite links ... | head`.
        os._exit(141)


def run_django(command: str) -> None:
    # Searching the libraries' objects for garbage, as they load and at exit, is a third of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    import django
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    from evalsite.environment import require_database
    from evalsite.operations.database import migrate

    os.environ["DJANGO_SETTINGS_MODULE"] = "evalsite.settings"  # Even where another project has set it.
    # On busy cores these threads spin, which makes reports slower and takes time from judging.
    for threads in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    if command == "backup" and not {"-h", "--help"} & {*sys.argv}:
        require_database()
    django.setup()
    try:
        if command not in DO_NOT_MIGRATE and "--help" not in sys.argv:
            migrate()
        execute_from_command_line(["evalsite", *sys.argv[1:]])
    except OperationalError as error:
        raise InputError(f"Cannot use the database: {error}") from error
