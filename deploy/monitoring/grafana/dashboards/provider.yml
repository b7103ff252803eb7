apiVersion: 1
providers:
  - { name: cardarena, type: file, options: { path: /etc/grafana/provisioning/dashboards } }
