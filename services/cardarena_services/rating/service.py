"""Serves ratings, and keeps the stored ones fresh."""

import grpc
from sqlmodel import col, select

from cardarena.v1 import rating_pb2
from cardarena.v1.rating_pb2 import GetRatingsRequest, GetRatingsResponse
from cardarena.v1.rating_pb2_grpc import RatingServiceServicer, add_RatingServiceServicer_to_server
from cardarena_services.db.database import Database
from cardarena_services.db.schema import open_database
from cardarena_services.features.bots.models import LISTED, BotVersion
from cardarena_services.features.ratings.models import Ranking, Rating
from cardarena_services.features.ratings.refit import Refitter
from cardarena_services.runtime.periodic import Periodic
from cardarena_services.runtime.serving import internal_server, serve_until_stopped
from cardarena_services.runtime.settings import Settings

_LOOK_SECONDS = 1.0
_TOLD = {"version_id", "rating", "deviation", "tables", "provisional", "gain"}


class RatingService(RatingServiceServicer):
    def __init__(self, database: Database) -> None:
        self._database = database
        self._refitter = Refitter(database)

    def GetRatings(
        self, request: GetRatingsRequest, context: grpc.ServicerContext
    ) -> GetRatingsResponse:
        with self._database.reading() as session:
            if request.ranking_id >= 2**63 or not session.get(Ranking, request.ranking_id):
                context.abort(grpc.StatusCode.NOT_FOUND, f"no ranking {request.ranking_id}")
        self._refitter.refit(request.ranking_id)
        with self._database.reading() as session:
            ranking = session.get_one(Ranking, request.ranking_id)
            ratings = select(Rating).join(BotVersion).where(Rating.ranking_id == ranking.id)
            if not ranking.final:
                ratings = ratings.where(col(BotVersion.status).in_(LISTED))
            response = GetRatingsResponse(revision=ranking.fitted_revision)
            for row in session.exec(ratings.order_by(col(Rating.rating).desc())):
                response.ratings.add(**row.model_dump(include=_TOLD))
        if ranking.fitted_at:
            response.fitted_at.FromDatetime(ranking.fitted_at)
        return response

    def refit_stale(self) -> None:
        with self._database.reading() as session:
            behind = select(Ranking.id).where(Ranking.fitted_revision != Ranking.revision)
            stale = session.exec(behind).all()
        for ranking_id in stale:
            self._refitter.refit(ranking_id)


def serve(settings: Settings) -> None:
    server = internal_server(settings.strong_secret())
    service = RatingService(open_database(settings))
    add_RatingServiceServicer_to_server(service, server)
    with Periodic("refitting", _LOOK_SECONDS, service.refit_stale):
        serve_until_stopped(settings, server, rating_pb2.DESCRIPTOR)
