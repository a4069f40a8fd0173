# Serves Bloom at BLOOM_PUBLIC_URL, which your overlay sets, with the certificate in bloom-tls.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - ingress.yaml
replacements:
  - source:
      kind: ConfigMap
      name: bloom-settings
      fieldPath: data.BLOOM_PUBLIC_URL
      options: { delimiter: /, index: 2 }
    targets:
      - select: { kind: Ingress }
        fieldPaths: [spec.rules.0.host, spec.tls.0.hosts.0]
