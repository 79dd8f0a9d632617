"""Secrets, cookies, passwords, mail, and what every request passes through."""

import os
import secrets
import tempfile
from contextlib import suppress
from urllib.parse import urlsplit

from kinesphere.settings.environment import HOME, PUBLIC_URL, Unusable, env


def _stored_secret() -> str:
    file = HOME / "secret-key"
    if not file.exists():
        # Linking fails where a process that started together with this one was first.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            os.fsync(draft.fileno())
            file.hardlink_to(draft.name)
    return file.read_text().strip()


SECRET_KEY = env.str("KINESPHERE_SECRET_KEY", "") or _stored_secret()
# Django's own measure of a weak key.
if len(SECRET_KEY) < 50 or len(set(SECRET_KEY)) < 5 or SECRET_KEY.startswith("django-insecure-"):
    raise Unusable(
        "KINESPHERE_SECRET_KEY (or the file secret-key) is too weak: it needs 50 random "
        "characters or more, such as `openssl rand -hex 32` prints"
    )
DEBUG = False

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Probes and simulated raters come past the proxy. `protect` redirects what comes through it.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^[ps]/"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SILENCED_SYSTEM_CHECKS = ["security.W021"]  # HSTS preloading; see docs/security.md
SECURE_REFERRER_POLICY = "same-origin"

SENDS_MAIL = bool(env.str("EMAIL_URL", ""))
if SENDS_MAIL:
    if urlsplit(env.str("EMAIL_URL")).scheme not in ("smtp", "smtp+tls", "smtp+ssl"):
        raise Unusable(
            "EMAIL_URL must look like smtp+tls://user:password@host:587, or smtp+ssl://...:465"
        )
    globals().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    env.str("KINESPHERE_MAIL_FROM", "")
    or f"kinesphere@{urlsplit(PUBLIC_URL).hostname or 'localhost'}"
)

AUTH_USER_MODEL = "labs.User"
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
# Cookies ignore ports, so Django's default names would clash with any other local site's.
SESSION_COOKIE_NAME = "kinesphere_session"
CSRF_COOKIE_NAME = "kinesphere_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'none'"],
        "script-src": ["'self'"],
        "style-src": ["'self'"],
        "img-src": ["'self'"],
        "connect-src": ["'self'"],
        "media-src": ["'self'", "blob:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

MIDDLEWARE = [
    "frontend.api.errors.same_errors",  # outermost, since any other may refuse a request
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "frontend.middleware.protect",
    "frontend.middleware.limit_body",
    "frontend.runner.lane.skip_ahead",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "frontend.middleware.RefuseUnstorable",
    "frontend.audit.recording.Audit",
    "frontend.middleware.ExplainErrors",
]
