"""A mail's body, with its headers as metadata and its sender as the speaker."""

from __future__ import annotations

import email
import re
from email.errors import (
    CloseBoundaryNotFoundDefect,
    InvalidBase64LengthDefect,
    StartBoundaryNotFoundDefect,
)
from email.headerregistry import HeaderRegistry
from email.utils import getaddresses, parsedate_to_datetime
from typing import Any

from coref_transforms.formats.decoding import declared_encoding, decode
from coref_transforms.formats.records import BadInput
from schemas.document import Document, Markup

_CUT_SHORT = (CloseBoundaryNotFoundDefect, StartBoundaryNotFoundDefect, InvalidBase64LengthDefect)
_AS_PLAIN_TEXT = HeaderRegistry(use_default_map=False)  # the address parser is slow and brittle
_QUOTE_MARKS = re.compile(r"(?: {0,3}>)+ ?")
_ATTRIBUTION = re.compile(
    r"(?:On .{6,90}[0-9](?: ?[AP]M)?(?: [-+]\d{4})?,? )?(.{1,120}?) wr[io]tes?:"
)
_FORWARD = re.compile(r"-+ ?(Original Message|Forwarded (message|by)).*|Begin forwarded.*", re.I)


def extract(data: bytes, encoding: str | None) -> Document:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"))
    if not any(name in message for name in ("From", "To", "Subject", "Date", "Message-ID")):
        raise BadInput("the mail has no headers: save it again, or pass --input-format text")
    lacks_body = not re.search(rb"\n\r?\n", data) and not message.get_payload()
    warnings: list[str] = []
    attachments: list[str] = []
    bodies = [_text(part, encoding, warnings) for part in _bodies(message, attachments)]
    if lacks_body or any(isinstance(d, _CUT_SHORT) for p in message.walk() for d in p.defects):
        raise BadInput("the mail is damaged or cut short: copy it again")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise BadInput("the mail is encrypted: save it decrypted")
    headers = _Headers(message, encoding, warnings)
    senders = headers.people("from")
    metadata = {
        "sender": _written(*senders[0]) if senders else None,
        "recipients": [_written(*each) for each in headers.people("to", "cc", "bcc")],
        "date": headers.date(),
        "subject": headers.text("subject"),
        "message_id": headers.text("message-id"),
        "attachments": list(map(_decoded, attachments)),
    }
    warnings += ["attachment_not_read"] * bool(attachments)
    text = "\n\n".join(filter(str.strip, bodies))
    document = Document("", text, metadata=metadata, warnings=list(dict.fromkeys(warnings)))
    _find_voices(document, (senders[0][0] or senders[0][1]) if senders else "")
    return document


def _bodies(part: Any, attachments: list[str]) -> list[Any]:
    """The parts that a mail program shows. Of alternatives, plain text is preferred."""
    kind = part.get_content_type()
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        found = [_bodies(each, attachments) for each in part.get_payload()]
        if kind != "multipart/alternative":
            return [each for some in found for each in some]
        full = [some for some in found if any(each.get_payload().strip() for each in some)]
        return min(full, key=lambda some: some[0].get_content_subtype() != "plain", default=[])
    if kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        return [part]
    attachments.append(part.get_filename() or kind)
    return []


def _text(part: Any, encoding: str | None, warnings: list[str]) -> str:
    encoding = declared_encoding(part.get_content_charset()) or (
        None if part.get_content_charset() else encoding
    )
    if transfer := part["Content-Transfer-Encoding"]:  # with a space after it, none is undone
        part.replace_header("Content-Transfer-Encoding", str(transfer).strip())
    text, own_warnings = decode(part.get_payload(decode=True), encoding, "replace")
    warnings += own_warnings
    if part.get_content_subtype() == "html":
        from coref_transforms.formats.extractors.html import all_paragraphs, parse

        return "\n\n".join(all_paragraphs(parse(text)))
    text = text.replace("\r\n", "\n")
    if str(part.get_param("delsp", "")).lower() == "yes":  # a line may then end inside a word
        text = re.sub(r"(?m)(?<!^--) \n(?![>\n])", "", text)
    return text.strip("\n")


class _Headers:
    def __init__(self, message: Any, encoding: str | None, warnings: list[str]) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in message.raw_items():
            if not value.isascii():
                value, own = decode(value.encode(errors="surrogateescape"), encoding, "replace")
                warnings += own
            self._values.setdefault(name.lower(), []).append(" ".join(value.split()))

    def text(self, name: str) -> str | None:
        return _decoded(self._values[name][0]) if name in self._values else None

    def people(self, *names: str) -> list[tuple[str, str]]:
        values = [value for name in names for value in self._values.get(name, []) if value]
        people = []
        for value in values:
            found = [
                (_decoded(name), address) for name, address in getaddresses([value]) if address
            ]
            is_parsed = all("@" in address for _, address in found) and found
            people += found if is_parsed else [("", _decoded(value))]
        return people

    def date(self) -> str | None:
        try:
            return parsedate_to_datetime(self.text("date") or "").isoformat()
        except (ValueError, OverflowError):
            return self.text("date")


def _decoded(value: str) -> str:
    return str(_AS_PLAIN_TEXT("value", value)) if "=?" in value else value


def _written(name: str, address: str) -> str:
    return f"{name} <{address}>" if name else address


def _find_voices(document: Document, sender: str) -> None:
    """Quoted and forwarded lines are not the sender's. A line above may name their writer."""
    speakers = {0: sender}  # by the depth of quoting
    has_marks = document.text.startswith(">") or "\n>" in document.text
    lines = document.text.split("\n")
    position, awaits_name = 0, False
    for number, line in enumerate(lines):
        marks = found[0] if (found := _QUOTE_MARKS.match(line)) else ""
        depth, words = marks.count(">"), line[len(marks) :].strip()
        if marks:
            document.markup.append(Markup(position, position + len(marks), ""))
        if _FORWARD.fullmatch(words):
            speakers[depth], awaits_name = "", True
        speaker = speakers.get(depth, "")
        if words and (not document.turns or document.turns[-1][1] != speaker):
            document.turns.append((position, speaker))
        if awaits_name and words.startswith("From:"):
            speakers[depth], awaits_name = _name(words.removeprefix("From:")), False
        elif words.endswith(("wrote:", "writes:")):
            above = lines[number - 1].lstrip("> ") if number else ""
            whole = f"{above} {words}" if above.startswith("On ") else words  # it may be wrapped
            # Without quoting marks, as in a mail in HTML, only the usual form is sure.
            if (found := _ATTRIBUTION.fullmatch(whole)) and (has_marks or whole.startswith("On ")):
                speakers[depth + has_marks] = _name(found[1])
        position += len(line) + 1


def _name(written: str) -> str:
    name = re.split(r"[<\[(]", written)[0].strip(" \t\"',")
    return name or written.strip(" \t<>")
