"""A digest of a game's play, by which two copies of it are compared."""

from hashlib import blake2b

from cardarena.kit.chance import Chance
from cardarena.kit.conformance.rule import AnyGame


def fingerprint(game: AnyGame, actions: int) -> str:
    """Of all that a replay depends on, over seeded random tables of so many actions in all."""
    digest, seed = blake2b(digest_size=12), 0
    while actions > 0:
        state = game.new(seed := seed + 1)
        chance = Chance(state.secret, "playthrough")
        while (actions := actions - 1) > 0 and not state.over:
            legal = state.legal()
            action = legal[chance.below(len(legal))]
            digest.update(f"{state.seat} {legal} {game.actions[action]}\n".encode())
            state.apply(action)
        digest.update(f"{state.over and state.scores()}\n".encode())
    return digest.hexdigest()
