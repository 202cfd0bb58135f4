# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XRDSInstance
metadata:
  name: orders-postgres-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: RDSInstance
    name: orders-postgres
    namespace: services-dev
  parameters:
    engineVersion: "16"
    dbName: orders
    owner: team-orders
