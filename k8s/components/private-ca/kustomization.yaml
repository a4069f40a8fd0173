# Replaces the images' trusted authorities with the ConfigMap bloom-ca, which your overlay makes.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: { kind: Deployment|StatefulSet, labelSelector: bloom/tier=service }
    patch: |-
      - op: add
        path: /spec/template/spec/volumes/-
        value: { name: ca, configMap: { name: bloom-ca } }
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: { name: ca, mountPath: /etc/ssl/certs/ca-certificates.crt, subPath: ca-certificates.crt, readOnly: true }
  - target: { kind: StatefulSet, name: hosts }
    patch: |-
      - op: add
        path: /spec/template/spec/containers/1/volumeMounts/-
        value: { name: ca, mountPath: /etc/ssl/certs/ca-certificates.crt, subPath: ca-certificates.crt, readOnly: true }
