global:
  scrape_interval: 15s
  evaluation_interval: 15s

# To be told of alerts, add an `alerting` section that names your Alertmanager.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: pincer
    # Each node's own port: through the proxy, each scrape would reach a different one. Each
    # node names this Prometheus's address in --metrics-from.
    static_configs:
      - targets: [node1:7777, node2:7777, node3:7777]
