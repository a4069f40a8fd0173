# Lists every service's /metrics, ready or not, for a ServiceMonitor or endpoint discovery.
apiVersion: v1
kind: Service
metadata:
  name: metrics
  labels: { app.kubernetes.io/name: bloom, app.kubernetes.io/component: metrics }
  annotations: { prometheus.io/scrape: 'true' }
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { bloom/tier: service }
  ports:
    - { name: operations, port: 9464, targetPort: operations }
    - { name: git-operations, port: 9465, targetPort: git-operations }
---
# Scrapes come in, and OTLP over HTTP goes out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: telemetry }
spec:
  podSelector: { matchLabels: { bloom/tier: service } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
      ports: [{ port: 9464 }, { port: 9465 }]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
      ports: [{ port: 4318 }]
