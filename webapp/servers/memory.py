"""Giving freed memory back to the system, which Python and glibc put off."""

import ctypes
import gc
import platform
import time
from threading import Event

PAUSE = 1  # seconds
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
LARGE = 4 * 2**20  # bytes, from which numpy asks for huge pages


def map_large_arrays() -> None:
    """glibc would keep arrays of up to 32 MB in threads' heaps, where freed ones leave holes."""
    if GLIBC:
        GLIBC.mallopt(M_MMAP_THRESHOLD, LARGE)
        GLIBC.mallopt(M_TRIM_THRESHOLD, 2 * LARGE)


def release_when_quiet(served: Event) -> None:
    """Once in each pause between requests, and now and then if there is no pause."""
    while served.wait():
        for _ in range(10):
            served.clear()
            time.sleep(PAUSE)
            if not served.is_set():
                break
        gc.collect()  # a rendered template is a reference cycle, and holds its table
        if GLIBC:
            GLIBC.malloc_trim(0)
