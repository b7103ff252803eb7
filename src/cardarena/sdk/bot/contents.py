"""Which files make up a bot, and the version name that follows from them."""

import ast
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from cardarena.errors import BadInput
from cardarena.sdk.bot.constants import runs_as_script
from cardarena.sdk.bot.folders import walk
from cardarena.sdk.bot.outputs import sources_in
from cardarena.sdk.bot.source import BotSource, CommandSource, HouseSource, PythonSource


def bot_files(source: BotSource) -> dict[str, Path]:
    """By relative name: a folder's files, or a Python file and the neighbours that it imports.

    What a `build` makes is left out.
    """
    if isinstance(source, HouseSource):
        return {}
    if source.folder is not None:
        root = source.folder
        files = sources_in(root) if source.build else set(walk(root))
    elif isinstance(source, PythonSource):
        root, files = source.file.parent, _with_imports(source.file)
    else:
        return {word: Path(word) for word in source.command if os.path.isfile(word)}  # noqa: PTH113
    return {path.relative_to(root).as_posix(): path for path in sorted(files)}


def version_of(source: BotSource) -> str:
    """The same for the same files and parameters, wherever they are kept."""
    digest = hashlib.sha256(repr(source.params).encode() if source.params else b"")
    if isinstance(source, HouseSource):
        digest.update(source.name.encode())
    elif isinstance(source, CommandSource):
        digest.update(repr(source.command).encode())
    for name, path in bot_files(source).items():
        try:
            with path.open("rb") as file:
                digest.update(os.fsencode(name) + hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
    return digest.hexdigest()[:16]


def has_breakpoint(source: BotSource) -> bool:
    """Whether a Python bot's code calls a debugger."""
    if not isinstance(source, PythonSource):
        return False
    files = [path for path in bot_files(source).values() if path.suffix == ".py"]
    called = (node.func for file in files for node in _nodes(file) if isinstance(node, ast.Call))
    return any(
        getattr(each, "id", "") == "breakpoint" or getattr(each, "attr", "") == "set_trace"
        for each in called
    )


BROUGHT = "a package that it brings"
"""The place of an import in what pip put in a bot's folder. Most of that code never runs."""


class Import(NamedTuple):
    place: str
    optional: bool
    """Whether it lies in a `try`, each time that it is imported."""


def outside_imports(source: PythonSource | CommandSource) -> dict[str, Import]:
    """The modules that a bot's Python code imports, or may, and that are not among its files."""
    folder = source.folder or Path()
    brought = _installed_in(source.folder) if source.folder else set()
    paths = [Path(name).parts for name in bot_files(source)]
    named = (parts[:1] if folder / parts[0] in brought else parts for parts in paths)
    own = {Path(part).stem for parts in named for part in parts}
    found: dict[str, Import] = {}
    in_packages: set[str] = set()
    for file, node, optional in import_statements(source):
        for name in _names_imported_by(node):
            if not brought.isdisjoint((file, *file.parents)):
                in_packages.add(name)
            elif name not in own and (name not in found or found[name].optional > optional):
                found[name] = Import(f"{file.name}, line {node.lineno}", optional)
    return dict.fromkeys(sorted(in_packages - own), Import(BROUGHT, optional=True)) | found


def import_statements(
    source: PythonSource | CommandSource,
) -> Iterator[tuple[Path, ast.Import | ast.ImportFrom, bool]]:
    """Each that a bot may run, with its file and whether it lies in a `try`."""
    if isinstance(source, PythonSource):
        mains = [source.file]
    else:
        folder = source.folder or Path()
        mains = [folder / word for word in source.command if word.lower().endswith(".py")]
    for file in sorted({file for main in mains for file in _with_imports(main)}):
        tree = next(_nodes(file), ast.Module([], []))
        for node, optional in _imports_under(tree, is_script=isinstance(source, CommandSource)):
            yield file, node, optional


def _installed_in(folder: Path) -> set[Path]:
    """The files and folders at its top that `pip install --target` made."""
    packages = metadata.distributions(path=[str(folder)])
    return {folder / file.parts[0] for package in packages for file in package.files or ()}


def _imports_under(
    node: ast.AST, *, is_script: bool, optional: bool = False
) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, optional
    for_editors = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    never_runs = for_editors or (runs_as_script(node) and not is_script)
    for child in getattr(node, "orelse", ()) if never_runs else ast.iter_child_nodes(node):
        guarded = optional or (isinstance(node, ast.Try) and child in node.body)
        yield from _imports_under(child, is_script=is_script, optional=guarded)


def _with_imports(main: Path) -> set[Path]:
    found, unread = {main}, [main]
    while unread:
        for name in [name for node in _nodes(unread.pop()) for name in _names_imported_by(node)]:
            module, package = main.parent / f"{name}.py", main.parent / name
            if module.is_file():
                files = {module}
            else:
                files = set(walk(package)) if any(package.glob("*.py")) else set()
            unread += [path for path in files - found if path.suffix == ".py"]
            found |= files
    return found


def _nodes(file: Path) -> Iterator[ast.AST]:
    # Loading the bot reports a file that cannot be read, with its line.
    with suppress(SyntaxError, ValueError, OSError):
        yield from ast.walk(ast.parse(file.read_bytes()))


def _names_imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module.partition(".")[0]]
    aliases = node.names if isinstance(node, ast.Import) else []
    return [alias.name.partition(".")[0] for alias in aliases]
