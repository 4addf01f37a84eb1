"""Regenerate reference.md from the docstrings: python -m docs.reference"""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from wordlab import core
from wordlab.dashboard.notebook import build_figure

PATH = Path(__file__).with_suffix(".md")
INTRODUCTION = """# Reference

Every public name of `wordlab.core`, and `build_figure` of `wordlab.dashboard.notebook`.
[Python API](api.md) shows them in use. `python -m docs.reference` writes this page from the
docstrings."""


def build_reference() -> str:
    guide = PATH.with_name("api.md").read_text("utf-8")
    member_names = set(re.findall(r"[`.](\w+)[`(]", guide))
    sections = [INTRODUCTION]
    for name in core.__all__:
        value = getattr(core, name)
        sections += [f"## {name}", *describe_object(name, value)]
        for member_name, member in inspect.getmembers(value) if inspect.isclass(value) else ():
            is_code = inspect.isroutine(member) or isinstance(member, property | cached_property)
            if is_code and member_name in member_names and inspect.getdoc(member):
                sections += describe_object(f"{name}.{member_name}", member)
    sections += ["## build_figure", *describe_object("build_figure", build_figure)]
    return "\n\n".join(sections) + "\n"


def describe_object(name: str, value: Any) -> Iterator[str]:
    yield f"**`{name}{format_parameters(value)}`**"
    for paragraph in (inspect.getdoc(value) or "").split("\n\n"):
        yield format_paragraph(paragraph)


def format_parameters(value: Any) -> str:
    if not callable(value) or value is core.InputError:
        return ""
    parameters = inspect.signature(value).parameters.values()
    texts = (str(p.replace(annotation=p.empty)) for p in parameters if p.name != "self")
    return f"({', '.join(texts)})"


def format_paragraph(paragraph: str) -> str:
    """Convert one paragraph of a Google-style docstring to Markdown."""
    if paragraph.startswith(">>>"):
        return f"```python\n{paragraph}\n```"
    paragraph = re.sub(r"`[^`]*`|([<*])", lambda m: rf"\{m[1]}" if m[1] else m[0], paragraph)
    if paragraph.startswith(("Args:", "Attributes:")):
        items = re.sub(r"\n {8}", " ", paragraph).partition("\n")[2]
        return re.sub(r"(?m)^ {4}([^:]+):", r"- `\1`:", items)
    return " ".join(paragraph.split())


if __name__ == "__main__":
    PATH.write_text(build_reference(), "utf-8")
