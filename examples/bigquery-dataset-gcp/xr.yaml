# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XBigQueryDataset
metadata:
  name: orders-reports-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: BigQueryDataset
    name: orders-reports
    namespace: services-dev
  parameters:
    location: eu
    access:
      - principal: orders@myorg-dev.iam.gserviceaccount.com
        level: readwrite
