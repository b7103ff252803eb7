"""Commands about an owner's account."""

import sys
from typing import Annotated

import typer

from cardarena.cli.options import DEFAULT_SERVER, AsJson, Authority, ServerAddress
from cardarena.cli.output import print_json
from cardarena.errors import CardarenaError
from cardarena.text import one_line


def signup(
    owner: Annotated[str, typer.Argument(metavar="OWNER", help="Your name on the ladders.")],
    invite: Annotated[str, typer.Option(metavar="CODE", help="For an invite-only arena.")] = "",
    server: ServerAddress = DEFAULT_SERVER,
    authority: Authority = None,
    as_json: AsJson = False,
) -> None:
    """Join an arena, and save your token for later commands."""
    from cardarena.sdk.arena.client import CALL_SECONDS, Server
    from cardarena.v1.arena_pb2 import SignUpRequest

    target = Server.parse(server, authority)
    with target.arena() as arena:
        request = SignUpRequest(owner=one_line(owner), invite=one_line(invite))
        made = arena.SignUp(request, timeout=CALL_SECONDS)
    hand_over_token(target.address, made.owner, made.token, as_json=as_json)


def rotate_token(
    server: ServerAddress = DEFAULT_SERVER, authority: Authority = None, as_json: AsJson = False
) -> None:
    """Replace your token. The old one stops working at once."""
    from cardarena.sdk.arena.client import Server
    from cardarena.v1.arena_pb2 import RotateTokenRequest

    target = Server.parse(server, authority)
    with target.signed_in() as arena:
        made = arena.ask(arena.stub.RotateToken, RotateTokenRequest())
    hand_over_token(target.address, made.owner, made.token, as_json=as_json)


def submit_token(
    server: ServerAddress = DEFAULT_SERVER, authority: Authority = None, as_json: AsJson = False
) -> None:
    """Print a token that can only submit, for a build server. It replaces your last such one."""
    from cardarena.sdk.arena.client import Server
    from cardarena.v1.arena_pb2 import MakeSubmitTokenRequest

    with Server.parse(server, authority).signed_in() as arena:
        made = arena.ask(arena.stub.MakeSubmitToken, MakeSubmitTokenRequest())
    if as_json:
        print_json({"owner": made.owner, "token": made.token})
    else:
        print(one_line(made.token))


def hand_over_token(server: str, owner: str, token: str, *, as_json: bool) -> None:
    """Shows it before saving it, as the arena cannot give it again."""
    from cardarena.sdk.arena.credentials import TOKEN_VARIABLE, save_token

    if as_json:
        print_json({"owner": owner, "token": token})
    else:
        print(f"You are {one_line(owner)}, and your token is {one_line(token)}")
    try:
        note = f"Saved in {save_token(server, owner, token)}. Elsewhere, set {TOKEN_VARIABLE}."
    except CardarenaError as error:
        note = f"warning: {error}. Keep the token, and set {TOKEN_VARIABLE} to use it."
    print(note, file=sys.stderr if as_json else sys.stdout)
