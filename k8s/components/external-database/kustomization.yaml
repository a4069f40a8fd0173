# Leaves PostgreSQL out. Make the Secret `database`, with your server's `url`, before you install.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { name: postgres }
    patch: |-
      $patch: delete
      apiVersion: v1
      kind: Each
      metadata: { name: postgres }
  - target: { kind: NetworkPolicy, name: projection }
    patch: |-
      - op: replace
        path: /spec/egress
        value:
          - ports: [{ port: 5432 }]
