"""Django's handler, telling the request timer which route answered."""

from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpRequest, HttpResponseBase


class Handler(WSGIHandler):
    def get_response(self, request: HttpRequest) -> HttpResponseBase:
        response = super().get_response(request)
        if request.resolver_match:
            request.META["kinesphere.route"] = request.resolver_match.route
        return response
