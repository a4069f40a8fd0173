apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  replicas: 3
  template:
    spec:
      # Two on one node would lose the quorum together.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: { matchLabels: { app.kubernetes.io/component: nats } }
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector: { matchLabels: { app.kubernetes.io/component: nats } }
      containers:
        - name: nats
          ports:
            - { name: cluster, containerPort: 6222 }
          # NATS puts no variable inside a string, so Kubernetes does, from those listed before.
          env:
            - name: POD_NAME
            - name: ROUTE_PASSWORD
              valueFrom: { secretKeyRef: { name: nats-route, key: password } }
            - { name: ADVERTISE, value: '"$(POD_NAME).nats:6222"' }
            - { name: ROUTE_0, value: '"nats://route:$(ROUTE_PASSWORD)@nats-0.nats:6222"' }
            - { name: ROUTE_1, value: '"nats://route:$(ROUTE_PASSWORD)@nats-1.nats:6222"' }
            - { name: ROUTE_2, value: '"nats://route:$(ROUTE_PASSWORD)@nats-2.nats:6222"' }
