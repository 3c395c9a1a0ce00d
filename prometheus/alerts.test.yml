# Run with: promtool test rules prometheus/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 5m

tests:
  - name: a fault that lasts is one alert, however many replicas report it
    interval: 5m
    input_series:
      - series: 'berth_reservation_degraded_sub_blocks{instance="a",owner_project="p",zone="z",reservation="train"}'
        values: 0 2 2 2 0
      - series: 'berth_reservation_degraded_sub_blocks{instance="b",owner_project="p",zone="z",reservation="train"}'
        values: 0 2 2 2 0
      - series: 'berth_reservation_degraded_sub_blocks{instance="a",owner_project="p",zone="z",reservation="dev"}'
        values: 0 0 0 0 0
    alert_rule_test:
      - eval_time: 10m
        alertname: ReservationDegraded
      - eval_time: 15m
        alertname: ReservationDegraded
        exp_alerts:
          - exp_labels: { severity: critical, owner_project: p, zone: z, reservation: train }
            exp_annotations:
              summary: "train has degraded sub-blocks: 2."
      - eval_time: 20m
        alertname: ReservationDegraded

  - name: maintenance and the end are announced as they come near
    interval: 5m
    input_series:
      - series: 'berth_reservation_next_maintenance_timestamp_seconds{instance="a",owner_project="p",zone="z",reservation="train"}'
        values: 259600+0x3
      - series: 'berth_reservation_end_timestamp_seconds{instance="a",owner_project="p",zone="z",reservation="train"}'
        values: 2592400+0x3
    alert_rule_test:
      - eval_time: 5m
        alertname: ReservationMaintenanceSoon
      - eval_time: 10m
        alertname: ReservationMaintenanceSoon
        exp_alerts:
          - exp_labels: { severity: warning, owner_project: p, zone: z, reservation: train }
            exp_annotations:
              summary: "Maintenance of train starts within 3 days."
      - eval_time: 5m
        alertname: ReservationEnding
      - eval_time: 10m
        alertname: ReservationEnding
        exp_alerts:
          - exp_labels: { severity: warning, owner_project: p, zone: z, reservation: train }
            exp_annotations:
              summary: "train ends within 30 days."

  - name: idle chips and GPUs count for every cause, and unknown use does not
    interval: 5m
    input_series:
      - series: 'berth_reservation_reserved_chips{instance="a",owner_project="p",zone="z",reservation="train"}'
        values: 100+0x300
      - series: 'berth_reservation_idle_chips{instance="a",owner_project="p",zone="z",reservation="train",cause="free"}'
        values: 40+0x300
      - series: 'berth_reservation_idle_chips{instance="a",owner_project="p",zone="z",reservation="train",cause="stranded"}'
        values: 40+0x300
      - series: 'berth_reservation_reserved_gpus{instance="a",owner_project="p",zone="z",reservation="serve"}'
        values: 80+0x300
      - series: 'berth_reservation_idle_gpus{instance="a",owner_project="p",zone="z",reservation="serve",cause="unknown"}'
        values: 72+0x300
      - series: 'berth_reservation_reserved_chips{instance="a",owner_project="p",zone="z",reservation="busy"}'
        values: 100+0x300
      - series: 'berth_reservation_idle_chips{instance="a",owner_project="p",zone="z",reservation="busy",cause="free"}'
        values: 75+0x300
      - series: 'berth_reservation_reserved_chips{instance="a",owner_project="p",zone="z",reservation="unreported"}'
        values: 100+0x300
    alert_rule_test:
      - eval_time: 23h
        alertname: ReservationMostlyIdle
      - eval_time: 24h
        alertname: ReservationMostlyIdle
        exp_alerts:
          - exp_labels: { severity: info, owner_project: p, zone: z, reservation: train }
            exp_annotations:
              summary: "train is 80% idle, and has been mostly idle for a day."
          - exp_labels: { severity: info, owner_project: p, zone: z, reservation: serve }
            exp_annotations:
              summary: "serve is 90% idle, and has been mostly idle for a day."

  - name: silence is reported
    interval: 5m
    input_series:
      - series: 'berth_owner_project_up{instance="a",owner_project="p"}'
        values: 1 0 0 0 0
      - series: 'berth_omitted_reservations{instance="a"}'
        values: 0 0 0 0 0 stale
    alert_rule_test:
      - eval_time: 15m
        alertname: BerthCannotReadProject
      - eval_time: 20m
        alertname: BerthCannotReadProject
        exp_alerts:
          - exp_labels: { severity: warning, owner_project: p }
            exp_annotations:
              summary: "Berth's watcher cannot read p, so its reservations raise no alerts."
      - eval_time: 35m
        alertname: BerthFiguresMissing
      - eval_time: 40m
        alertname: BerthFiguresMissing
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: "No Berth is giving capacity figures, so no reservation raises an alert."
