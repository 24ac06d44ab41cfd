"""The address at which other people can open this server."""

import re
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import ifaddr

from webapp.settings import Settings, http_url

EVERY_INTERFACE = {"0.0.0.0", "::"}
VIRTUAL_ADAPTER = re.compile(r"docker|br-|veth|vir|vm|vbox|tun|tap|wg|tailscale|bridge", re.I)


@dataclass(frozen=True)
class Reach:
    base_url: str  # with no slash at the end
    local_only: bool  # no other device can open it

    def link(self, path: str) -> str:
        return self.base_url + path


def find_reach(settings: Settings, browsing_at: str) -> Reach:
    if settings.public_url:
        return Reach(settings.public_url.rstrip("/"), local_only=False)
    here = browsing_at.rstrip("/")
    if not is_this_computer(urlsplit(here).hostname or ""):
        return Reach(here, local_only=False)
    host = network_address() if settings.host in EVERY_INTERFACE else settings.host
    if host is None or is_this_computer(host):
        return Reach(here, local_only=True)
    return Reach(http_url(host, settings.port), local_only=False)


def is_this_computer(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or host in EVERY_INTERFACE
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def network_address() -> str | None:
    """This computer's address on the local network, from its list of adapters."""
    candidates = [
        (bool(VIRTUAL_ADAPTER.search(adapter.nice_name)), not address.is_private, address)
        for adapter in ifaddr.get_adapters()
        for address in (ip_address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str))
        if not (address.is_loopback or address.is_link_local)
    ]
    return str(min(candidates, key=lambda each: each[:2])[2]) if candidates else None
