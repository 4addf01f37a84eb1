"""The Streamlit dashboard, which presents what `core` computes."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
ASSETS = ROOT / "assets"
SCRIPT_DEPENDENCIES = {
    "backup": ("storage.js", "drafts.js"),
    "figure": ("drag.js", "links.js"),
    "page": ("glossary.js", "links.js", "history.js"),
}


def read_browser_assets(*names: str) -> str:
    """Return the concatenated scripts or style sheets `names` from `assets/browser`."""
    return "\n".join((ASSETS / "browser" / name).read_text("utf-8") for name in names)


def read_script(name: str) -> str:
    """Return the module of the component `name`, with the scripts that it needs."""
    return read_browser_assets("shared.js", *SCRIPT_DEPENDENCIES.get(name, ()), f"{name}.js")
