"""Everything that an operator may change comes from the environment: see docs/deploy.md."""

from datetime import timedelta

import django_stubs_ext

from config import environment
from config.formats.limits import MAX_BYTES, MAX_FILES, MEGABYTE

# Lets annotations give Django's generic classes their type arguments.
django_stubs_ext.monkeypatch()

environment.load_file()

DEBUG = environment.debug()
DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DATABASES = {"default": environment.database(DATA_DIR)}
TIME_ZONE = environment.time_zone()
STALL_SECONDS = environment.stall_seconds()
# How long a writer waits for another on PostgreSQL.
LOCK_TIMEOUT = "30s"

_url = environment.public_url()
PUBLIC_URL = _url.geturl() if _url else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _url:
    ALLOWED_HOSTS.append(_url.netloc.removesuffix(f":{_url.port}"))
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# Lineup speaks plain HTTP, so an https address means that a proxy stands in front of it.
BEHIND_PROXY = PUBLIC_URL.startswith("https:")
if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, or preloaded, would bind sites that aren't Lineup's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "talkshow.apps.TalkshowConfig",
    "inventory.apps.InventoryConfig",
    "campus.apps.CampusConfig",
    "config.imports",
    "config.web",
    "config.accounts",
    "config.ops",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]

MIDDLEWARE = [
    "config.ops.middleware.health_check",
    "django.middleware.security.SecurityMiddleware",
    "config.web.compression.CompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    # So that Back shows current data, nothing outlives signing out, and revoking works at once.
    "django.views.decorators.cache.never_cache",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.accounts.tokens.BearerMiddleware",
    "config.ops.capacity.CapacityMiddleware",
    "config.ops.middleware.refuse_unstorable",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "config.ops.middleware.limit_size",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "config.accounts.middleware.SignInRequiredMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "config.web.history.idempotency.idempotency_key",
    "config.ops.middleware.StorageFailureMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
WSGI_APPLICATION = "config.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
USE_I18N = False
FORMAT_MODULE_PATH = "config.web.locale"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
    # For the inventory's rows alone: see docs/performance.md.
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "APP_DIRS": True,
        "OPTIONS": {"trim_blocks": True, "lstrip_blocks": True},
    },
]

# Each worker keeps its own. A template names "none" for what must not be kept.
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "none": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"},
}

FORM_RENDERER = "config.web.forms.FormRenderer"

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True

# Django keeps no upload on disk. The margin is for the form's other fields.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = MAX_BYTES + MEGABYTE // 4
DATA_UPLOAD_MAX_NUMBER_FILES = MAX_FILES
# A full episode in the admin sends fourteen fields for each of 200 guests.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 3000

LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
    {"NAME": "config.accounts.signing_in.LiftLockout"},
]

# By name and address together, so that a stranger can't lock a colleague out from elsewhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_CLIENT_IP_CALLABLE = "config.accounts.signing_in.client_address"
# A failed sign-in is stored with what was sent. `waiting` can hold a guest's weight.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "waiting"]
AXES_SENSITIVE_PARAMETERS += ["password1", "password2", "new_password1", "new_password2"]
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "class": "config.ops.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.server": {"handlers": [], "level": "INFO", "propagate": True},
    },
}
