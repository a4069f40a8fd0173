apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bloom
labels:
  - pairs: { app.kubernetes.io/name: bloom }
    includeTemplates: true
resources:
  - namespace.yaml
  - nats/nats.yaml
  - postgres/postgres.yaml
  - services/ingress.yaml
  - services/orchestrator.yaml
  - services/notifier.yaml
  - services/projection.yaml
  - hosts/hosts.yaml
  - disruption-budgets.yaml
  - network-policies.yaml
patches:
  - path: pods.yaml
    target: { kind: Deployment|StatefulSet }
  - path: stateless.yaml
    target: { kind: Deployment }
images:
  - { name: bloom, newTag: 0.1.0 }
  - { name: bloom-host, newTag: 0.1.0 }
  - { name: nats, newTag: 2.15-alpine }
  - { name: postgres, newTag: 17-alpine }
configMapGenerator:
  # Every service gets these, so none is a secret.
  - name: bloom-settings
    literals:
      - BLOOM_HOME=/var/lib/bloom
      - BLOOM_HOST=0.0.0.0
      - BLOOM_OPERATIONS_PORT=9464
      - BLOOM_NATS_URL=nats://nats-0.nats:4222
      - BLOOM_INGRESS_URL=http://ingress:7420
      - BLOOM_DRAIN_SECONDS=30
      - BLOOM_AGENT_SLOTS=4
  - name: bloom-config
    files: [config.yaml]
  - name: git-config
    files: [config=hosts/gitconfig]
  - name: nats-config
    files: [nats/nats.conf, nats/users.conf, nats/cluster.conf]
