"""Quotes that do not enclose a cell, such as the inches in 5", which would derail a parser."""

import re

STRAY = "\ue000"  # a private-use character that stands in for one while the text is parsed
# A lone quote between separators is a ditto mark, if the cell it would open spans lines.
AFTER_DITTO = rb'(?:%s[^"\n]*+)?\r?\n'


def has_ditto_marks(data: bytes, delimiter: str) -> bool:
    mark = re.escape(delimiter).encode()
    return bool(re.search(rb'"(?<![^%s\n]")%s' % (mark, AFTER_DITTO % mark), data))


def mend_quotes(data: bytes, delimiter: str) -> bytes:
    """Drop the padding around quoted cells, and put STRAY for every other quote."""
    if b'"' not in data:
        return data
    mark = re.escape(delimiter).encode()
    padding = b"" if delimiter == " " else b" *"
    ditto = b"(?!%s)" % (AFTER_DITTO % mark)
    rest = rb'%s(?:[^"]++|"")*+"%s(?![^%s\r\n])' % (ditto, padding, mark)
    pattern = rb'"(?:(?<![^%s\n]")%s)?' % (mark, rest)
    if padding:
        pattern += rb'| (?<![^%s\n] ) *+"%s' % (mark, rest)
    stray = STRAY.encode()
    return re.sub(pattern, lambda found: found[0].strip() if len(found[0]) > 1 else stray, data)
