# ../stateless.yaml adds what the four Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: notifier
  labels: { app.kubernetes.io/component: notifier, bloom/tier: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: notifier }
  template:
    metadata:
      labels: { app.kubernetes.io/component: notifier, bloom/tier: service }
    spec:
      containers:
        - name: service
          args: [serve, notifier]
          envFrom:
            - configMapRef: { name: bloom-settings }
            - secretRef: { name: bloom-chat, optional: true }
          env:
            - { name: BLOOM_NATS_USER, value: notifier }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-notifier, key: password } }
          resources:
            requests: { cpu: 50m, memory: 160Mi }
            limits: { memory: 512Mi }
