# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XCloudSQLInstance
metadata:
  name: cloudsql-main-x7k2p
  labels:
    team: team-payments
    backstage.io/system: gateway
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: CloudSQLInstance
    name: cloudsql-main
    namespace: payments-prod-infra
  parameters:
    project: payments-prod
    engine: POSTGRES_16
    tier: db-custom-2-7680
