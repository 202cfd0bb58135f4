# Claims in the domain's own namespace, which is where their Secrets are written.
apiVersion: platform.myorg.io/v1alpha1
kind: DatabaseClaim
metadata:
  name: orders-db
  namespace: shop-dev-infra
  labels: {team: team-orders}
spec:
  parameters:
    version: "17"
    dbName: orders
  compositionSelector:
    matchLabels: {provider: aws, resource-type: rds}
  writeConnectionSecretToRef:
    name: orders-db-conn
---
apiVersion: platform.myorg.io/v1alpha1
kind: StorageBucket
metadata:
  name: orders-invoices
  namespace: shop-dev-infra
  labels: {team: team-orders}
spec:
  parameters:
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
  compositionSelector:
    matchLabels: {provider: aws, resource-type: s3}
  writeConnectionSecretToRef:
    name: orders-invoices-conn
---
apiVersion: platform.myorg.io/v1alpha1
kind: MessageQueue
metadata:
  name: orders-events
  namespace: shop-dev-infra
  labels: {team: team-orders}
spec:
  parameters:
    visibilityTimeoutSeconds: 60
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
  compositionSelector:
    matchLabels: {provider: aws, resource-type: sqs}
  writeConnectionSecretToRef:
    name: orders-events-conn
