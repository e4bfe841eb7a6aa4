"""The manual keeps up with the product, and its examples run."""

import inspect
import pkgutil
import re
from importlib.util import find_spec
from pathlib import Path

import click
import pytest

import colloc_fast
import taxonomy
from tests.cli.running import EXAMPLE, colloc
from tests.manual import EXAMPLES, GROUPS, Reader, code_blocks
from tests.taxonomy.web.fence import sitecustomize  # noqa: F401

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
API_PAGE = (ROOT / "docs" / "python.md").read_text("utf-8")
PUBLIC = {name: package for package in (colloc_fast, taxonomy) for name in package.__all__}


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
        "```pycon\n>>> 1 + 1\n3\n```",
        "    $ colloc mine papers.conllu --gapped\n    count  text",
        "    $ colloc mine papers.conllu --gapped\n    ...\n    雨が … 降る",
        "    $ colloc mine papers.xlsx\n    text",
    ],
)
def test_a_wrong_example_fails(page, follow):
    with pytest.raises(AssertionError):
        follow(page)


def without_code_blocks(markdown):
    return re.sub(r"```.*?```", "", markdown, flags=re.DOTALL)


@pytest.mark.parametrize("group", GROUPS.values(), ids=GROUPS)
def test_every_command_is_in_the_manual_and_every_option_in_its_help(group):
    page = (ROOT / "docs" / f"{group.name}.md").read_text("utf-8")
    for name, command in commands_of(group).items():
        assert f"`{group.name} {name}`" in page
        assert "Example" in command.help
        options = [option for option in command.params if isinstance(option, click.Option)]
        assert [option.name for option in options if not option.help] == []


def commands_of(group):
    context = click.Context(group)
    return {name: group.get_command(context, name) for name in group.list_commands(context)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_options_and_files_in_the_prose_exist(page):
    commands = [command for group in GROUPS.values() for command in commands_of(group).values()]
    known = {flag for command in commands for option in command.params for flag in option.opts}
    of_other_programs = {"--help", "--local-directory", "--corpus", "--share", "--prefer-binary"}
    for span in re.findall(r"`([^`\n]+)`", without_code_blocks(page.read_text("utf-8"))):
        assert set(re.findall(r"--[a-z-]+", span)) <= known | of_other_programs
        if re.fullmatch(r"(colloc_fast|taxonomy|tests|benches|examples)/[\w./-]*", span):
            assert (ROOT / span).exists()


def is_named_tuple(value):
    return inspect.isclass(value) and issubclass(value, tuple)


def signature_of(function):
    """As the manual writes it: without types, and with … for a default that is an object."""
    parameters = []
    for name, parameter in inspect.signature(function).parameters.items():
        default = parameter.default
        if is_named_tuple(function):  # a result, which no reader has to make
            default = parameter.empty
        elif not (default in (None, (), parameter.empty) or isinstance(default, int | str)):
            default = ...
        if name != "self":
            parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(parameters)).replace("Ellipsis", "…")


@pytest.mark.parametrize("name", PUBLIC)
def test_public_name_is_in_the_reference(name):
    value = getattr(PUBLIC[name], name)
    assert value.__doc__ and not value.__doc__.startswith(f"{name}("), "it has no docstring"
    if inspect.isfunction(value):
        assert re.search(rf"^>>> .*\b{name}\(", API_PAGE, re.MULTILINE), "it has no example"
    needs_signature = inspect.isfunction(value) or is_named_tuple(value)
    assert re.search(rf"`{name}\(" if needs_signature else rf"`{name}[`(]", API_PAGE)


def test_names_and_signatures_in_the_reference_are_true():
    spans = re.findall(r"`((\w+)[\w.]*)(\(.*?\))?`", without_code_blocks(API_PAGE))
    for name, first, written in spans:
        path = f"{PUBLIC[first].__name__}.{name}" if first in PUBLIC else name
        if path.startswith(("colloc_fast.", "taxonomy.")):
            if path.startswith("colloc_fast.cluster") and not find_spec("distributed"):
                continue
            value = pkgutil.resolve_name(path)
            assert not written or name + written == name + signature_of(value)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", without_code_blocks(page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, EXAMPLES / "README.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page.read_text("utf-8")))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_code_names_only_pages_that_exist():
    for folder in ("colloc_fast", "taxonomy", "benches", "tests"):
        for path in (ROOT / folder).rglob("*.p[xy]*"):
            if path.suffix in (".py", ".pyx", ".pxd"):
                for page in re.findall(r"\bdocs/[\w-]+\.md", path.read_text("utf-8")):
                    assert (ROOT / page).exists(), f"{path} names {page}"
