# docs/operations.md says what to do about each.
groups:
  - name: cardarena
    rules:
      - record: cardarena:answering
        expr: up == 1

      # A stopped container leaves DNS, so it is absent rather than down.
      - alert: ServiceDown
        expr: >
          absent(cardarena:answering{service="engine"})
          or absent(cardarena:answering{service="matchmaking"})
          or absent(cardarena:answering{service="rating"})
          or absent(cardarena:answering{service="house-worker"})
          or absent(cardarena:answering{service="network-worker"})
          or absent(cardarena:answering{service="gateway"})
          or absent(cardarena:answering{service="web"})
        for: 2m
        annotations:
          summary: No {{ $labels.service }} is answering.

      - alert: SchedulingStalled
        expr: sum(rate(cardarena_scheduling_rounds_total[1m])) == 0
        for: 2m
        annotations:
          summary: Matchmaking is up, but cannot use the database or the broker.

      - alert: NoWorkers
        expr: max by (queue) (cardarena_worker_slots) == 0
        for: 2m
        annotations:
          summary: No worker is taking {{ $labels.queue }} matches.

      - alert: MatchesNotStarting
        expr: >
          max by (queue) (cardarena_queued_matches) > 0
          and max by (queue) (cardarena_running_matches) == 0
        for: 5m
        annotations:
          summary: Matches wait on the {{ $labels.queue }} queue, and none is being played.

      - alert: ArenaFaults
        expr: sum(increase(cardarena_faults_total{blame="arena"}[10m])) > 10
        for: 10m
        annotations:
          summary: The arena keeps losing matches through its own fault.

      - alert: RatingsStale
        expr: max by (ladder) (cardarena_refit_age_seconds) > 120
        for: 2m
        annotations:
          summary: Results on {{ $labels.ladder }} are not reaching its ratings.

      - alert: NotHosting
        expr: max(cardarena_hosting) == 0
        for: 2m
        annotations:
          summary: No Runner can play submitted bots.
