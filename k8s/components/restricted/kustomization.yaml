# Takes back what `sandbox` gives, so that every pod meets the `restricted` Pod Security level.
# bubblewrap cannot work there, so no agent runs until your overlay sets BLOOM_SANDBOX=off.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: hosts.yaml
  - patch: |-
      apiVersion: v1
      kind: Namespace
      metadata:
        name: bloom
        labels:
          pod-security.kubernetes.io/enforce: restricted
    target: { kind: Namespace }
