"""Quotas as two replicas of a service see them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update
from sqlmodel import select

from cardarena_services.db.database import now
from cardarena_services.features.accounts.models import Owner, QuotaUse
from cardarena_services.features.accounts.quotas import Quotas
from cardarena_services.features.refusals import OverLimit
from cardarena_services.runtime.settings import Settings
from harness.support import wait_until

ADA = Owner(name_key="ada")


def replicas(database, **limits):
    return [Quotas(Settings(**limits), database) for _ in range(2)]


def let_lapse(database):
    with database.writing() as session:
        session.exec(update(QuotaUse).values(lapses_at=now() - timedelta(seconds=1)))


def test_racing_replicas_allow_exactly_the_quota_until_it_lapses(database):
    both = replicas(database, uploads_an_hour=5)
    with ThreadPoolExecutor(6) as pool:
        calls = [pool.submit(both[at % 2].count_upload, ADA) for at in range(12)]

    refusals = [call.exception() for call in calls if call.exception()]
    assert [type(each) for each in refusals] == [OverLimit] * 7
    both[0].count_upload(Owner(name_key="another"))
    let_lapse(database)
    both[1].count_upload(ADA)


def test_a_stream_counts_everywhere_while_its_process_renews_it(database):
    here, there = replicas(database, streams_an_owner=1)

    def renewed():
        with database.reading() as session:
            return session.exec(select(QuotaUse).where(QuotaUse.lapses_at > now())).all()

    async def open_there():
        async with there.streaming(ADA):
            pass

    async def streams():
        async with here.streaming(ADA):
            let_lapse(database)
            await open_there()
            with here.renewing():
                wait_until(renewed, "a renewal")
            with pytest.raises(OverLimit, match="1 streams open at once"):
                await open_there()
        await open_there()

    asyncio.run(streams())
