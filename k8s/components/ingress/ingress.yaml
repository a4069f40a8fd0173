apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: bloom
  annotations:
    # For ingress-nginx: the largest plan file, and event streams that stay open.
    nginx.ingress.kubernetes.io/proxy-body-size: 32m
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
spec:
  tls:
    - hosts: [from-public-url]
      secretName: bloom-tls
  rules:
    - host: from-public-url
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: ingress, port: { name: http } }
