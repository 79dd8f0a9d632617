"""Settings, all from the environment. See docs/administration.md."""

import django_stubs_ext

from kinesphere.settings.api import *
from kinesphere.settings.environment import *
from kinesphere.settings.logs import *
from kinesphere.settings.security import *
from kinesphere.settings.services import *
from kinesphere.settings.storage import *

django_stubs_ext.monkeypatch()  # lets Django's classes take type arguments
PROLIFIC_KEYS_URL = "https://api.prolific.com/.well-known/study/jwks.json"
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "frontend",
    "django.forms",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "labs",
    "corpus",
    "studies",
    "analysis",
]
ROOT_URLCONF = "kinesphere.urls"
FORM_RENDERER = "frontend.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "frontend.templating",
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
            ],
        },
    }
]

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
