"""Bytes to text."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

import webencodings

from mailnomic.engine.words import storable

_PLAIN_ASCII = re.compile(rb"[\t\n\r -~]*")


def decode(data: bytes, label: str | None = None) -> str:
    """A label is believed. "us-ascii" is as good as none, since clients put it on whatever they don't understand."""
    encoding = webencodings.lookup(label) if label and label.strip().lower() not in ("us-ascii", "ascii") else None
    if encoding:
        return str(webencodings.decode(data, encoding)[0])
    if _PLAIN_ASCII.fullmatch(data):  # which most mail is, and the library's models take some 35 MiB once loaded
        return data.decode()
    import chardet

    return data.decode(
        chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)["encoding"] or "utf-8",
        "replace",
    )


def header_text(value: str) -> str:
    """A header as one line of text, from encoded words or raw bytes."""
    if not value.isascii():
        value = decode(value.encode("utf-8", "surrogateescape"))
    if "=?" in value:
        try:
            parts = decode_header(value[:4000])
        except (HeaderParseError, ValueError):
            parts = [(value, None)]
        value = "".join(_piece(part, label) for part, label in parts)
    return " ".join(storable(value).split())


def _piece(part: str | bytes, label: str | None) -> str:
    if isinstance(part, str):
        return part
    # The library hands back the unencoded stretches of a header in this codec.
    return decode(part, label.partition("*")[0]) if label else part.decode("raw-unicode-escape", "replace")
