"""Whether the arena can do its work."""

from concurrent.futures import ThreadPoolExecutor

from sqlalchemy.exc import SQLAlchemyError

from cardarena_services.db.database import Database
from cardarena_services.features.matches.models import Queue
from cardarena_services.features.matches.queueing import worker_slots
from cardarena_services.runtime.peers import is_serving
from cardarena_services.runtime.settings import Settings

_SERVICES = ("engine", "matchmaking", "rating", "gateway", "runner")


def check_parts(settings: Settings, database: Database) -> dict[str, bool]:
    """A Runner that has no sandbox, and so refuses submissions, still counts as answering."""
    addresses = {name: getattr(settings, f"{name}_address") for name in _SERVICES}
    with ThreadPoolExecutor(len(addresses)) as pool:
        parts = dict(zip(addresses, pool.map(is_serving, addresses.values()), strict=True))
    try:
        with database.reading() as session:
            slots = worker_slots(session)
    except SQLAlchemyError:
        return parts | {"database": False}
    return parts | {"database": True} | {f"{queue} worker": slots[queue] > 0 for queue in Queue}
