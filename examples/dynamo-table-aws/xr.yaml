# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XDynamoTable
metadata:
  name: orders-carts-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: DynamoTable
    name: orders-carts
    namespace: services-dev
  parameters:
    hashKey: cart
    rangeKey: item
    ttlAttribute: expiresAt
    indexes:
      - {name: by-customer, hashKey: customer}
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
