"""Finding a release for a visitor, and sending its files."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase

from analysis.models import Release
from analysis.releases import citing
from analysis.sharing.log import log_download
from analysis.sharing.rule import SAMPLES, is_description
from frontend.delivery import send
from frontend.templating import public_url
from labs import files
from labs.models import User

# The sandbox gives a stored page an origin of its own, and no script.
_INERT = "sandbox allow-downloads; default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def visitor_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def file_named(release: Release, name: str) -> dict[str, Any]:
    for file in release.files:
        if file["name"] == name:
            return dict(file)
    raise Http404


def files_url(request: HttpRequest, release: Release) -> str:
    """A file's address is this, then its name."""
    return public_url(request, "api:release-file", release.pk, "-").removesuffix("-")


def citations(request: HttpRequest, release: Release) -> dict[str, str]:
    """As `citation` and `bibtex`, with this server's address for the release."""
    if "authors" not in release.about:
        return {"citation": "", "bibtex": ""}
    page = public_url(request, "release", release.pk)
    return {"citation": citing.citation(release, page), "bibtex": citing.bibtex(release, page)}


def read_text(release: Release, name: str) -> str:
    try:
        return files.path(f"{release.folder}/{name}").read_text("utf-8")
    except FileNotFoundError:  # withdrawn a moment ago
        raise Http404 from None


def send_file(
    request: HttpRequest, release: Release, name: str, inline: bool = False
) -> HttpResponseBase:
    """Once `may_read` has said yes. Its ETag is its checksum, which a restored backup keeps."""
    version = file_named(release, name)["sha256"], int(release.published_at.timestamp())
    save_as = "" if inline else name.rpartition("/")[2]
    response = send(request, f"{release.folder}/{name}", save_as, version)
    response["Content-Security-Policy"] = _INERT
    if inline and name.endswith(".html"):
        response["Content-Type"] = "text/html; charset=utf-8"
    sent = request.method == "GET" and response.status_code in (200, 206)
    if sent and not is_description(name) and not (inline and name.startswith(SAMPLES)):
        log_download(release, visitor_of(request), name, whole=response.status_code == 200)
    return response
