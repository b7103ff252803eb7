"""Prometheus metrics. Each service reports those that it sets, at CARDARENA_METRICS_LISTEN."""

from prometheus_client import Counter, Gauge, Histogram, start_http_server

from cardarena.errors import CardarenaError
from cardarena_services.runtime.settings import Settings, split_address

# Set by workers.
TURNS = Counter("cardarena_turns", "Turns in stored matches.", ["ladder"])
MATCH_SECONDS = Histogram(
    "cardarena_match_seconds",
    "From claiming a match to storing it.",
    ["queue"],
    buckets=(0.5, 1, 2.5, 5, 10, 20, 60, 180, 600),
)
FAULTS = Counter(
    "cardarena_faults",
    "Tables that a bot forfeited or a game voided, and attempts at a match that the arena lost.",
    ["blame", "kind"],
)
# Set by Matchmaking, which sees the whole arena even when other parts are down.
QUEUED_MATCHES = Gauge("cardarena_queued_matches", "Matches that no worker has claimed.", ["queue"])
RUNNING_MATCHES = Gauge("cardarena_running_matches", "Matches under a lease.", ["queue"])
WORKER_SLOTS = Gauge("cardarena_worker_slots", "Matches that live workers can play.", ["queue"])
REFIT_AGE = Gauge(
    "cardarena_refit_age_seconds", "How long stored results have waited for a refit.", ["ladder"]
)
HOSTING = Gauge("cardarena_hosting", "1 if a Runner can play submitted bots.", ["part"])
SCHEDULING_ROUNDS = Counter(
    "cardarena_scheduling_rounds", "While this stands still, the gauges above are stale."
)
# Set by Gateways.
CONNECTED_BOTS = Gauge("cardarena_connected_bots", "Bots with an open stream.", ["gateway"])


def serve_metrics(settings: Settings) -> None:
    if settings.metrics_listen is None:
        return
    # Prometheus sees no increase in a series that is born above zero.
    for kind in ("void", "lost_worker"):
        FAULTS.labels("arena", kind)
    host, port = split_address(settings.metrics_listen)
    try:
        start_http_server(port, host)
    except OSError:
        raise CardarenaError(f"cannot serve metrics on {settings.metrics_listen}") from None
