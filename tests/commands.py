"""Runs `evalsite` commands in processes forked from one that has loaded the libraries already.

Loading them is most of what a short command costs. Each process still reads its own settings.
"""

import multiprocessing
import multiprocessing.connection
import os
import sys
import tempfile
import threading
from contextlib import ExitStack
from subprocess import CompletedProcess

from evalsite.cli import main

LIBRARIES = """
    django.contrib.auth.hashers django.core.management.commands.migrate django.core.wsgi django.db.models
    django.forms django.template.defaulttags django.views.generic celery.app.base kombu sqlalchemy.orm psycopg
    pydantic.main numba pandas scipy.fft scipy.sparse scipy.special matplotlib.figure"""

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, *LIBRARIES.split()])
_reaping = threading.Lock()  # Starting a process reaps the others, and a status can be read only once.


def run_forked(arguments, environment, folder):
    with ExitStack() as stack:
        outputs = [stack.enter_context(tempfile.NamedTemporaryFile("r")) for _ in range(2)]
        paths = [output.name for output in outputs]
        process = _forks.Process(target=_run, args=[arguments, environment, folder, paths])
        with _reaping:
            process.start()
        multiprocessing.connection.wait([process.sentinel])
        with _reaping:
            process.join()
        return CompletedProcess(arguments, process.exitcode, *(output.read() for output in outputs))


def _run(arguments, environment, folder, outputs):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    sys.argv = ["evalsite", *map(str, arguments)]
    main()
