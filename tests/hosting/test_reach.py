"""The links that others get. Nothing here opens a socket."""

from dataclasses import replace

import ifaddr
import pytest

from webapp.views.network import Reach, find_reach

LOCALHOST = "http://localhost:8000/"


def have_adapters(monkeypatch, **addresses):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in addresses.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize(
    ("changes", "browsing_at", "base_url", "local_only"),
    [
        ({}, LOCALHOST, "http://localhost:8000", True),
        ({"host": "::1"}, "http://[::1]:8000/", "http://[::1]:8000", True),
        ({"host": "0.0.0.0"}, LOCALHOST, "http://192.0.2.7:8000", False),
        ({"host": "0.0.0.0"}, "http://0.0.0.0:8000/", "http://192.0.2.7:8000", False),
        ({"host": "0.0.0.0"}, "http://lab.example:8000/", "http://lab.example:8000", False),
        ({"public_url": "https://stats.example/"}, LOCALHOST, "https://stats.example", False),
    ],
)
def test_reach(settings, monkeypatch, changes, browsing_at, base_url, local_only):
    have_adapters(monkeypatch, lo="127.0.0.1", docker0="198.51.100.1", wlan0="192.0.2.7")
    assert find_reach(replace(settings, **changes), browsing_at) == Reach(base_url, local_only)


def test_a_computer_on_no_network_says_so(settings, monkeypatch):
    have_adapters(monkeypatch, lo="127.0.0.1")
    assert find_reach(replace(settings, host="0.0.0.0"), LOCALHOST).local_only
