"""/healthz: whether the site can serve, and what an operator should look at."""

import logging
import shutil
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.db.models import Count
from django.db.models.functions import Now
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from assessments.models import Job
from evalsite.models import Heartbeat

DEAD_AFTER = timedelta(seconds=15)
LOW_DISK_BYTES = 100 * 2**20

logger = logging.getLogger(__name__)


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """200 while evaluators can judge. With `?strict`, 200 only when nothing at all is wrong."""
    try:
        workers = Heartbeat.objects.filter(seen__gt=Now() - DEAD_AFTER).count()
        counts = dict(Job.objects.values_list("state").annotate(Count("pk")))
    except (DatabaseError, InterfaceError) as error:
        logger.error("The database does not answer: %s", error)
        problems = {"database": "The database does not answer. The log has the reason."}
        return JsonResponse({"status": "down", "problems": problems}, status=503)
    problems = _problems(workers)
    for problem in problems.values():
        logger.warning(problem)
    health = {
        "status": "degraded" if problems else "ok",
        "problems": problems,
        "workers": workers,
        "jobs": {state: counts.get(state, 0) for state in ("waiting", "running", "failed")},
    }
    return JsonResponse(health, status=503 if problems and "strict" in request.GET else 200)


def _problems(workers: int) -> dict[str, str]:
    problems = {}
    if not workers:
        problems["worker"] = "No worker is running, so imports, scores and reports wait."
    if settings.REDIS_URL and not _redis_answers(settings.REDIS_URL):
        problems["broker"] = "Redis does not answer, so jobs start late and one at a time."
    if shutil.disk_usage(settings.DATA_DIR).free < LOW_DISK_BYTES:
        problems["disk"] = "The disk of the data folder has under 100 MB free."
    return problems


def _redis_answers(url: str) -> bool:
    import redis  # Slow to import, and most commands never need it.

    try:
        with redis.from_url(url, socket_timeout=1, socket_connect_timeout=1) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
