# ../stateless.yaml adds what the four Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: projection
  labels: { app.kubernetes.io/component: projection, bloom/tier: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: projection }
  template:
    metadata:
      labels: { app.kubernetes.io/component: projection, bloom/tier: service }
    spec:
      containers:
        - name: service
          args: [serve, projection]
          envFrom:
            - configMapRef: { name: bloom-settings }
          env:
            - { name: BLOOM_NATS_USER, value: projection }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-projection, key: password } }
            - name: BLOOM_DATABASE_URL
              valueFrom: { secretKeyRef: { name: database, key: url } }
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { memory: 1Gi }
