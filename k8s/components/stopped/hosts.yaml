apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hosts
spec:
  template:
    spec:
      containers:
        - { name: agent-runner, $patch: delete }
        - name: git-worker
          command: [tini, --, sleep]
          args: [infinity]
          startupProbe: null
          livenessProbe: null
          readinessProbe: null
          env:
            - { name: BLOOM_NATS_USER, value: operator }
            - name: BLOOM_NATS_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-operator, key: password } }
