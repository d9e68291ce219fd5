groups:
  - name: pincer
    rules:
      - alert: PincerDown
        expr: up{job="pincer"} == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: PincerSavesFailing
        expr: rate(pincer_save_failures_total[1m]) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.instance }} cannot save. Do not restart it until the database is back."

      # 0.05 s is the time between ticks at the default rate.
      - alert: PincerTicksLate
        expr: histogram_quantile(0.99, rate(pincer_tick_delay_seconds_bucket[2m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is overloaded: over 1% of its ticks are a whole tick late."

      - alert: PincerRoomFailed
        expr: increase(pincer_room_failures_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "A fault ended a room on {{ $labels.instance }}. The log has the cause."

      - alert: PincerRoomSetAside
        # Rooms come back as a node starts, so the first scrape may already have the count.
        expr: pincer_rooms_set_aside_total > 0 unless pincer_rooms_set_aside_total == pincer_rooms_set_aside_total offset 10m
        labels: { severity: warning }
        annotations:
          summary: "A stored room could not come back on {{ $labels.instance }}. The log has the cause."

      - alert: PincerFull
        expr: rate(pincer_errors_total{code="server_full"}[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is turning players away."
