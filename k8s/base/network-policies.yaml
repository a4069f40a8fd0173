# Nothing in, and nothing out but DNS, unless a policy below allows it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: default }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/name: bloom } }
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } }
        # NodeLocal DNSCache.
        - ipBlock: { cidr: 169.254.20.10/32 }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
---
# Every service talks to NATS.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: services }
spec:
  podSelector: { matchLabels: { bloom/tier: service } }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/component: nats } }
      ports: [{ port: 4222 }]
---
# NATS hears the services, and its own other nodes.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: nats }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: nats } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: { matchLabels: { bloom/tier: service } }
      ports: [{ port: 4222 }]
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/component: nats } }
      ports: [{ port: 6222 }]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/component: nats } }
      ports: [{ port: 6222 }]
---
# The one public port. Reads go on to projection, which picks its port as it starts.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: ingress }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: ingress } }
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 7420 }]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/component: projection } }
---
# Only ingress reads from projection.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: projection }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: projection } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/component: ingress } }
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/component: postgres } }
      ports: [{ port: 5432 }]
---
# Only projection uses the database.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: postgres }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: postgres } }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector: { matchLabels: { app.kubernetes.io/component: projection } }
      ports: [{ port: 5432 }]
---
# Agents call Bloom, each with the token of its attempt.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: hosts }
spec:
  podSelector: { matchLabels: { app.kubernetes.io/component: hosts } }
  policyTypes: [Egress]
  egress:
    - to:
        - podSelector: { matchLabels: { app.kubernetes.io/component: ingress } }
      ports: [{ port: 7420 }]
---
# Models, git remotes, registries, chat and sign-in. No private network, nor a cloud's metadata.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: internet }
spec:
  podSelector:
    matchExpressions:
      - { key: app.kubernetes.io/component, operator: In, values: [ingress, notifier, hosts] }
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: '2000::/3' }
      ports: [{ port: 22 }, { port: 80 }, { port: 443 }]
