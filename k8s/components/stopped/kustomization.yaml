# For a restore: NATS and the disks are there, and no service runs. `k8s/install --stopped` adds it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
replicas:
  - { name: ingress, count: 0 }
  - { name: orchestrator, count: 0 }
  - { name: notifier, count: 0 }
  - { name: projection, count: 0 }
patches:
  - path: hosts.yaml
