"""Finds the examples on a page of the manual, and runs them as a reader would.

A page is followed from the top, in a folder that holds `examples/`. Every `colloc` and `taxonomy`
line in a code block is run, and so is every `python` block. A `pycon` block is a doctest.

- The lines under a `$ command` must be the first that it shows on a terminal, or their beginnings.
  A line of `...` stands for any lines.
- A missing `.conllu`, `.colloc`, `.txt`, `.jsonl` or `.db` file, or `folder/`, is made from the
  bundled examples. `taxonomy search` gets `--dry-run`.
- An example that names another missing file, an absolute path or a URL, or that needs a cluster, a
  model or a server, has only its options and imports checked. So has a block under the comment
  `<!-- not run: why -->`.
"""

import ast
import doctest
import json
import os
import re
import shlex
import shutil
import sys
import textwrap
from contextlib import contextmanager
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
from click.testing import CliRunner
from markdown_it import MarkdownIt
from xopen import xopen

from colloc_fast import CollocError
from colloc_fast.cli import colloc
from taxonomy.cli import taxonomy

EXAMPLES = Path(__file__).parents[1] / "examples"
GROUPS = {"colloc": colloc, "taxonomy": taxonomy}
# An example with one of these words needs a server, a cluster or a model, or never ends.
NEEDS_MORE = {"serve", "--cluster", "--model", "--spacy"}
NEEDS_MORE_IN_PYTHON = {"serve", "search", "connect", "client", "spacy", "nlp"}
ELSEWHERE = re.compile(r"^(/|~|\.\./|\$)|://")
FILE_NAME = re.compile(r"[\w./-]+?(?P<ending>/|\.(conllu|colloc|db|txt|jsonl)(\.(gz|bz2|xz|zst))?)")


class Block(NamedTuple):
    language: str
    code: str
    line: int
    runs: bool


def code_blocks(markdown):
    tokens = MarkdownIt().parse(markdown)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("fence", "code_block"):
            runs = not (before and before.content.startswith("<!-- not run"))
            yield Block(token.info.strip(), textwrap.dedent(token.content), token.map[0] + 1, runs)


def commands(block):
    """Each of our commands: its words, the file that it is sent to if any, and the lines shown."""
    lines = block.code.replace("\\\n", " ").splitlines()
    for number, line in enumerate(lines, 1):
        if re.match(r"(\$ )?(colloc|taxonomy) [a-z-]", line):
            lexer = shlex.shlex(line.removeprefix("$ "), posix=True, punctuation_chars="|>&;")
            lexer.whitespace_split = True
            words = [*lexer, ";"]
            end = next(at for at, word in enumerate(words) if word in ("|", ">", "&&", "&", ";"))
            below = lines[number:] if line.startswith("$ ") else []
            shown = list(takewhile(lambda line: not line.startswith("$ "), below))
            yield words[:end], words[end + 1] if words[end] == ">" else None, shown


def on_terminal(group):
    """The group's commands, with standard output taken for a terminal of 100 columns."""

    @click.command(context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1)
    def run(arguments):
        with (
            patch.object(sys.stdout, "isatty", lambda: True),
            patch.dict(os.environ, COLUMNS="100"),
        ):
            group.main(arguments)

    return run


def is_shown(lines, output):
    pattern = "".join(r"(.*\n)*" if line == "..." else re.escape(line) + r".*\n" for line in lines)
    return re.match(pattern, click.unstyle(output)) is not None


