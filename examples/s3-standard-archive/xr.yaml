# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XStorageBucket
metadata:
  name: audit-logs-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: StorageBucket
    name: audit-logs
    namespace: services-dev
  parameters:
    expireAfterDays: 3650
  compositionRef:
    name: s3-standard-archive
