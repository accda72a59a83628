"""All settings. Operators change them through EVALSITE_* environment variables only."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.http.request import split_domain_port

from evalsite import environment

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = environment.data_folder()

DEBUG = False
SECRET_KEY = environment.secret_key(DATA_DIR)
ADDRESS_FILE = DATA_DIR / "address"
SITE_URL = environment.site_url(ADDRESS_FILE)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", split_domain_port(urlsplit(SITE_URL).netloc)[0]]
ALLOWED_HOSTS += os.environ.get("EVALSITE_ALLOWED_HOSTS", "").replace(",", " ").split()
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "evalsite.security.csrf_failure"
# Paths hold secret tokens. "no-referrer" would also blank the Origin header, which CSRF checks need.
SECURE_REFERRER_POLICY = "strict-origin"

HTTPS = SITE_URL.startswith("https://")
TRUSTED_PROXIES = int(environment.setting("EVALSITE_PROXIES", r"\d", "1") or HTTPS)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular_sidecar",
    "assessments",
    "evalsite",
    "evalsite.api",
    "metrics",
    "evalsite.reports",
    "evalsite.projects",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "evalsite.security.content_security_policy",
    "evalsite.assets.StaticFiles",
    "django.middleware.common.CommonMiddleware",
    "assessments.judging.api.shortcut",
    "evalsite.submissions.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "evalsite.security.limit_body_size",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000
ROOT_URLCONF = "evalsite.urls"
WSGI_APPLICATION = "evalsite.wsgi.application"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

DATABASE: Any
if database_url := environment.database_url():
    DATABASE = dj_database_url.parse(database_url, conn_max_age=None, conn_health_checks=True)
    DATABASE["ENGINE"] = "evalsite.operations.postgresql"
    DATABASE["OPTIONS"] = {"connect_timeout": 5, **DATABASE.get("OPTIONS", {})}
else:
    DATABASE = {
        "ENGINE": "evalsite.operations.sqlite",
        "NAME": DATA_DIR / environment.SQLITE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            # Without fullfsync, macOS leaves commits and checkpoints in the drive's cache.
            "init_command": "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            " PRAGMA wal_autocheckpoint=4000",
        },
    }
DATABASES = {"default": DATABASE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = environment.setting("EVALSITE_REDIS_URL", r"rediss?://.+", "redis://host:6379/0")
WAKE_WORKER: str | None = "evalsite.celery.wake_worker"
# The names are stored, so changing one takes a migration. Modules load when their job first runs.
JOBS = {
    "plan": "assessments.campaigns.plans.plan",
    "deal": "assessments.campaigns.shares.deal",
    "process": "assessments.uploads.processing.process",
    "purge_test_set": "assessments.texts.deletion.purge_test_set",
    "purge_campaign": "assessments.texts.deletion.purge_campaign",
    "purge_abandoned_systems": "assessments.texts.deletion.purge_abandoned_systems",
    "score_test_set": "metrics.runs.computing.score_test_set",
    "install_published": "metrics.tagging.taggers.install_published",
    "install_metric": "metrics.learned.adding.install_metric",
    "run_metric": "metrics.learned.asking.run_metric",
    "refresh_report": "evalsite.reports.store.refresh_report",
    "refresh_project_report": "evalsite.projects.report.store.refresh_project_report",
    "import_study": "evalsite.archive.importing.import_upload",
}
# These are slow or paid, so they have a queue of their own.
LEARNED_JOBS = {"install_metric", "run_metric"}
# What workers do every few seconds.
CHORES = [
    "assessments.campaigns.seats.release_abandoned",
    "assessments.protocols.pairwise.adaptive.recount_standings",
    "assessments.texts.deletion.clear_abandoned",
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["evalsite.api.authentication.PersonalToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "evalsite.api.errors.respond",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "evalsite",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("es", "Español")]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "evalsite.operations.logs.RedactingFormatter"}},
    "filters": {"refusals": {"()": "evalsite.operations.logs.BriefRefusals"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "redacting", "filters": ["refusals"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"evalsite": {"level": "INFO"}, "django": {"level": "WARNING"}},
}
