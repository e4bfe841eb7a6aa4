"""From a source to the recipe that an index records, and back."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from colloc_fast.common.errors import InputError, argument
from colloc_fast.corpus.index.recipe import Recipe
from colloc_fast.corpus.model import Corpus
from colloc_fast.corpus.reading.finding import DOCUMENTS
from colloc_fast.corpus.source import Source

_FILES = ("metadata", "classes", "terms")
_OPTIONS = (
    *("label", "where", "open", "dedupe", "dedupe_near", "strict"),
    *("model", "text_field", "encoding", *_FILES),
)


def recipe_of(source: Source, index: Path, documents: Corpus) -> Recipe:
    options = {name: value for name in _OPTIONS if (value := getattr(source, name))}
    for name in (*_FILES, "model"):
        if isinstance(options.get(name), str | os.PathLike) and os.path.exists(options[name]):
            options[name] = _relative(options[name], index)
    inputs = [_relative(path, index) for path in source.paths] if source.lasts else None
    parser = source.parser() if DOCUMENTS in documents.reading.formats else ""
    return Recipe(inputs, options, parser)


def updated_source(recipe: Recipe, given: Source, index: Path) -> tuple[Source, bool]:
    """The recipe's inputs and options with the given ones, and whether none of it is missing."""
    folder = index.resolve().parent
    recorded = [os.path.normpath(folder / path) for path in recipe.inputs or ()]
    # As they would be typed here, since documents are named so.
    typed = {os.path.realpath(path): path for path in given.paths}
    paths = [typed.get(path) or _nearest(path) for path in recorded if os.path.exists(path)]
    is_whole = recipe.inputs is not None and len(paths) == len(recorded)
    for real, path in typed.items():
        if not any(Path(real).is_relative_to(known) for known in recorded):
            paths.append(path)
    options = {name: value for name, value in recipe.options.items() if not getattr(given, name)}
    for name, value in options.items():
        if (name in _FILES and isinstance(value, str)) or (
            name == "model" and (folder / value).is_dir()
        ):
            options[name] = _nearest(os.path.normpath(folder / value))
            if not os.path.exists(options[name]):
                raise InputError(
                    f"{index} was made with {options[name]}, which is no longer there; "
                    f"give {argument(name)} its new place"
                )
    return replace(given, paths=tuple(paths), **options), is_whole


def are_read_again(recipe: Recipe, index: Path, names: list[str]) -> list[bool]:
    """Whether each document's name shows it to be from an input that is still there."""
    is_there: dict[str, bool] = {}
    for recorded in recipe.inputs or ():
        path = Path(os.path.normpath(index.resolve().parent / recorded))
        for opening in path.name, f"{path.parent.name}/{path.name}":
            is_there[opening] = is_there.get(opening, True) and path.exists()
    parts = (re.split("[/#:]", name) for name in names)
    return [{*map(is_there.get, (own[0], "/".join(own[:2])))} - {None} == {True} for own in parts]


def _relative(path: str, index: Path) -> str:
    """It ends with a name, since "." would mean any folder that the index is moved to."""
    folder, name = os.path.split(os.path.realpath(path))
    with suppress(ValueError):  # it is on another drive
        folder = os.path.relpath(folder, index.resolve().parent)
    return Path(folder, name).as_posix()


def _nearest(path: str) -> str:
    here = Path.cwd().resolve()
    return (
        Path(path).relative_to(here) if Path(path).is_relative_to(here) else Path(path)
    ).as_posix()
