apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: hosts
spec:
  template:
    spec:
      hostUsers: null
      containers:
        - name: agent-runner
          securityContext:
            seccompProfile: null
            appArmorProfile: null
            procMount: null
