# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  serverCACertificateCert: ZXhhbXBsZS1jZXJ0aWZpY2F0ZQ==
kind: Secret
metadata:
  name: orders-db-instance-details-103370856b64
  namespace: services-dev
---
apiVersion: v1
data:
  password: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: orders-db-user-details-0ccafe05778d
  namespace: services-dev
