# Alerts for one fleet. Every center reports the gauges of the whole fleet, which is why those take `max`.
# "critical" means that players or results are affected now. docs/concepts/failures.md explains each failure.
groups:
  - name: tickwarden
    rules:
      - alert: TickwardenNoWorkingCenter
        expr: absent(tickwarden_center_store_up == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No center is up and can write to the database.
          description: Matches play on, but none can start, move or get its result. Look at the centers and at PostgreSQL.

      - alert: TickwardenCenterCannotWrite
        expr: tickwarden_center_store_up == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The center {{ $labels.instance }} cannot write to the database.
          description: Its log names the cause.

      - alert: TickwardenCenterErrors
        expr: sum(increase(tickwarden_center_http_responses_total{status="500"}[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A center has answered with status 500.
          description: Its log names the cause, such as a stored file that has been changed.

      - alert: TickwardenCenterRefuses
        expr: sum(rate(tickwarden_center_http_responses_total{status="503"}[5m])) > 0.05 * sum(rate(tickwarden_center_http_responses_total[5m]))
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Centers refuse over 5% of requests with status 503.
          description: They are overloaded, or the fleet has no room. The answers say which.

      - alert: TickwardenNoBattleServer
        expr: max(tickwarden_center_ready_battle_servers) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No battle server takes rooms.
          description: New matches are refused. Start one.

      - alert: TickwardenRoomsNearlyFull
        expr: max(tickwarden_center_rooms) > 0.8 * max(tickwarden_center_room_capacity > 0)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 80% of the rooms are in use.
          description: The matches of a server that is lost may have nowhere to go. Add battle servers.

      - alert: TickwardenStreamingNearlyFull
        expr: sum(tickwarden_battle_game_cores_used) > 0.8 * sum(tickwarden_battle_game_core_capacity)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Streamed matches take over 80% of the cores that they may.
          description: Add battle servers, or raise game_cores.

      - alert: TickwardenServerLost
        expr: max by (role, host) (tickwarden_center_lost_servers_by_host) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.role }} on {{ $labels.host }} fell silent without having stopped.
          description: This ends after an hour, or when another server starts on that host.

      - alert: TickwardenServerCutOff
        expr: tickwarden_battle_center_up == 0 or tickwarden_check_center_up == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: No center hears {{ $labels.instance }}.
          description: Look at the network between them, and at its cluster key.

      - alert: TickwardenSpoolFailing
        expr: tickwarden_battle_spool_failing == 1
        labels: { severity: critical }
        annotations:
          summary: The spool of {{ $labels.instance }} is full or cannot be written.
          description: Its matches' logs are only in memory. Do not stop it until a center hears it again.

      - alert: TickwardenFramesLate
        expr: histogram_quantile(0.99, sum by (instance, le) (rate(tickwarden_battle_frame_lateness_seconds_bucket[5m]))) > 0.025
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of the frames of {{ $labels.instance }} close more than 25 ms late.
          description: It is short of processor time. Lower rooms_per_shard, or lift its CPU limit.

      - alert: TickwardenRoomPanicked
        expr: increase(tickwarden_battle_room_panics_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: A room of {{ $labels.instance }} has panicked, and its match was cut.
          description: This is a fault in Tickwarden. Report it, with the server's log.

      - alert: TickwardenNoCheckServer
        expr: max(tickwarden_center_check_servers) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: There is no check server.
          description: Results wait, and new matches will be refused. Start one.

      - alert: TickwardenResultsWaiting
        expr: max(tickwarden_center_check_backlog_age_seconds) > 120
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A result has waited over two minutes for the referee.
          description: At max_backlog_age, that game's new matches are refused. Add check servers, or install the program that `tickwarden status` names.

      - alert: TickwardenMatchesInconclusive
        expr: sum(increase(tickwarden_center_match_events_total{event="inconclusive"}[30m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A match has ended with no verdict.
          description: Its result gives the reason, such as a game that failed or a log that was cut.

      - alert: TickwardenManyDesyncs
        expr: sum(increase(tickwarden_center_match_events_total{event="diverged"}[30m])) > 5 + 0.02 * sum(increase(tickwarden_center_match_events_total{event="finished"}[30m]))
        labels: { severity: warning }
        annotations:
          summary: Clients desync in over 2% of matches.
          description: A new version of the game may not be deterministic. `tickwarden match report` names the fields that differ.

      - alert: TickwardenWebhooksWaiting
        expr: max(tickwarden_center_webhook_backlog_age_seconds) > 300
        labels: { severity: critical }
        annotations:
          summary: A webhook has waited over five minutes.
          description: Your backend is not hearing of results. Look at the receiver, and at `tickwarden status`.

      - alert: TickwardenDamagedRecords
        expr: max(tickwarden_center_damaged_records) > 0
        labels: { severity: warning }
        annotations:
          summary: The store has records that cannot be read.
          description: "`tickwarden status` names them. Restore them from a backup, or delete them."
