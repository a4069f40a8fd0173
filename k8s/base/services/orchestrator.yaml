# ../stateless.yaml adds what the four Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchestrator
  labels: { app.kubernetes.io/component: orchestrator, bloom/tier: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: orchestrator }
  template:
    metadata:
      labels: { app.kubernetes.io/component: orchestrator, bloom/tier: service }
    spec:
      containers:
        - name: service
          args: [serve, orchestrator]
          envFrom:
            - configMapRef: { name: bloom-settings }
          env:
            - { name: BLOOM_NATS_USER, value: orchestrator }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-orchestrator, key: password } }
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { memory: 1Gi }
