# Lets agent-runner use bubblewrap, and requires it. It needs user namespaces for pods.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: hosts.yaml
  # Pod Security judges a whole namespace, and no lower level admits these rights. It still warns.
  - patch: |-
      apiVersion: v1
      kind: Namespace
      metadata:
        name: bloom
        labels:
          pod-security.kubernetes.io/enforce: privileged
    target: { kind: Namespace }
configMapGenerator:
  - name: bloom-settings
    behavior: merge
    literals: [BLOOM_SANDBOX=required]
