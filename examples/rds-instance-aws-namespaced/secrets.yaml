# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  password: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: orders-postgres-instance-details-24fb900df661
  namespace: services-dev
