"""What the arena tells authors that a submitted bot has."""

from cardarena.errors import CardarenaError
from cardarena.v1.runtime_pb2 import Runtime
from cardarena_services.runtime.peers import hosting
from cardarena_services.runtime.settings import UPLOAD_LIMITS, Settings

_FIRST_ANSWER_SECONDS = 15.0


def published_runtime(settings: Settings) -> Runtime:
    """The Runner's, with the limits on uploads."""
    address, secret = settings.runner_address, settings.runner_secret
    runner = hosting(address, secret, _FIRST_ANSWER_SECONDS, with_runtime=True)
    if runner.refusal:
        raise CardarenaError(f"this arena cannot host bots: {runner.refusal}")
    runner.runtime.limits.update(settings.model_dump(include=UPLOAD_LIMITS))
    return runner.runtime
