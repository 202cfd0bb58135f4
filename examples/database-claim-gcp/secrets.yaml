# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  serverCACertificateCert: ZXhhbXBsZS1jZXJ0aWZpY2F0ZQ==
kind: Secret
metadata:
  name: services-dev-orders-db-instance-details-a796f890afb4
  namespace: crossplane-system
---
apiVersion: v1
data:
  password: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: services-dev-orders-db-user-details-0882fb46633b
  namespace: crossplane-system
