"""Bytes to UTF-8 text. A short header cannot prove its code page, so the user may name one."""

import codecs
import re
from dataclasses import dataclass

from bs4 import UnicodeDammit

from webapp.messages import Notice, Remedy
from webapp.tables.errors import NotATable, TableError
from webapp.tables.wording import quoted

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "cp1252": "Western (Windows)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "utf-16-le": "Unicode (UTF-16 LE)",
    "utf-16-be": "Unicode (UTF-16 BE)",
}
# Latin-1 takes any bytes, so the library never goes on to a detector that may be installed.
USUAL = ["utf-8", "windows-1252", "latin-1"]
NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape", "mbcs", "oem"}
NOT_TABLES = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*",
    "a compressed archive": rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|svg)",
    "JSON": rb'(\xef\xbb\xbf)?[\s\[]*\{\s*"[^"]*"\s*:',
    "formatted text": rb"\{\\rtf",
}
WHAT_TO_SEND = "Upload a CSV, Excel, OpenDocument, Parquet, Stata or SPSS file, or paste the cells."
OPENING = 1000
# Western words have their accents among plain letters.
NOT_WESTERN = re.compile(r"[^\s,;]*[^\0-~](?:[^\0-~]|[\\^_`{|}@\[\]]){2}[^\s,;]*")


@dataclass(frozen=True)
class Text:
    data: bytes  # in UTF-8
    encoding: str
    notices: tuple[Notice, ...] = ()


def decode(raw: bytes, told: str | None) -> Text:
    for kind, signature in NOT_TABLES.items():
        if re.match(signature, raw[:OPENING]):
            raise not_a_table(f"This is {kind}, not a table.")
    if told is not None:
        return _decode_as(raw, told)
    decoded = UnicodeDammit(raw, user_encodings=USUAL)
    text, encoding = (
        decoded.unicode_markup or "",
        codecs.lookup(decoded.original_encoding or "utf-8"),
    )
    opening = text[:OPENING]
    if len(re.findall("[\x01-\x08\x0e-\x19]", opening)) > 1 + len(opening) / 100:
        message = (
            f"This file is neither text nor a workbook, so no table can be read. {WHAT_TO_SEND}"
        )
        if "\0" not in opening:
            raise NotATable(message)
        raise TableError(message, choices=_remedies("utf-16-le", "utf-16-be"))
    data = decoded.markup if encoding.name == "utf-8" else text.encode()
    if "\0" in opening:  # a logger's padding, or UTF-16 without its mark
        data = data.replace(b"\0", b"")
    if encoding.name.startswith("utf") or not (odd := NOT_WESTERN.search(opening)):
        return Text(data, encoding.name)
    notice = Notice(
        "encoding",
        f"This file does not say what alphabet it is in, so {quoted(odd[0])} may be garbled.",
        [*_remedies("cp1251", "cp932", "gb18030"), Remedy("Choose another", {"view": "reading"})],
    )
    return Text(data, encoding.name, (notice,))


def not_a_table(cause: str) -> TableError:
    return NotATable(f"{cause} {WHAT_TO_SEND}")


def _decode_as(raw: bytes, told: str) -> Text:
    try:
        name = codecs.lookup(told).name
        if name not in NOT_FOR_FILES:
            text = raw.decode(name, errors="replace").removeprefix("\ufeff")
            return Text(text.encode(errors="replace"), name)
    except LookupError, ValueError:
        pass
    raise TableError(
        f"There is no text encoding called {quoted(told)}. Use a name such as utf-8 or cp1251.",
        option="encoding",
        choices=[Remedy("Use the default", {"encoding": None})],
    )


def _remedies(*names: str) -> list[Remedy]:
    return [Remedy(f"Read as {ENCODINGS[name]}", {"encoding": name}) for name in names]
