# The notifier has none: one replica sends, and the other stands by.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: ingress }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: ingress }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: orchestrator }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: orchestrator }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: projection }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: projection }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: hosts }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: hosts }
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } }
  behavior:
    scaleUp: { stabilizationWindowSeconds: 300 }
    # An idle host still holds workspaces, so only a person takes one away.
    scaleDown: { selectPolicy: Disabled }
