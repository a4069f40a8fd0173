# What every pod shares, whatever its kind.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: each
spec:
  template:
    spec:
      automountServiceAccountToken: false
      # A Service named "bloom" would otherwise set BLOOM_PORT.
      enableServiceLinks: false
      # Bloom gives itself 60 seconds to drain.
      terminationGracePeriodSeconds: 75
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
