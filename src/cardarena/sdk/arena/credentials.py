"""The tokens that `cardarena signup` saves, one for each arena."""

import json
import os
import re
from pathlib import Path

from cardarena.errors import BadInput, CardarenaError
from cardarena.files import read_text, write_text

TOKEN_VARIABLE = "CARDARENA_TOKEN"
_MAX_FILE_BYTES = 1024 * 1024


def credentials_path() -> Path:
    config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
    return Path(config) / "cardarena" / "credentials.json"


def token_for(server: str) -> str:
    """CARDARENA_TOKEN, or else the token last saved for this server."""
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        token = next(reversed(_saved().get(_key(server), {}).values()), "")
    if not token:
        raise BadInput(
            f"no token for {server}: run `cardarena signup NAME`, or set {TOKEN_VARIABLE}"
        )
    if not re.fullmatch(r"[!-~]{1,200}", token):
        raise BadInput("the token holds characters that no token has: copy it again")
    return token


def save_token(server: str, owner: str, token: str) -> Path:
    """Earlier owners' tokens stay in the file, as they cannot be shown again."""
    saved = _saved()
    owners = saved.setdefault(_key(server), {})
    owners.pop(owner, None)
    owners[owner] = token
    path = credentials_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CardarenaError(f"cannot save the token in {path}: {error.strerror}") from None
    write_text(path, json.dumps(saved, indent=2) + "\n", private=True)
    return path


def _key(server: str) -> str:
    return server.lower().replace("localhost:", "127.0.0.1:")


def _saved() -> dict[str, dict[str, str]]:
    path = credentials_path()
    if not path.exists():
        return {}
    text = read_text(path, _MAX_FILE_BYTES)
    try:
        return {
            server: {owner: str(token) for owner, token in owners.items()}
            for server, owners in json.loads(text).items()
        }
    except (ValueError, AttributeError):
        raise BadInput(f"{path} is damaged: mend or remove it") from None
