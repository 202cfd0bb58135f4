# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XSecretVault
metadata:
  name: orders-keys-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: SecretVault
    name: orders-keys
    namespace: services-dev
  parameters:
    team: team-orders
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
  compositionSelector:
    matchLabels: {provider: aws, resource-type: secrets-manager}
