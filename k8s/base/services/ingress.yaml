# ../stateless.yaml adds what the four Deployments share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ingress
  labels: { app.kubernetes.io/component: ingress, bloom/tier: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: ingress }
  template:
    metadata:
      labels: { app.kubernetes.io/component: ingress, bloom/tier: service }
    spec:
      containers:
        - name: service
          args: [serve, ingress]
          envFrom:
            - configMapRef: { name: bloom-settings }
            - secretRef: { name: bloom-ingress, optional: true }
            - secretRef: { name: bloom-chat, optional: true }
          env:
            # For `kubectl exec deploy/ingress -- bloom ...`.
            - { name: BLOOM_URL, value: 'http://127.0.0.1:7420' }
            - { name: BLOOM_NATS_USER, value: ingress }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-ingress, key: password } }
            - name: BLOOM_TOKEN
              valueFrom: { secretKeyRef: { name: owner-token, key: BLOOM_TOKEN } }
            - name: BLOOM_SECRET_KEY
              valueFrom: { secretKeyRef: { name: secret-key, key: BLOOM_SECRET_KEY } }
          ports:
            - { name: http, containerPort: 7420 }
          lifecycle:
            # Requests still arrive until every node has heard that this pod is going.
            preStop: { sleep: { seconds: 5 } }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { memory: 512Mi }
          volumeMounts:
            - {
                name: config,
                mountPath: /var/lib/bloom/config.yaml,
                subPath: config.yaml,
                readOnly: true,
              }
      volumes:
        - { name: config, configMap: { name: bloom-config } }
---
apiVersion: v1
kind: Service
metadata:
  name: ingress
spec:
  selector: { app.kubernetes.io/component: ingress }
  ports:
    - { name: http, port: 7420 }
