# For `promtool test rules`. Each alert fires on its trouble, and not before or beside it.
rule_files: [../../deploy/monitoring/prometheus/alerts.yml]
tests:
  - name: one service leaves DNS, one stops answering, and one loses only a replica
    interval: 1m
    input_series:
      - { series: 'up{service="engine"}', values: 1x4 stale }
      - { series: 'up{service="web"}', values: 1x4 0x10 }
      - { series: 'up{service="gateway", instance="a"}', values: 1x4 0x10 }
      - { series: 'up{service="gateway", instance="b"}', values: 1x15 }
      - { series: 'up{service="matchmaking"}', values: 1x15 }
      - { series: 'up{service="rating"}', values: 1x15 }
      - { series: 'up{service="house-worker"}', values: 1x15 }
      - { series: 'up{service="network-worker"}', values: 1x15 }
    alert_rule_test:
      - { eval_time: 6m, alertname: ServiceDown }
      - eval_time: 9m
        alertname: ServiceDown
        exp_alerts:
          - { exp_labels: { service: engine }, exp_annotations: { summary: No engine is answering. } }
          - { exp_labels: { service: web }, exp_annotations: { summary: No web is answering. } }

  - name: scheduling stops
    interval: 15s
    input_series:
      - { series: 'cardarena_scheduling_rounds_total{service="matchmaking"}', values: 0+5x20 100x40 }
      - { series: 'cardarena_scheduling_rounds_total{service="web"}', values: 0x60 }
    alert_rule_test:
      - { eval_time: 5m, alertname: SchedulingStalled }
      - eval_time: 10m
        alertname: SchedulingStalled
        exp_alerts:
          - exp_annotations: { summary: "Matchmaking is up, but cannot use the database or the broker." }

  - name: the house queue loses its worker, while the network queue is only busy
    interval: 1m
    input_series:
      - { series: 'cardarena_worker_slots{queue="house"}', values: 1x4 0x15 }
      - { series: 'cardarena_queued_matches{queue="house"}', values: 1x20 }
      - { series: 'cardarena_running_matches{queue="house"}', values: 1x4 0x15 }
      - { series: 'cardarena_worker_slots{queue="network"}', values: 32x20 }
      - { series: 'cardarena_queued_matches{queue="network"}', values: 9x20 }
      - { series: 'cardarena_running_matches{queue="network"}', values: 32x20 }
    alert_rule_test:
      - { eval_time: 6m, alertname: NoWorkers }
      - { eval_time: 9m, alertname: MatchesNotStarting }
      - eval_time: 8m
        alertname: NoWorkers
        exp_alerts:
          - { exp_labels: { queue: house }, exp_annotations: { summary: No worker is taking house matches. } }
      - eval_time: 11m
        alertname: MatchesNotStarting
        exp_alerts:
          - exp_labels: { queue: house }
            exp_annotations: { summary: "Matches wait on the house queue, and none is being played." }

  - name: bots' faults and one restart pass, but lasting faults of ours do not
    interval: 1m
    input_series:
      - { series: 'cardarena_faults_total{blame="bot", kind="timeout"}', values: 0+100x60 }
      - { series: 'cardarena_faults_total{blame="arena", kind="void"}', values: 0x4 24x25 24+3x30 }
    alert_rule_test:
      - { eval_time: 10m, alertname: ArenaFaults }
      - { eval_time: 17m, alertname: ArenaFaults }
      - eval_time: 55m
        alertname: ArenaFaults
        exp_alerts:
          - exp_annotations: { summary: The arena keeps losing matches through its own fault. }

  - name: one ladder's refits stop
    interval: 1m
    input_series:
      - { series: 'cardarena_refit_age_seconds{ladder="a"}', values: 0+60x10 }
      - { series: 'cardarena_refit_age_seconds{ladder="b"}', values: 2x10 }
    alert_rule_test:
      - { eval_time: 3m, alertname: RatingsStale }
      - eval_time: 6m
        alertname: RatingsStale
        exp_alerts:
          - exp_labels: { ladder: a }
            exp_annotations: { summary: Results on a are not reaching its ratings. }

  - name: the Runner goes
    interval: 1m
    input_series:
      - { series: 'cardarena_hosting{part="runner"}', values: 1x4 0x5 }
    alert_rule_test:
      - { eval_time: 4m, alertname: NotHosting }
      - eval_time: 8m
        alertname: NotHosting
        exp_alerts:
          - exp_annotations: { summary: No Runner can play submitted bots. }
