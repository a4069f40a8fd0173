# Opens the way to a collector, and from Prometheus, in the namespace `monitoring`.
# Nothing is exported until your overlay sets OTEL_EXPORTER_OTLP_ENDPOINT.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - metrics.yaml
