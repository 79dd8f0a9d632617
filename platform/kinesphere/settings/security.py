"""Secrets, cookies, passwords, and what every request passes through."""

import secrets
import tempfile
from contextlib import suppress
from urllib.parse import urlsplit

from kinesphere.settings.environment import HOME, PUBLIC_URL, env


def _stored_secret() -> str:
    file = HOME / "secret-key"
    if not file.exists():
        # Linking fails where a process that started together with this one was first.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(50), file=draft, flush=True)
            file.hardlink_to(draft.name)
    return file.read_text().strip()


SECRET_KEY = env.str("KINESPHERE_SECRET_KEY", "") or _stored_secret()
DEBUG = False

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")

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
        "default-src": ["'self'"],
        "media-src": ["'self'", "blob:"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "frontend.middleware.limit_body",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "frontend.middleware.ExplainInputErrors",
]
