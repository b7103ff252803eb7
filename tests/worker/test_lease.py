import threading

import pytest

from cardarena_services.features.matches.models import Match
from cardarena_services.remote import OurFault
from cardarena_services.runtime.settings import Settings
from cardarena_services.worker.lease import Lease
from harness.played import add_bot, claim, queue_match
from harness.support import wait_until


def test_a_lease_is_renewed_only_while_progress_is_made(database):
    match = claim(database, queue_match(database, [add_bot(database, "ada")]), 600)
    draining, interrupted = threading.Event(), threading.Event()
    lease = Lease(Settings(lease_seconds=900), database, match, draining)
    lease.interrupts.append(interrupted.set)

    def due_at():
        with database.reading() as session:
            return session.get_one(Match, match.id).due_at

    lease.expect_progress(60)
    with lease.renewing() as renewing:
        wait_until(lambda: due_at() > match.due_at, "a renewal")
        assert not interrupted.is_set()
        lease.expect_progress(-901)
        last_due_at = due_at()
        renewing.wake()
        assert interrupted.wait(60)

    assert due_at() == last_due_at
    with pytest.raises(OurFault, match="stopped making progress"):
        lease.expect_progress(60)
