"""Finds Chromium. Run as a program, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ["chromium", "chromium-browser", "google-chrome"]


def system_chromium() -> str | None:
    """None leaves Playwright to use its own."""
    found = filter(None, map(shutil.which, NAMES))
    return os.environ.get("SLOPEWISE_CHROMIUM") or next(found, None)


def is_installed() -> bool:
    if system_chromium():
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def install() -> bool:
    def succeeds(*command: str) -> bool:
        return subprocess.run(command, check=False).returncode == 0

    # The system's package brings the libraries that it needs, but only root may install it.
    if shutil.which("apt-get") and os.geteuid() == 0:
        succeeds("apt-get", "update", "-qq")
        if succeeds("apt-get", "install", "-qq", "--no-install-recommends", "chromium"):
            return True
    return succeeds(sys.executable, "-m", "playwright", "install", "chromium")


if __name__ == "__main__" and not (is_installed() or install()):
    sys.exit("Could not install Chromium. Install it yourself, or set SLOPEWISE_CHROMIUM to it.")
