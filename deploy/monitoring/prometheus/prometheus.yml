global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: cardarena
    # Compose gives a service's name an address for each replica.
    # The Runner is out of reach on its own network, so Matchmaking reports on it.
    dns_sd_configs:
      - names: [engine, matchmaking, rating, house-worker, network-worker, gateway, web]
        type: A
        port: 9100
        refresh_interval: 15s
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
