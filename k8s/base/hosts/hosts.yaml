# A host is a disk of repos and workspaces, and the two services that work on it.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hosts
  labels: { app.kubernetes.io/component: hosts, bloom/tier: service }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: hosts }
  serviceName: hosts
  podManagementPolicy: Parallel
  template:
    metadata:
      labels: { app.kubernetes.io/component: hosts, bloom/tier: service }
    spec:
      containers:
        - name: agent-runner
          image: bloom-host
          args: [serve, agent-runner]
          envFrom:
            - configMapRef: { name: bloom-settings }
            - secretRef: { name: bloom-model, optional: true }
          env:
            - name: BLOOM_HOST_ID
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - { name: BLOOM_NATS_USER, value: agent-runner }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-agent-runner, key: password } }
            - name: BLOOM_SECRET_KEY
              valueFrom: { secretKeyRef: { name: secret-key, key: BLOOM_SECRET_KEY } }
          ports:
            - { name: operations, containerPort: 9464 }
          startupProbe:
            httpGet: { path: /healthz, port: operations }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: operations }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: operations }
            periodSeconds: 5
            timeoutSeconds: 5
          # Agents, and the builds that they run, count against these.
          resources:
            requests: { cpu: 1, memory: 2Gi }
            limits: { memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/bloom }
            - { name: runner-home, mountPath: /home/bloom }
            - { name: runner-tmp, mountPath: /tmp }
        - name: git-worker
          image: bloom-host
          args: [serve, git-worker]
          envFrom:
            - configMapRef: { name: bloom-settings }
            # The gate keeps these out of commits, so it has to know them.
            - secretRef: { name: bloom-model, optional: true }
            - secretRef: { name: bloom-github, optional: true }
          env:
            - name: BLOOM_HOST_ID
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - { name: BLOOM_NATS_USER, value: git-worker }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-git-worker, key: password } }
            - name: BLOOM_SECRET_KEY
              valueFrom: { secretKeyRef: { name: secret-key, key: BLOOM_SECRET_KEY } }
            - { name: BLOOM_OPERATIONS_PORT, value: '9465' }
            - { name: GIT_CONFIG_GLOBAL, value: /etc/bloom/git/config }
          ports:
            - { name: git-operations, containerPort: 9465 }
          startupProbe:
            httpGet: { path: /healthz, port: git-operations }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: git-operations }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: git-operations }
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/bloom }
            - { name: git-home, mountPath: /home/bloom }
            - { name: git-tmp, mountPath: /tmp }
            - { name: git, mountPath: /etc/bloom/git, readOnly: true }
      volumes:
        - { name: runner-home, emptyDir: { sizeLimit: 1Gi } }
        - { name: runner-tmp, emptyDir: { sizeLimit: 8Gi } }
        - { name: git-home, emptyDir: { sizeLimit: 64Mi } }
        - { name: git-tmp, emptyDir: { sizeLimit: 4Gi } }
        - name: git
          projected:
            defaultMode: 0440
            sources:
              - configMap: { name: git-config }
              - secret: { name: bloom-git, optional: true }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 50Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: hosts
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: hosts }
  ports:
    - { name: operations, port: 9464 }
    - { name: git-operations, port: 9465 }
