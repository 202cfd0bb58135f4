# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: secretmanager.gcp.upbound.io/v1beta2
kind: SecretIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-06f294d35741
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-06f294d35741","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-keys","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: d7281625be93174ce54ae4a4f0af034b
  name: services-dev-orders-keys-grant-06f294d35741-74d55cdc20a8
spec:
  deletionPolicy: Delete
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/secretmanager.secretVersionAdder
    secretId: orders-keys
  managementPolicies:
  - '*'
  providerConfigRef:
    name: gcp-provider-config
status:
  atProvider:
    id: grant-06f294d35741
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: secretmanager.gcp.upbound.io/v1beta2
kind: SecretIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-d16a1b4c06c9
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-d16a1b4c06c9","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-keys","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: d7281625be93174ce54ae4a4f0af034b
  name: services-dev-orders-keys-grant-d16a1b4c06c9-70a101d9fcac
spec:
  deletionPolicy: Delete
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/secretmanager.secretAccessor
    secretId: orders-keys
  managementPolicies:
  - '*'
  providerConfigRef:
    name: gcp-provider-config
status:
  atProvider:
    id: grant-d16a1b4c06c9
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
---
apiVersion: secretmanager.gcp.upbound.io/v1beta2
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret
    crossplane.io/external-name: orders-keys
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","location":"us-central1","project":"myorg-dev","team":"team-orders"},"part":"secret","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-keys","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 47ce268ca714dfaa70df7908b111a749
    platform.myorg/id: d7281625be93174ce54ae4a4f0af034b
  name: services-dev-orders-keys-secret-329913fa259a
spec:
  deletionPolicy: Orphan
  forProvider:
    deletionProtection: true
    labels:
      idp-entity: gcp-services-dev-orders-keys
      idp-id: d7281625be93174ce54ae4a4f0af034b
      idp-provisioner: crossplane
      idp-resource: secretmanager
      idp-team: team-orders
    project: myorg-dev
    replication:
      userManaged:
        replicas:
        - location: us-central1
    versionDestroyTtl: 604800s
  managementPolicies:
  - '*'
  providerConfigRef:
    name: gcp-provider-config
status:
  atProvider:
    id: orders-keys
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
