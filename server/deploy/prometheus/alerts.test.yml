# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: every alert fires for a sick node, and none for a well one
    interval: 15s
    input_series:
      - { series: 'up{job="pincer", instance="sick"}', values: 0x60 }
      - { series: 'up{job="pincer", instance="well"}', values: 1x60 }
      - { series: 'pincer_save_failures_total{instance="sick"}', values: 0+1x60 }
      - { series: 'pincer_save_failures_total{instance="well"}', values: 0 1x59 }
      - { series: 'pincer_tick_delay_seconds_bucket{instance="sick", le="0.05"}', values: 0+280x60 }
      - { series: 'pincer_tick_delay_seconds_bucket{instance="sick", le="0.1"}', values: 0+300x60 }
      - { series: 'pincer_tick_delay_seconds_bucket{instance="sick", le="+Inf"}', values: 0+300x60 }
      - { series: 'pincer_tick_delay_seconds_bucket{instance="well", le="0.05"}', values: 0+299x60 }
      - { series: 'pincer_tick_delay_seconds_bucket{instance="well", le="0.1"}', values: 0+300x60 }
      - { series: 'pincer_tick_delay_seconds_bucket{instance="well", le="+Inf"}', values: 0+300x60 }
      - { series: 'pincer_room_failures_total{instance="sick"}', values: 0x40 1x19 }
      - { series: 'pincer_room_failures_total{instance="well"}', values: 0x60 }
      - { series: 'pincer_rooms_set_aside_total{instance="sick"}', values: _x40 1x19 }
      - { series: 'pincer_rooms_set_aside_total{instance="well"}', values: 1x60 }
      - { series: 'pincer_errors_total{instance="sick", code="server_full"}', values: 0+5x60 }
      - { series: 'pincer_errors_total{instance="well", code="timeout"}', values: 0+5x60 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 14m
        exp_samples:
          - { labels: '{instance="sick"}', value: 6 }
