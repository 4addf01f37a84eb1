"""The input of the scripts in `assets/browser`, for the app and for exports alike."""

from typing import Any

from .figures import markup
from .panel import Derivation, Explorer, Markup


def build_component_data(block: Markup | Explorer | Derivation) -> tuple[str, dict[str, Any]]:
    """Return the name of the script in `assets/browser` that draws `block`, and its input."""
    if isinstance(block, Explorer):
        return "explorer", {
            "grid": block.grid_json,
            "position": block.position,
            "name": "perplexity",
        }
    if isinstance(block, Derivation):
        frame = markup.render_derivation(block.lines, block.heading)
        return "figure", {
            "frames": [frame],
            "source": block.source,
            "previews": dict(block.previews),
        }
    sliders = [
        {
            "label": markup.render_label(s.label),
            "labels": s.value_labels,
            "index": s.index,
            "canPlay": s.can_play,
        }
        for s in block.sliders
    ]
    name = block.name if "<svg" in block.frames[0] else ""
    return "figure", {"frames": block.frames, "id": block.name, "name": name, "sliders": sliders}
