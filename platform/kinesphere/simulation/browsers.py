"""How made-up raters reach the runner: over HTTP, or inside the process."""

from collections.abc import Callable
from http import HTTPStatus
from http.cookiejar import CookieJar
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from django.db import connection

from labs.errors import InputError

# It takes an address, and a body to post. It gives the address where it ended up, and the content.
Fetch = Callable[[str, str | None], tuple[str, bytes]]
_FORM = "application/x-www-form-urlencoded"


def over_http(url: str) -> Fetch:
    """A new browser, for the server at `url`."""
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def fetch(address: str, body: str | None) -> tuple[str, bytes]:
        connection.close()  # so that a large crowd needs no more connections than the server does
        request = Request(url + address, body.encode() if body else None)
        with browser.open(request, timeout=120) as response:
            return response.url.removeprefix(url), response.read()

    return fetch


class Inside:
    """One browser after another, through the site's own middleware and views, with no port."""

    def __init__(self) -> None:
        from django.test import Client

        self._client = Client(headers={"Host": "localhost"})

    def __call__(self) -> Fetch:
        self._client.cookies.clear()
        return self._fetch

    def _fetch(self, address: str, body: str | None) -> tuple[str, bytes]:
        response = self._client.generic("POST" if body else "GET", address, body or "", _FORM)
        if response.status_code == HTTPStatus.FOUND:
            return self._fetch(response["Location"], None)
        if response.status_code != HTTPStatus.OK:
            raise InputError(f"A simulated rater met an error: {response.reason_phrase}.")
        return address, response.getvalue()
