"""Annotations as one self-contained HTML page. Its parts are in web/."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from coref_transforms.display.escaping import printable
from coref_transforms.display.page_data import page_data
from schemas.annotation import Annotation
from schemas.linking import LinkedEntity, LinkedMention

_WEB = files(__package__) / "web"
_STYLES = ("base.css", "layout.css", "panels.css", "text.css")
_MODULE_SYNTAX = re.compile(r"^import [^;]+;\n|^export ", re.MULTILINE)
_UNSAFE_IN_SCRIPT = re.compile(r"[<\x7f-\x9f\ud800-\udfff]")


def format_page(
    annotations: Sequence[Annotation],
    notes: Sequence[str] = (),
    entities: Sequence[LinkedEntity] = (),
    linked: Sequence[LinkedMention] = (),
) -> str:
    """`entities` and `linked` are what `link` found in these documents."""
    data = json.dumps(
        page_data(annotations, entities, linked), ensure_ascii=False, separators=(",", ":")
    )
    script = _script()
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(_read("page.html")).substitute(
        policy=f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'",
        style="".join(map(_read, _STYLES)),
        notes="".join(f'<p class="note">{html.escape(printable(note))}</p>' for note in notes),
        data=_UNSAFE_IN_SCRIPT.sub(lambda match: f"\\u{ord(match[0]):04x}", data),
        script=script,
    )


def _script() -> str:
    """The modules in one scope, so no two may define the same name. Only main.js runs anything."""
    names = sorted(each.name for each in _WEB.iterdir() if each.name.endswith(".js"))
    names.sort(key=lambda name: name == "main.js")
    modules = "\n".join(_MODULE_SYNTAX.sub("", _read(name)) for name in names)
    return f'"use strict";\n(() => {{\n{modules}}})();\n'


def _read(name: str) -> str:
    return (_WEB / name).read_text("utf-8")
