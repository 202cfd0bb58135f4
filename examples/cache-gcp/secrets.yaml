# The connection Secrets that the provider writes, with made-up values.
apiVersion: v1
data:
  attribute.auth_string: ZXhhbXBsZS1wYXNzd29yZA==
  server_ca_certs_0_cert: ZXhhbXBsZS1jZXJ0aWZpY2F0ZQ==
kind: Secret
metadata:
  name: services-dev-orders-cache-cache-details-4e3810ce4f48
  namespace: crossplane-system
