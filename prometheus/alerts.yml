# Alert rules for `berth serve --metrics-capacity`. Add this file to Prometheus's `rule_files`, and route
# by `severity` in Alertmanager. Every replica gives the same figures, so each rule takes their max.
groups:
  - name: berth-capacity
    rules:
      - alert: ReservationDegraded
        expr: max by (owner_project, zone, reservation) (berth_reservation_degraded_sub_blocks) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.reservation }} has degraded sub-blocks: {{ $value }}."

      - alert: ReservationMaintenanceSoon
        expr: max by (owner_project, zone, reservation) (berth_reservation_next_maintenance_timestamp_seconds) - time() < 3 * 86400
        labels:
          severity: warning
        annotations:
          summary: "Maintenance of {{ $labels.reservation }} starts within 3 days."

      - alert: ReservationEnding
        expr: max by (owner_project, zone, reservation) (berth_reservation_end_timestamp_seconds) - time() < 30 * 86400
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.reservation }} ends within 30 days."

      - alert: ReservationMostlyIdle
        expr: |
          max by (owner_project, zone, reservation) (
            sum without (cause) ({__name__=~"berth_reservation_idle_(chips|gpus)"})
            / {__name__=~"berth_reservation_reserved_(chips|gpus)"}
          ) > 0.75
        for: 1d
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.reservation }} is {{ $value | humanizePercentage }} idle, and has been mostly idle for a day."

      # Stale series are dropped, which silences the rules above. These two say so.
      - alert: BerthCannotReadProject
        expr: max by (owner_project) (berth_owner_project_up) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Berth's watcher cannot read {{ $labels.owner_project }}, so its reservations raise no alerts."

      - alert: BerthFiguresMissing
        expr: absent(berth_omitted_reservations)
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "No Berth is giving capacity figures, so no reservation raises an alert."
