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
      # BLOOM_DRAIN_SECONDS, the 60 that Bloom gives itself after that, and ingress's preStop.
      terminationGracePeriodSeconds: 100
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
