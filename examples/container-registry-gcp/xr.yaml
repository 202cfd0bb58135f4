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
      - principal: orders@myorg-dev.iam.gserviceaccount.com
        level: readwrite
  compositionSelector:
    matchLabels: {provider: gcp, resource-type: artifact-registry}
