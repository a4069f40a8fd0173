apiVersion: apps/v1
kind: Deployment
metadata:
  name: each
spec:
  template:
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app.kubernetes.io/name: bloom } }
          matchLabelKeys: [app.kubernetes.io/component]
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: { app.kubernetes.io/name: bloom } }
          matchLabelKeys: [app.kubernetes.io/component]
