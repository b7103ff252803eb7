"""Makes the zip that an arena takes."""

import io
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from cardarena.errors import BadInput
from cardarena.sdk.bot.archives import is_tar
from cardarena.sdk.bot.building import build_for_arena, build_here
from cardarena.sdk.bot.contents import bot_files
from cardarena.sdk.bot.folders import check_size, walk
from cardarena.sdk.bot.hosting import this_machine
from cardarena.sdk.bot.manifest import MAIN_FILE, MANIFEST, manifest_in, manifest_text
from cardarena.sdk.bot.outputs import is_compiled, is_intermediate
from cardarena.sdk.bot.params import Params, params_of
from cardarena.sdk.bot.source import (
    MODEL_PREFIX,
    CommandSource,
    PythonSource,
    bot_at,
    is_archive,
    path_and_params,
    with_params,
)
from cardarena.v1.runtime_pb2 import Runtime


def pack(argument: str, runtime: Callable[[], Runtime] = this_machine) -> bytes:
    """A folder's files, or a Python file and what it imports, built for `runtime` if need be.

    A zip that needs no change goes as it is, for the arena to judge.
    """
    path, params = path_to_pack(argument)
    try:
        if is_archive(path) and not (is_tar(path) or params or _has_build(path)):
            check_size(path.stat().st_size, path)
            return path.read_bytes()
        return _packed(with_params(bot_at(path, argument), dict(params)), runtime)
    except OSError as error:
        raise BadInput(f"cannot read {error.filename or path}: {error.strerror}") from None
    except UnicodeEncodeError as error:
        raise BadInput(f"the file name {error.object!r} is not valid UTF-8: rename it") from None


def path_to_pack(argument: str) -> tuple[Path, Params]:
    if argument.lower().startswith(MODEL_PREFIX):
        raise BadInput("an arena runs bots without a network: play a model by `cardarena connect`")
    return path_and_params(argument, "a Python file, a folder or an archive")


def _has_build(archive: Path) -> bool:
    with suppress(BadInput):
        return bool(bot_at(archive, archive.name).build)
    return False


def _packed(source: PythonSource | CommandSource, runtime: Callable[[], Runtime]) -> bytes:
    files = bot_files(source)
    check_size(sum(file.stat().st_size for file in files.values()), source.label)
    for name, file in files.items():
        _refuse_links(name, file)
    if not source.build:
        return _zip_of(files, _new_manifest(source))
    # In a copy, so that the build for this machine is left alone.
    with TemporaryDirectory(prefix="cardarena-") as temporary:
        copy, arena = Path(temporary), runtime()
        for name, file in files.items():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy / name)
            if is_compiled(file):
                # It may have been built by hand for this machine: if make can remake it, it must.
                os.utime(copy / name, (0, 0))
        if arena.system == "Linux":
            build_for_arena(copy, source.build, arena.processor, source.label)
        else:
            build_here(copy, source.build, source.label)
        built = {path.relative_to(copy).as_posix(): path for path in sorted(walk(copy))}
        needed = {name: path for name, path in built.items() if not is_intermediate(name)}
        return _zip_of(needed, _new_manifest(source))


def _new_manifest(source: PythonSource | CommandSource) -> str:
    """Empty if the bot's own says all that the arena needs."""
    own = manifest_in(source.folder) if source.folder else {}
    added: dict[str, object] = {}
    if isinstance(source, PythonSource) and not source.folder and source.file.name != MAIN_FILE:
        added["file"] = source.file.name
    if source.params != params_of(own.get("params", {})):
        added["params"] = dict(source.params)
    return manifest_text(own | added) if added else ""


def _zip_of(files: Mapping[str, Path], manifest: str) -> bytes:
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in files.items():
            if not (manifest and name.lower() == MANIFEST):
                archive.write(file, name)
        if manifest:
            archive.writestr(MANIFEST, manifest)
    return packed.getvalue()


def _refuse_links(name: str, file: Path) -> None:
    """Following one could send files that their owner never meant to."""
    while name:
        if file.is_symlink():
            raise BadInput(f"{name!r} is a link: put what it leads to there")
        name, file = name.rpartition("/")[0], file.parent
