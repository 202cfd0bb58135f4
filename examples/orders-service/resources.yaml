# Namespaced XRs, so their Secrets are written beside the service.
apiVersion: platform.m.myorg.io/v1alpha1
kind: DatabaseClaim
metadata:
  name: orders-db
  namespace: orders
  labels: {team: team-orders}
spec:
  parameters:
    version: "17"
    dbName: orders
  crossplane:
    compositionSelector:
      matchLabels: {provider: aws, resource-type: rds}
  writeConnectionSecretToRef:
    name: orders-db-conn
---
apiVersion: platform.m.myorg.io/v1alpha1
kind: StorageBucket
metadata:
  name: orders-invoices
  namespace: orders
  labels: {team: team-orders}
spec:
  parameters:
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
  crossplane:
    compositionSelector:
      matchLabels: {provider: aws, resource-type: s3}
  writeConnectionSecretToRef:
    name: orders-invoices-conn
---
apiVersion: platform.m.myorg.io/v1alpha1
kind: MessageQueue
metadata:
  name: orders-events
  namespace: orders
  labels: {team: team-orders}
spec:
  parameters:
    visibilityTimeoutSeconds: 60
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
  crossplane:
    compositionSelector:
      matchLabels: {provider: aws, resource-type: sqs}
  writeConnectionSecretToRef:
    name: orders-events-conn
