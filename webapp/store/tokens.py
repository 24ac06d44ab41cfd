"""The unguessable names of data sets, rooms and browsers."""

import re
import secrets


def new_token() -> str:
    return secrets.token_urlsafe(18)  # 144 bits


def is_token(text: str) -> bool:
    """Anything else is not worth a query, and may hold characters that a database rejects."""
    return re.fullmatch(r"[\w-]{24}", text, re.ASCII) is not None
