"""Giving freed memory back to the system, which Python and glibc put off."""

import ctypes
import gc
import platform
import time
from threading import Event

PAUSE = 1  # seconds


def release_when_quiet(served: Event) -> None:
    """Once in each pause between requests, and now and then if there is no pause."""
    has_glibc = platform.libc_ver()[0] == "glibc"
    while served.wait():
        for _ in range(10):
            served.clear()
            time.sleep(PAUSE)
            if not served.is_set():
                break
        gc.collect()  # a rendered template is a reference cycle, and holds its table
        if has_glibc:
            ctypes.CDLL(None).malloc_trim(0)
