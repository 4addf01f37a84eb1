"""The dependency rules of docs/architecture.md, as an allow-list."""

import ast
import doctest
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name

import pytest

from tests.helpers import ROOT

# A module may import its own unit, and the units of earlier layers.
LAYERS = [
    ["core.errors", "core.parallel", "core.formatting", "core.display"],
    ["core.arrays", "core.calls", "core.validation"],
    ["core.text"],
    ["core.files"],
    ["core.vectors", "core.lm"],
    ["core.search"],
    ["core.classification", "core.options", "core.subwords"],
    ["core.pipeline", "core.units"],
    ["core.explain"],
    ["core.practice"],
    ["core"],
    ["dashboard"],
    ["dashboard.state", "dashboard.figures", "dashboard.streamlit_patches"],
    ["dashboard.context", "dashboard.codegen", "dashboard.selection"],
    ["dashboard.panel", "dashboard.classifiers"],
    ["dashboard.controls", "dashboard.lessons", "dashboard.previews", "dashboard.marking"],
    ["dashboard.reader", "dashboard.component_data", "dashboard.groups"],
    ["dashboard.association_views", "dashboard.retrieval_view", "dashboard.lesson_view"],
    ["dashboard.export"],
    ["dashboard.ui", "dashboard.precompute"],
    ["dashboard.pages"],
    ["dashboard.app", "dashboard.launcher", "dashboard.notebook"],
    ["dashboard.cli"],
]
LAYER_INDICES = {unit: index for index, layer in enumerate(LAYERS) for unit in layer}
# The units that may import each library.
LIBRARY_USERS = {
    "streamlit": {
        f"dashboard.{name}" for name in ("ui", "pages", "app", "launcher", "streamlit_patches")
    },
    "plotly": {"dashboard.figures", "dashboard.panel", "dashboard.export"},
    "numpy": {unit for unit in LAYER_INDICES if unit.startswith("core")}
    | {"dashboard.figures", "dashboard.state"},
    "nltk": set(),
    "core": set(),  # the one import name is `wordlab.core`
    "dashboard": set(),
}
EAGER_CORE_LIBRARIES = {"numpy", "scipy", "pandas", "pyarrow", "regex", "icu4py"}

PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for directory in ("core", "dashboard")
    for path in (ROOT / directory).rglob("*.py")
}


def list_imports(module, includes_lazy=True):
    """Return the project's modules that `module` imports, and the libraries."""
    package = ".".join(["wordlab", *PATHS[module].relative_to(ROOT).parts[:-1]])
    tree, names = ast.parse(PATHS[module].read_text("utf-8")), set()
    for node in ast.walk(tree) if includes_lazy else tree.body:
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            children = (f"{parent}.{alias.name}" for alias in node.names)
            names |= {
                name if name.removeprefix("wordlab.") in PATHS else parent for name in children
            }
    own = {name for name in names if name.startswith("wordlab.")}
    return {name.removeprefix("wordlab.") for name in own}, {
        name.split(".")[0] for name in names - own
    }


def get_unit(module):
    return ".".join(module.split(".")[:2])


@pytest.mark.parametrize("module", PATHS)
def test_module_imports_only_what_its_layer_allows(module):
    unit, (modules, libraries) = get_unit(module), list_imports(module)
    for other in set(map(get_unit, modules)) - {unit}:
        assert LAYER_INDICES[other] < LAYER_INDICES[unit], other
    assert [name for name in libraries if unit not in LIBRARY_USERS.get(name, {unit})] == []
    if module.startswith("dashboard.pages."):
        assert [name for name in modules if name.startswith("dashboard.pages")] == []
    if module.startswith("core"):
        assert (
            list_imports(module, includes_lazy=False)[1] - sys.stdlib_module_names
            <= EAGER_CORE_LIBRARIES
        )


def test_imports_have_no_cycle():
    graph = {module: list_imports(module)[0] for module in PATHS}
    assert len(list(TopologicalSorter(graph).static_order())) == len(PATHS)


@pytest.mark.parametrize(
    "module", [name for name, path in PATHS.items() if ">>>" in path.read_text("utf-8")]
)
def test_docstring_examples_hold(module):
    assert doctest.testmod(import_module(f"wordlab.{module}")).failed == 0
