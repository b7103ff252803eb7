"""The recorded sets, and what both the recorder and the tests ask of a cardarena."""

import gzip
import json
from hashlib import sha256
from pathlib import Path
from zipfile import ZipFile

HERE = Path(__file__).parent
RELEASES = sorted(path for path in HERE.glob("[0-9]*") if path.is_dir())


def read(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_json(path):
    return json.loads(read(path))


def decisions(user, *files):
    """A digest of who could do what, and did, as `cardarena export` plays the tables again."""
    rows = [json.loads(line) for line in user.ok("export", *files).splitlines()]
    keys = ("table", "game", "player", "seat", "legal", "action", "place")
    digest = sha256(json.dumps([[row[key] for key in keys] for row in rows]).encode())
    return f"{len(rows)} decisions, {digest.hexdigest()}"


def json_keys(user, *arguments):
    """The path of every key in a command's JSON."""

    def paths(value, path):
        if isinstance(value, list):
            return {found for item in value for found in paths(item, path)}
        if isinstance(value, dict):
            return {path}.union(*(paths(item, f"{path}.{key}") for key, item in value.items()))
        return {path}

    return sorted(paths(json.loads(user.ok(*arguments, "--json")), ""))


def entries_code(season_export):
    """The text of each file that each owner entered."""
    with ZipFile(season_export) as bundle:
        entries = [name for name in bundle.namelist() if name.endswith(".zip")]
        archives = {name: ZipFile(bundle.open(name)) for name in entries}
        return {
            f"{name}/{file}": archive.read(file).decode()
            for name, archive in archives.items()
            for file in archive.namelist()
        }


def losses(old, new, ignored=(), path=""):
    """Where `new` lacks or alters something of `old`. More keys, and more rows, are no loss."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            loss
            for key in old.keys() - set(ignored)
            for loss in (
                losses(old[key], new[key], ignored, f"{path}.{key}")
                if key in new
                else [f"{path}.{key} has gone"]
            )
        ]
    if isinstance(old, list) and isinstance(new, list) and all(map(_has_keys, old)):
        return [
            loss
            for at, row in enumerate(old)
            for loss in min(
                (losses(row, other, ignored, f"{path}[{at}]") for other in new or [None]), key=len
            )
        ]
    return [] if old == new else [f"{path} was {old!r}, and is {new!r}"]


def _has_keys(row):
    return type(row) is dict or (type(row) is list and row and all(map(_has_keys, row)))


def play_on(http, table, moves):
    """Makes up to this many moves at a person's table, and gives its progress after them."""
    progress = http.get(table).raise_for_status().json()
    while not progress["result"] and (moves or progress["waiting"]):
        if progress["frames"]:
            frame = progress["frames"][-1]
        route, body = "advance", {"step": frame["step"]}
        if not progress["waiting"]:
            route, body["action"], moves = "moves", frame["scene"]["moves"][0]["action"], moves - 1
        progress = http.post(f"{table}/{route}", json=body).raise_for_status().json()
    return progress


def seal_of(release):
    """A digest of the set, lest a search and replace bring its programs up to date."""
    files = sorted(path for path in release.rglob("*.*") if path.suffix != ".pyc")
    return sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
