"""The site, with a few more addresses that show what the server does."""

import threading

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from assessments.errors import InputError
from evalsite.operations.serving import client
from evalsite.reports.urls import SHARED

released = threading.Event()


def download(request, megabytes):
    def pieces():
        yield from [bytes(2**20)] * megabytes
        if "fail" in request.GET:
            raise InputError("The campaign was deleted.")

    return StreamingHttpResponse(pieces())


def measure(request):
    return HttpResponse(str(sum(map(len, iter(lambda: request.read(2**20), b"")))))


def slow_report(request, token):
    return HttpResponse(str(released.wait(20)))


def release(request):
    released.set()
    return HttpResponse()


def wait_at_most(request, milliseconds):
    client.STALL_SECONDS = milliseconds / 1000
    return HttpResponse()


urlpatterns = [
    path("download/<int:megabytes>/", login_not_required(download)),
    path("api/v1/measure/", login_not_required(csrf_exempt(measure))),
    path("wait-at-most/<int:milliseconds>/", login_not_required(wait_at_most)),
    path(f"{SHARED}slow/", login_not_required(slow_report)),
    path("release/", login_not_required(release)),
    path("", include("evalsite.urls")),
]
