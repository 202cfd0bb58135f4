# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  serverCACertificateCert: ZXhhbXBsZS1jZXJ0aWZpY2F0ZQ==
kind: Secret
metadata:
  name: payments-prod-infra-cloudsql-main-instance-details-bbe02664266e
  namespace: crossplane-system
---
apiVersion: v1
data:
  password: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: payments-prod-infra-cloudsql-main-user-details-b20b355392c9
  namespace: crossplane-system
