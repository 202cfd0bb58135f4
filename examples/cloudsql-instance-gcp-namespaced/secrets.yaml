# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  serverCACertificateCert: ZXhhbXBsZS1jZXJ0aWZpY2F0ZQ==
kind: Secret
metadata:
  name: cloudsql-main-instance-details-6dafc9e6532e
  namespace: payments-prod-infra
---
apiVersion: v1
data:
  password: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: cloudsql-main-user-details-77c37ac349a0
  namespace: payments-prod-infra
