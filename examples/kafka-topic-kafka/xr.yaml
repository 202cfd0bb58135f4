# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XKafkaTopic
metadata:
  name: orders-placed-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: KafkaTopic
    name: orders-placed
    namespace: services-dev
  parameters:
    partitions: 12
    producers: ["User:orders"]
    consumers: ["User:billing"]
