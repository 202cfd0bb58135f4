# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  password: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: services-dev-orders-postgres-instance-details-35912748203e
  namespace: crossplane-system
