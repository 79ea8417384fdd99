# For a scrape job named tocsin. Do not send these through Tocsin alone.
groups:
  - name: tocsin
    rules:
      - alert: TocsinDown
        expr: up{job="tocsin"} == 0 or absent(up{job="tocsin"})
        for: 1m
        labels: {severity: critical}
        annotations: {summary: Tocsin does not answer.}
      - alert: TocsinStoreDown
        expr: tocsin_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "The database is down or full, so no alert is accepted."}
      - alert: TocsinChannelParked
        expr: tocsin_channel_up == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: A provider takes no pushes. /v1/status gives the cure.}
      - alert: TocsinUrgentPushesWait
        expr: tocsin_pushes_queued{priority=~"4|5"} > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: Urgent pushes have been in the queue for five minutes.}
      - alert: TocsinEventUnplaced
        expr: tocsin_events_unplaced > 0
        labels: {severity: critical}
        annotations: {summary: An official warning has no area. Place it under Review in the console.}
      - alert: TocsinWorkFails
        expr: tocsin_warnings{code=~"help_unheard|(timer|planning|sending|ladder)_failing"} > 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: Someone is going untold. /v1/status says why.}
      - alert: TocsinSomeoneUnreachable
        expr: |
          tocsin_warnings{code=~"no_responder|no_caretaker_reachable|kannel_has_no_link|disk_low"} > 0
            or tocsin_warnings{code=~"(email|sms|voice|webhook)_(failing|undelivered|unreported|limit_reached)"} > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: Someone would go untold. /v1/status gives the cure.}
      - alert: TocsinPushesFail
        expr: |
          sum without (result) (increase(tocsin_pushes_total{result="failed"}[15m]))
            > 20 + sum without (result) (increase(tocsin_pushes_total{result="accepted"}[15m]))
        labels: {severity: warning}
        annotations: {summary: More pushes fail than are accepted.}
      - alert: TocsinFeedFailing
        expr: tocsin_feed_up == 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: An official feed cannot be read.}
      - alert: TocsinCertificateExpires
        expr: tocsin_certificate_expiry_seconds - time() < 21 * 86400
        labels: {severity: warning}
        annotations: {summary: A certificate expires within three weeks.}
