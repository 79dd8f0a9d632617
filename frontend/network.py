"""Where a request comes from."""

from ipaddress import IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest


def network_of(request: HttpRequest) -> str:
    """Only the proxy reaches the server, so the last forwarded address is the proxy's word."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.PUBLIC_URL else ""
    written = forwarded.rsplit(",", 1)[-1].strip() or str(request.META["REMOTE_ADDR"])
    try:
        address = ip_address(written)
    except ValueError:
        return written
    if isinstance(address, IPv6Address):
        # One household has a whole /64 to choose from.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
