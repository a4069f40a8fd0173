apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
  labels: { app.kubernetes.io/component: nats }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: nats }
  serviceName: nats
  replicas: 1
  podManagementPolicy: Parallel
  template:
    metadata:
      labels: { app.kubernetes.io/component: nats }
    spec:
      containers:
        - name: nats
          image: nats
          command: [nats-server, --config, /etc/nats/nats.conf]
          env:
            - name: POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            # Well under the volume's size: at this limit NATS refuses cleanly, and on a full disk it does not.
            - { name: MAX_FILE_STORE, value: 16GB }
            # Go does not see the container's limit.
            - { name: GOMEMLIMIT, value: 1600MiB }
            - name: INGRESS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-ingress, key: password } }
            - name: ORCHESTRATOR_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-orchestrator, key: password } }
            - name: AGENT_RUNNER_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-agent-runner, key: password } }
            - name: GIT_WORKER_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-git-worker, key: password } }
            - name: NOTIFIER_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-notifier, key: password } }
            - name: PROJECTION_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-projection, key: password } }
            - name: OPERATOR_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-operator, key: password } }
          ports:
            - { name: client, containerPort: 4222 }
            - { name: monitor, containerPort: 8222 }
          # Only the start waits for the streams, so that a lost quorum restarts nothing.
          startupProbe:
            httpGet: { path: /healthz, port: monitor }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 180
          livenessProbe:
            httpGet: { path: '/healthz?js-enabled-only=true', port: monitor }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: '/healthz?js-server-only=true', port: monitor }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 200m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: config, mountPath: /etc/nats, readOnly: true }
      volumes:
        - { name: config, configMap: { name: nats-config } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  clusterIP: None
  # The nodes of a cluster must find one another before any of them is ready.
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/component: nats }
  ports:
    - { name: client, port: 4222 }
