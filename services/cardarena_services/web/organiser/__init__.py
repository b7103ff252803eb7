"""The organiser's pages. They only translate: `admin` calls the same actions."""

from fastapi import APIRouter

from cardarena_services.web.organiser import contest, people, rosters, running, signing_in

router = APIRouter(include_in_schema=False)
for _part in (signing_in, contest, people, rosters, running):
    router.include_router(_part.router, prefix="/organiser")
