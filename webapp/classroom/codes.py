"""The short codes that students type, and the brake on guessing them."""

import re
import secrets

from webapp.messages import RequestError
from webapp.settings import Limits
from webapp.store import Store
from webapp.store.rooms import Room

ALPHABET = "BCDFGHJKMNPQRSTVWXZ"  # spells no words, and nothing in it looks like a digit
LENGTH = 6
WRONG_PER_BROWSER = 10  # in a minute


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def find_by_code(store: Store, limits: Limits, typed: str, browser: str, address: str) -> Room:
    """The open room with this code, however it was spaced or capitalised.

    A class shares one address, so that has a far larger allowance than one browser, and a
    browser that has used up its own takes no more from it.
    """
    code = re.sub(r"[\s-]", "", typed).upper()
    if not re.fullmatch(f"[{ALPHABET}]{{{LENGTH}}}", code):
        raise RequestError(
            f"A room's code has {LENGTH} letters and no vowels. Check it against the screen.",
            field="code",
        )
    allowances = {
        f"wrong code from {browser}": WRONG_PER_BROWSER,
        f"wrong code at {address}": limits.wrong_codes_per_minute,
    }
    # Right codes are refused too, or the refusal would tell a guesser which ones are wrong.
    if any(store.counters.total(name) >= most for name, most in allowances.items()):
        raise RequestError(
            "Too many wrong codes. Wait a minute, or scan the QR code.", field="code", status=429
        )
    if room := store.rooms.with_code(code):
        return room
    for name in allowances:
        store.counters.add(name)
    raise RequestError(
        "No open room has this code. Check it against the screen.", field="code", status=404
    )
