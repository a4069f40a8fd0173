# For the contrib build of the OpenTelemetry collector. See docs/operating.md.
receivers:
  otlp:
    protocols:
      http:
        endpoint: 0.0.0.0:4318

processors:
  memory_limiter:
    check_interval: 1s
    limit_mib: 200
  batch: {}

exporters:
  prometheus:
    endpoint: 0.0.0.0:8889
    # Bloom pushes each minute. A replica that has gone must not be counted for long.
    metric_expiration: 150s
  # Only counts spans in the collector's log. Put your trace store's exporter in its place.
  debug: {}

extensions:
  health_check:
    endpoint: 0.0.0.0:13133

service:
  extensions: [health_check]
  pipelines:
    traces:
      receivers: [otlp]
      processors: [memory_limiter, batch]
      exporters: [debug]
    metrics:
      receivers: [otlp]
      processors: [memory_limiter, batch]
      exporters: [prometheus]
