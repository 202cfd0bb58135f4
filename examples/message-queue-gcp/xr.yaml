# The XR that Crossplane makes of claim.yaml; `crossplane render` takes no claims.
apiVersion: platform.myorg.io/v1alpha1
kind: XMessageQueue
metadata:
  name: orders-events-x7k2p
spec:
  claimRef:
    apiVersion: platform.myorg.io/v1alpha1
    kind: MessageQueue
    name: orders-events
    namespace: services-dev
  parameters:
    visibilityTimeoutSeconds: 60
    access:
      - principal: orders@myorg-dev.iam.gserviceaccount.com
        level: readwrite
  compositionSelector:
    matchLabels: {provider: gcp, resource-type: pubsub}
