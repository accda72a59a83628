from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import resolve

from assessments.formats.limits import MB, UPLOAD_BYTES

STRANGER_BYTES = 1 * MB
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        return response

    return middleware


def limit_body_size(get_response: Handler) -> Handler:
    """Refuse by the announced size, before the CSRF check spools a form to disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        announced = request.META.get("CONTENT_LENGTH", "")
        size = int(announced) if announced.isdecimal() else 0
        if size <= STRANGER_BYTES:
            return get_response(request)
        # The API's calls check the token before they read the body. Its pages have the CSRF check.
        is_api = request.path.startswith("/api/v1/") and hasattr(
            resolve(request.path_info).func, "csrf_exempt"
        )
        if not (is_api or request.user.is_authenticated):
            return redirect_to_login(request.get_full_path())
        if size <= UPLOAD_BYTES:
            return get_response(request)
        message = f"The upload is larger than the limit of {UPLOAD_BYTES // MB:,} MB."
        if is_api:
            return JsonResponse(
                {"error": {"code": "too_large", "message": message, "fields": {}}}, status=413
            )
        return HttpResponse(message, status=413, content_type="text/plain")

    return middleware


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "This form has expired, or your browser blocks cookies. Go back, reload the page and try again."
    return render(request, "403.html", {"exception": advice}, status=403)
