# One of everything, for a single node. The base is that already, but for the sandbox.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bloom
resources:
  - ../../base
components:
  - ../../components/sandbox
