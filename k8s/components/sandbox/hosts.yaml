apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hosts
spec:
  template:
    spec:
      # No user of the pod is a user of the node. Kubernetes unmasks /proc only then.
      hostUsers: false
      containers:
        - name: agent-runner
          securityContext:
            # The runtime's profiles forbid making a user namespace, and mounting inside it.
            seccompProfile: { type: Unconfined }
            appArmorProfile: { type: Unconfined }
            # The kernel mounts no new /proc while parts of the old one are covered.
            procMount: Unmasked
