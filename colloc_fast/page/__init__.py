"""One-file HTML pages that work offline. This folder has what they share: frame, look, search."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from colloc_fast.files.outputs import open_output

_SHARED = Path(__file__).parent


def write_page(
    output: Path, template: Path, data: object, parts: Sequence[Path] = (), **values: object
) -> None:
    """Fill a template that extends page.html, with the .css and .js of `parts` and of its name.

    The script finds `data` in `DATA`, and must put it into the page only as text.
    """
    environment = Environment(
        loader=FileSystemLoader([template.parent, _SHARED]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    style, script = (
        "".join(
            path.with_suffix(ending).read_text(encoding="utf-8")
            for path in (_SHARED / "page", *parts, template)
        )
        for ending in (".css", ".js")
    )
    for name in "router.js", "elements.js":
        script = (_SHARED / name).read_text(encoding="utf-8") + script
    # The browser runs nothing but these two, and fetches nothing.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    pieces = environment.get_template(template.name).generate(
        data=data, style=style, script=script, policy=policy, **values
    )
    with open_output(output) as stream:
        # A file name that is not UTF-8 may have become the title.
        stream.writelines(piece.encode(errors="replace") for piece in pieces)


def _digest(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
