# All is well for ten minutes, and then everything goes wrong.
rule_files: [prometheus-rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="tocsin"}', values: 1x10 0x20}
      - {series: tocsin_store_up, values: 1x10 0x20}
      - {series: tocsin_channel_up, values: 1x10 0x20}
      - {series: tocsin_feed_up, values: 1x10 0x20}
      - {series: tocsin_events_unplaced, values: 0x10 1x20}
      - {series: 'tocsin_pushes_queued{priority="5"}', values: 0x10 9x20}
      - {series: 'tocsin_pushes_queued{priority="1"}', values: 9x31}
      - {series: 'tocsin_pushes_total{result="accepted"}', values: 0+10x31}
      - {series: 'tocsin_pushes_total{result="failed"}', values: 0+1x10 20+50x20}
      - {series: tocsin_certificate_expiry_seconds, values: 1815300x31}
    promql_expr_test:
      - {expr: count(ALERTS), eval_time: 10m, exp_samples: []}
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: "{}", value: 8}]}
