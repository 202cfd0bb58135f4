# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XStorageBucket
metadata:
  name: orders-invoices-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: StorageBucket
    name: orders-invoices
    namespace: services-dev
  parameters:
    team: team-orders
    access:
      - principal: orders@myorg-dev.iam.gserviceaccount.com
        level: readwrite
  compositionSelector:
    matchLabels: {provider: gcp, resource-type: gcs}
