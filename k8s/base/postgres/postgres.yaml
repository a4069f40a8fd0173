# It holds only read models, which projection rebuilds from the log.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
  labels: { app.kubernetes.io/component: postgres }
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: postgres }
  serviceName: postgres
  replicas: 1
  template:
    metadata:
      labels: { app.kubernetes.io/component: postgres }
    spec:
      containers:
        - name: postgres
          image: postgres
          env:
            - { name: POSTGRES_USER, value: bloom }
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: database, key: password } }
            # PostgreSQL must own its folder, and the volume's top is root's.
            - { name: PGDATA, value: /var/lib/postgresql/data/bloom }
          ports:
            - { name: postgres, containerPort: 5432 }
          startupProbe:
            exec: { command: [pg_isready, --host, 127.0.0.1, --username, bloom] }
            periodSeconds: 5
            timeoutSeconds: 5
            failureThreshold: 120
          livenessProbe:
            exec: { command: [pg_isready, --host, 127.0.0.1, --username, bloom] }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            exec: { command: [pg_isready, --host, 127.0.0.1, --username, bloom] }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
            # The image's own user.
            runAsUser: 70
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: run, mountPath: /var/run/postgresql }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - { name: run, emptyDir: { sizeLimit: 16Mi } }
        - { name: tmp, emptyDir: { sizeLimit: 64Mi } }
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 10Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: postgres }
  ports:
    - { name: postgres, port: 5432 }
