# One pod of each at a time. With a single replica, a node can still be drained.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: ingress }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/component: ingress } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: orchestrator }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/component: orchestrator } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: notifier }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/component: notifier } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: projection }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/component: projection } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: hosts }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/component: hosts } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: nats }
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: { app.kubernetes.io/component: nats } }
