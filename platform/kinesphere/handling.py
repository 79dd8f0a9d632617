"""Which handler answers a request."""

from wsgiref.types import WSGIApplication

from django.core.handlers.wsgi import WSGIHandler


def handler() -> WSGIApplication:
    return WSGIHandler()
