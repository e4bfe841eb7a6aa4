"""The manual keeps up with the product, and its examples run."""

import re
from pathlib import Path

import click
import pytest

import colloc_fast
import taxonomy
from tests.cli.running import EXAMPLE, colloc
from tests.manual import EXAMPLES, GROUPS, Reader, code_blocks
from tests.taxonomy.web.fence import sitecustomize  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prepared")
    colloc("index", EXAMPLE, "-o", folder / "example.colloc")
    taxonomy.harvest([EXAMPLES / "animals-and-sports.txt"], folder / "example.db")
    return folder


@pytest.fixture
def follow(prepared, tmp_path, monkeypatch):
    """Follows a page in an empty folder, with no network, and returns what was run."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FENCE_LOG", str(tmp_path / "breaches"))

    def follow(markdown):
        reader = Reader(prepared)
        for block in code_blocks(markdown):
            try:
                reader.follow(block)
            except AssertionError as error:
                error.add_note(f"line {block.line}: mend it, or put <!-- not run: why --> above")
                raise
        return reader.ran

    return follow


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, follow, tmp_path):
    follow(page.read_text("utf-8"))
    assert not (tmp_path / "breaches").exists()


def test_examples_are_run_with_stand_ins_for_the_readers_files(follow):
    page = """
    colloc mine mine.conllu.gz --min-count 3 | head
    colloc trees papers/ > trees.sexp  # a comment
    taxonomy why crane bird
    colloc mine /data/web --cluster tcp://scheduler:8786

```python
from colloc_fast import mine, read_corpus
mine(read_corpus(nlp))
mine(read_corpus("trees.sexp"))
```
"""
    assert follow(page) == [
        "colloc mine mine.conllu.gz --min-count 3",
        "colloc trees papers/",
        "taxonomy why crane bird",
        "from colloc_fast import mine, read_corpus",
        "mine(read_corpus('trees.sexp'))",
    ]


@pytest.mark.parametrize(
    "page",
    [
        "    colloc mine papers.conllu --min-count 0",
        "    colloc mine examples/gone.conllu",
        "    colloc dig papers.conllu",
        "    colloc mine /data/web --min-cuont 3",
        "<!-- not run: slow -->\n\n    colloc mine papers.conllu --min-cuont 3",
        "```python\nfrom colloc_fast import dig\n```",
        "```python\nimport colloc_fast\ncolloc_fast.read_corpus('papers.conllu').dig\n```",
    ],
)
def test_a_wrong_example_fails(page, follow):
    with pytest.raises(AssertionError):
        follow(page)


def is_documented(word):
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", MANUAL) is not None


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_every_command_and_option_is_documented(group):
    context, missing = click.Context(group), []
    for name in group.list_commands(context):
        assert is_documented(f"{group.name} {name}")
        for option in group.get_command(context, name).params:
            if isinstance(option, click.Option) and not any(map(is_documented, option.opts)):
                missing.append((name, option.opts))
    assert missing == []


def test_every_public_name_is_documented():
    assert [name for name in colloc_fast.__all__ if not is_documented(name)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
        assert (page.parent / target).exists(), target
