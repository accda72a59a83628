"""Rate limits, counted in the database so that they hold across processes and hosts."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from .models import RateCount


@dataclass(frozen=True)
class Limit:
    """At most `times` for each client, in a window that opens with the client's first try."""

    name: str
    times: int
    window: timedelta

    def allow(self, client: str) -> bool:
        """Count one try, and say whether it is within the limit."""
        now = timezone.now()
        key = self._key(client)
        live = RateCount.objects.filter(key=key, expires__gt=now)
        if live.filter(count__gte=self.times).exists():
            return False  # A flood of refused tries costs no write.
        with transaction.atomic():
            RateCount.objects.filter(key=key, expires__lte=now).delete()
            window = RateCount(key=key, expires=now + self.window)
            RateCount.objects.bulk_create([window], ignore_conflicts=True)
            return live.filter(count__lt=self.times).update(count=F("count") + 1) == 1

    def refund(self, client: str) -> None:
        """Take back a try that turned out to be legitimate."""
        RateCount.objects.filter(key=self._key(client), count__gt=0).update(count=F("count") - 1)

    def _key(self, client: str) -> str:
        return hashlib.sha256(f"{self.name}:{client}".encode()).hexdigest()


def client_address(request: HttpRequest) -> str:
    """The address that the outermost trusted proxy saw; a client can forge any before it."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    hops: list[str] = [*forwarded, request.META.get("REMOTE_ADDR", "")]
    return hops[max(0, len(hops) - 1 - settings.TRUSTED_PROXIES)]


def forget_expired() -> None:
    RateCount.objects.filter(expires__lte=timezone.now()).delete()
