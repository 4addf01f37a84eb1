"""The HTML document around an export, and the scripts that make it interactive."""

import json
from collections.abc import Mapping
from functools import cache

from plotly.offline import get_plotlyjs

from .. import read_browser_assets, read_script
from ..figures.markup import Html, render

STYLES = read_browser_assets("figures.css", "standalone.css")


def render_document(title: str, body: Html, head: Html | None = None) -> str:
    """`head` replaces the inlined styles."""
    head = head or render(t"<style>{Html(STYLES)}</style>")
    document = render(t"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<link rel="icon" href="data:,"><title>{title}</title>{head}
<body class="wl-standalone"><main class="wl-stack">{body}</main></body></html>""")
    return document[:]  # a plain string, which is escaped again inside an attribute


def build_script(definitions: Mapping[str, list[str]]) -> str:
    """Return a classic script, since a page that is opened from disk cannot import modules."""
    mounts = "".join(
        f"{name}: (() => "
        f"{{{read_script(name).replace('export default ', '')}\nreturn mount;}})(),\n"
        for name in ("figure", "explorer")
    )
    code = read_browser_assets("glossary.js", "links.js", "marking.js", "standalone.js")
    return f"const COMPONENTS = {{{mounts}}};\nconst GLOSSARY = {dump_json(definitions)};\n{code}"


def dump_json(value: object) -> str:
    """Return JSON that cannot end a script element."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")


@cache
def read_plotly() -> str:
    return str(get_plotlyjs())
