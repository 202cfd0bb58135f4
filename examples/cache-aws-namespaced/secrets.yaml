# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  attribute.auth_token: ZXhhbXBsZS1wYXNzd29yZA==
kind: Secret
metadata:
  name: orders-cache-cache-details-87989eb59ade
  namespace: services-dev
