# For `promtool test rules`. A fleet at work raises no alert, and one in trouble raises each.
rule_files: [alerts.yml]
tests:
  - name: a fleet at work
    interval: 1m
    input_series:
      - { series: "tickwarden_center_store_up", values: 1x30 }
      - { series: 'tickwarden_center_http_responses_total{status="200"}', values: 0+1000x30 }
      - { series: 'tickwarden_center_http_responses_total{status="500"}', values: 3x30 }
      - { series: 'tickwarden_center_http_responses_total{status="503"}', values: 0+10x30 }
      - { series: "tickwarden_center_ready_battle_servers", values: 2x30 }
      - { series: "tickwarden_center_check_servers", values: 1x30 }
      - { series: 'tickwarden_center_rooms{instance="a"}', values: 700x30 }
      - { series: 'tickwarden_center_rooms{instance="b"}', values: 700x30 }
      - { series: "tickwarden_center_room_capacity", values: 1000x30 }
      - { series: "tickwarden_center_check_backlog_age_seconds", values: 20x30 }
      - { series: "tickwarden_center_webhook_backlog_age_seconds", values: 20x30 }
      - { series: "tickwarden_center_damaged_records", values: 0x30 }
      - { series: 'tickwarden_center_match_events_total{event="finished"}', values: 0+100x30 }
      - { series: 'tickwarden_center_match_events_total{event="diverged"}', values: 0+1x30 }
      - { series: 'tickwarden_center_match_events_total{event="inconclusive"}', values: 2x30 }
      - { series: "tickwarden_battle_game_cores_used", values: 0x30 }
      - { series: "tickwarden_battle_game_core_capacity", values: 0x30 }
      - { series: "tickwarden_battle_center_up", values: 1x30 }
      - { series: "tickwarden_battle_spool_failing", values: 0x30 }
      - { series: "tickwarden_battle_room_panics_total", values: 0x30 }
      - { series: 'tickwarden_battle_frame_lateness_seconds_bucket{le="0.025"}', values: 0+999x30 }
      - { series: 'tickwarden_battle_frame_lateness_seconds_bucket{le="0.1"}', values: 0+1000x30 }
      - { series: 'tickwarden_battle_frame_lateness_seconds_bucket{le="+Inf"}', values: 0+1000x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: a fleet in trouble
    interval: 1m
    input_series:
      - { series: "tickwarden_center_store_up", values: 0x30 }
      - { series: 'tickwarden_center_http_responses_total{status="200"}', values: 0+1000x30 }
      - { series: 'tickwarden_center_http_responses_total{status="500"}', values: 0x25 1x5 }
      - { series: 'tickwarden_center_http_responses_total{status="503"}', values: 0+100x30 }
      - { series: "tickwarden_center_ready_battle_servers", values: 0x30 }
      - { series: "tickwarden_center_check_servers", values: 0x30 }
      - { series: "tickwarden_center_rooms", values: 900x30 }
      - { series: "tickwarden_center_room_capacity", values: 1000x30 }
      - { series: 'tickwarden_center_lost_servers_by_host{role="center",host="a"}', values: 1x30 }
      - { series: "tickwarden_center_check_backlog_age_seconds", values: 0+60x30 }
      - { series: "tickwarden_center_webhook_backlog_age_seconds", values: 0+60x30 }
      - { series: "tickwarden_center_damaged_records", values: 1x30 }
      - { series: 'tickwarden_center_match_events_total{event="finished"}', values: 0+100x30 }
      - { series: 'tickwarden_center_match_events_total{event="diverged"}', values: 0+5x30 }
      - { series: 'tickwarden_center_match_events_total{event="inconclusive"}', values: 0x25 1x5 }
      - { series: "tickwarden_battle_game_cores_used", values: 1.5x30 }
      - { series: "tickwarden_battle_game_core_capacity", values: 1.6x30 }
      - { series: "tickwarden_battle_center_up", values: 0x30 }
      - { series: "tickwarden_battle_spool_failing", values: 1x30 }
      - { series: "tickwarden_battle_room_panics_total", values: 0x25 1x5 }
      - { series: 'tickwarden_battle_frame_lateness_seconds_bucket{le="0.025"}', values: 0+900x30 }
      - { series: 'tickwarden_battle_frame_lateness_seconds_bucket{le="0.1"}', values: 0+1000x30 }
      - { series: 'tickwarden_battle_frame_lateness_seconds_bucket{le="+Inf"}', values: 0+1000x30 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 30m
        exp_samples: [{ labels: "{}", value: 18 }]
