# A start for your own overlay. Copy this folder, and keep what you need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bloom
resources:
  - ../highly-available
components:
  - ../../components/ingress
  - ../../components/telemetry
images:
  - { name: bloom, newName: example.com/team/bloom }
  - { name: bloom-host, newName: example.com/team/bloom-host }
configMapGenerator:
  - name: bloom-settings
    behavior: merge
    literals:
      - BLOOM_PUBLIC_URL=https://bloom.example.com
      # The addresses of your Ingress controller's pods.
      - BLOOM_TRUSTED_PROXIES=10.244.0.0/24
      - OTEL_EXPORTER_OTLP_ENDPOINT=http://collector.monitoring.svc:4318