class Reader:
    """Works through one page in the current folder. `prepared` has an index and a database."""

    def __init__(self, prepared):
        self.prepared = prepared
        self.ran = []  # the commands and statements that were carried out to their end
        self.names = {}
        self.unavailable = set(NEEDS_MORE_IN_PYTHON)
        shutil.copytree(EXAMPLES, "examples")

    def follow(self, block):
        if block.language == "python":
            for statement in ast.parse(block.code).body:
                self._python(statement, block.runs)
        elif block.language == "pycon":
            self._doctest(block)
        else:
            for words, redirected, shown in commands(block):
                self._command(words, redirected, shown, block.runs)

    def _doctest(self, block):
        test = doctest.DocTestParser().get_doctest(block.code, self.names, "page", None, block.line)
        report = []
        failed, _ = doctest.DocTestRunner(verbose=False).run(test, None, report.append, False)
        assert not failed, "".join(report)
        self.names = test.globs

    def _command(self, words, redirected, shown, runs):
        group, name, *arguments = words
        is_outside = any(ELSEWHERE.search(word) for word in [*words, redirected or ""])
        if not runs or is_outside or NEEDS_MORE.intersection(words) or "-" in words:
            return _check_options(GROUPS[group].get_command(None, name), words)
        if (group, name) == ("taxonomy", "search"):
            arguments.append("--dry-run")
        # A first harvest makes the database; a query needs one.
        implied = ["taxonomy.db"] if group == "taxonomy" and name != "harvest" else []
        inputs = [word for before, word in pairwise(words) if before != "-o"]
        with self._stand_ins([*inputs, *implied], name):
            command = on_terminal(GROUPS[group]) if shown else GROUPS[group]
            result = CliRunner().invoke(command, [name, *arguments])
        if not shown and (_lacks_a_file(result.exception) or "does not exist" in result.stderr):
            return _check_options(GROUPS[group].get_command(None, name), words)
        if result.exit_code:
            raise AssertionError(f"{shlex.join(words)}\n{result.stderr}") from result.exception
        assert is_shown(shown, result.output), f"{shlex.join(words)} prints\n{result.output}"
        if redirected:
            Path(redirected).write_bytes(result.stdout_bytes)
        self.ran.append(shlex.join(words))

    def _python(self, statement, runs):
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        strings = [value for value in constants if isinstance(value, str)]
        code = ast.unparse(statement)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            runs = "spacy" not in code
        if runs and self.unavailable.isdisjoint(read) and not any(map(ELSEWHERE.search, strings)):
            try:
                with self._stand_ins(strings, code):
                    exec(code, self.names)
            except Exception as error:
                if not _lacks_a_file(error):
                    raise AssertionError(code) from error
            else:
                self.unavailable -= assigned
                return self.ran.append(code)
        self.unavailable |= assigned

    @contextmanager
    def _stand_ins(self, words, use):
        """Makes the files that the reader is meant to have, from the bundled examples."""
        text = EXAMPLES / "animals-and-sports.txt"
        if "parse" in use:
            text = min((EXAMPLES / "papers").iterdir())
        folders = []
        for match in filter(None, map(FILE_NAME.fullmatch, words)):
            path = Path(match.string)
            if path.exists() or path.parts[0] == "examples":
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if match["ending"] == "/":
                path.mkdir()
                folders.append(path)
                is_raw = "parse" in use or "harvest" in use
                shutil.copy(text if is_raw else EXAMPLES / "papers.conllu", path)
            elif match[2] in ("colloc", "db"):
                shutil.copy(self.prepared / f"example.{match[2]}", path)
            else:
                content = (EXAMPLES / "papers.conllu" if match[2] == "conllu" else text).read_text()
                with xopen(path, "w", threads=0) as file:
                    file.write(json.dumps({"text": content}) if match[2] == "jsonl" else content)
        yield
        for folder in folders:  # papers/ holds texts in one example and trees in the next
            shutil.rmtree(folder)


def _lacks_a_file(error):
    """Whether an example names a file of the reader's own, for which there is no stand-in."""
    if isinstance(error, CollocError | FileNotFoundError):
        return "no such file" in str(error).lower() and "examples/" not in str(error)
    return False


def _check_options(command, words):
    assert command, f"{shlex.join(words)}: no such command"
    known = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    flags = {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)}
    assert flags <= known, f"{shlex.join(words)}: no such option: {flags - known}"
