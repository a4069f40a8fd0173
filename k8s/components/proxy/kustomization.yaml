# Sends all outside traffic through HTTPS_PROXY, which your overlay sets, and closes the direct way.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: bloom-settings
    behavior: merge
    literals: ['NO_PROXY=localhost,127.0.0.1,ingress,.svc,.cluster.local']
patches:
  - target: { kind: NetworkPolicy, name: internet }
    patch: |-
      - op: replace
        path: /spec/egress
        value:
          - ports: [{ port: 3128 }, { port: 8080 }]
replacements:
  # curl, which agents use, reads only the lower-case name for plain HTTP.
  - source: { kind: ConfigMap, name: bloom-settings, fieldPath: data.HTTPS_PROXY }
    targets:
      - select: { kind: ConfigMap, name: bloom-settings }
        fieldPaths: [data.HTTP_PROXY, data.http_proxy]
        options: { create: true }
