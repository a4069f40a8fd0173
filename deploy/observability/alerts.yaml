# Prometheus rules for one Bloom. Collect its metrics by scraping or by OTLP, and not by both.
groups:
  - name: bloom-services
    rules:
      - alert: BloomServiceMissing
        expr: >-
          absent(bloom_ready{bloom_service="ingress"})
          or absent(bloom_ready{bloom_service="orchestrator"})
          or absent(bloom_ready{bloom_service="agent-runner"})
          or absent(bloom_ready{bloom_service="git-worker"})
          or absent(bloom_ready{bloom_service="notifier"})
          or absent(bloom_ready{bloom_service="projection"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.bloom_service }} reports. See whether it runs, and is collected from.

      - alert: BloomServiceNotReady
        expr: max by (bloom_service) (bloom_ready) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No {{ $labels.bloom_service }} is ready. Its /readyz says why.

      - alert: BloomRequestsFailing
        expr: >-
          sum(rate(http_server_request_duration_seconds_count{bloom_service="ingress", http_response_status_code=~"5.."}[10m]))
          / sum(rate(http_server_request_duration_seconds_count{bloom_service="ingress"}[10m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of requests fail. The log of ingress has the causes.

  - name: bloom-work
    rules:
      - alert: BloomDeadLetters
        expr: max(bloom_dead_letters) > 0
        labels: { severity: warning }
        annotations:
          summary: Dead letters are kept. `bloom dead-letters list` shows each with its cause.

      - alert: BloomDecisionsBehind
        expr: max by (stream) (bloom_consumer_lag{stream=~"INBOX|LOG"}) > 100
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The orchestrator is behind on {{ $labels.stream }}. See its log, and the disk of NATS.

      - alert: BloomStepsSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(bloom_step_duration_seconds_bucket[10m]))) > 2
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Commands wait over two seconds for a decision. See the load on NATS and the orchestrator.

      - alert: BloomJobsWaiting
        # Turns and checks wait for their slots as a matter of course.
        expr: max by (consumer) (bloom_consumer_lag{stream="JOBS", consumer!~"turn|check"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Jobs wait in the {{ $labels.consumer }} queue. See whether every host is up.

      - alert: BloomSlotsFull
        expr: max by (consumer) (bloom_consumer_lag{stream="JOBS", consumer=~"turn|check"}) > 0
        for: 1h
        labels: { severity: info }
        annotations:
          summary: The {{ $labels.consumer }} queue has had no free slot for an hour. Add slots, or a host.

      - alert: BloomReadModelsBehind
        expr: max(bloom_projection_lag) > 100
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A projection is behind the log. See its log, and the database.

  - name: bloom-models
    rules:
      - alert: BloomModelCallsFailing
        expr: >-
          sum by (gen_ai_provider_name) (rate(gen_ai_client_operation_duration_seconds_count{error_type!=""}[30m]))
          / sum by (gen_ai_provider_name) (rate(gen_ai_client_operation_duration_seconds_count[30m])) > 0.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most calls to {{ $labels.gen_ai_provider_name }} fail. `bloom status` says what each project waits for.

      - alert: BloomSpendingFast
        # A quarter of the default daily budget.
        expr: sum(increase(bloom_spend_usd_total[1h])) > 50
        labels: { severity: warning }
        annotations:
          summary: Over $50 was spent in an hour. `bloom cost` shows where, and `bloom pause --all` stops it.
