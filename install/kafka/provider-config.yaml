# One ProviderConfig is one Kafka cluster. docs/installing.md shows how to make the Secret.

# For claims.
apiVersion: kafka.crossplane.io/v1alpha1
kind: ProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: kafka-credentials, key: credentials}
---
# For namespaced XRs.
apiVersion: kafka.m.crossplane.io/v1alpha1
kind: ClusterProviderConfig
metadata:
  name: default
spec:
  credentials:
    source: Secret
    secretRef: {namespace: crossplane-system, name: kafka-credentials, key: credentials}
