"""import-linter reads only Python, so this holds Cython to the same layers."""

import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINTER = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]


@pytest.mark.parametrize("package", LINTER["root_packages"])
def test_kernels_import_downwards(package):
    [layers] = (c["layers"] for c in LINTER["contracts"] if c.get("containers") == [package])
    depth = {name: at for at, layer in enumerate(layers) for name in re.findall(r"\w+", layer)}
    upward = []
    for path in (ROOT / package).rglob("*.p[xy][dx]"):
        own = depth.get(path.relative_to(ROOT / package).parts[0], len(layers) - 1)
        imported = re.findall(rf"(?:from|import) {package}\.(\w+)", path.read_text("utf-8"))
        upward += [(path.name, name) for name in imported if depth.get(name, own) < own]
    assert upward == []
