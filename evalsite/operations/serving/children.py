"""Where child processes begin. Django is not set up yet when they import this."""

import gc
import sys
from collections.abc import Callable
from typing import Any

import django
from django.core.wsgi import get_wsgi_application
from django.urls import resolve

from .supervisor import die_with_parent


def load_site() -> Callable[..., Any]:
    die_with_parent()
    # A thread that holds the database's write lock must not wait long for one that computes.
    sys.setswitchinterval(0.0005)
    gc.disable()  # The libraries' objects are no garbage, so searching them would only slow the start.
    site = get_wsgi_application()
    resolve("/")  # Loads every page's code, for which the first request would wait.
    gc.freeze()
    gc.enable()
    from .gateway import Gateway

    return Gateway(site)


def run_worker() -> None:
    django.setup()
    from .worker import work

    work()
