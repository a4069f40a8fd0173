# Three NATS nodes, and at least two of every service. It needs three nodes and metrics-server.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bloom
resources:
  - ../../base
  - autoscalers.yaml
components:
  - ../../components/sandbox
replicas:
  - { name: notifier, count: 2 }
patches:
  - path: nats.yaml
  - path: spread.yaml
    target: { kind: Deployment|StatefulSet, labelSelector: bloom/tier=service }
configMapGenerator:
  - name: bloom-settings
    behavior: merge
    literals:
      - BLOOM_NATS_URL=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
      - BLOOM_STREAM_REPLICAS=3
      - BLOOM_SEVERAL_HOSTS=on
  - name: nats-config
    behavior: merge
    files: [cluster.conf]
