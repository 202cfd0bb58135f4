# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XContainerRegistry
metadata:
  name: orders-images-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: ContainerRegistry
    name: orders-images
    namespace: services-dev
  parameters:
    expireUntaggedAfterDays: 30
    access:
      - principal: arn:aws:iam::111122223333:role/orders
        level: readwrite
  compositionSelector:
    matchLabels: {provider: aws, resource-type: ecr}
