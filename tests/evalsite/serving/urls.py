"""The site, with a few more addresses that show what the server does."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from evalsite.serving import client


def download(request, megabytes):
    def pieces():
        yield from [bytes(2**20)] * megabytes
        if "fail" in request.GET:
            raise RuntimeError("The campaign was deleted.")

    return StreamingHttpResponse(pieces())


def measure(request):
    return HttpResponse(str(sum(map(len, iter(lambda: request.read(2**20), b"")))))


def wait_at_most(request, milliseconds):
    client.STALL_SECONDS = milliseconds / 1000
    return HttpResponse()


urlpatterns = [
    path("download/<int:megabytes>/", login_not_required(download)),
    path("api/v1/measure/", login_not_required(csrf_exempt(measure))),
    path("wait-at-most/<int:milliseconds>/", login_not_required(wait_at_most)),
    path("", include("evalsite.urls")),
]
