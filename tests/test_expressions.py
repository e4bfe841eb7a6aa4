"""In early Python 3.11, a possessive group whose last round fails goes on from the wrong place.

Debian 12 has 3.11.2. A last branch that never matches, `|(?!)`, puts the place back.
"""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
UNGUARDED = re.compile(r"(?<!\\)(?<!\|\(\?!\))\) *(?:[*+?]|\{[\d,]+\})\+")


def test_every_possessive_group_ends_with_a_branch_that_fails():
    assert UNGUARDED.search("(?:ab?c)*+") and not UNGUARDED.search("(?:ab?c|(?!))*+")
    files = [f for half in ("colloc_fast", "taxonomy") for f in (ROOT / half).rglob("*.py")]
    assert files
    assert not [file for file in files if UNGUARDED.search(file.read_text("utf-8"))]
