# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: v1
data:
  provider: Z2Nw
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-conn
  namespace: services-dev
---
apiVersion: secretmanager.gcp.m.upbound.io/v1beta1
kind: SecretIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-06f294d35741
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-06f294d35741","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-keys","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-grant-06f294d35741-39fc2b88f7f6
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/secretmanager.secretVersionAdder
    secretId: orders-keys
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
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
apiVersion: secretmanager.gcp.m.upbound.io/v1beta1
kind: SecretIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-d16a1b4c06c9
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-d16a1b4c06c9","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-keys","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-grant-d16a1b4c06c9-303b100385fd
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/secretmanager.secretAccessor
    secretId: orders-keys
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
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
apiVersion: secretmanager.gcp.m.upbound.io/v1beta1
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret
    crossplane.io/external-name: orders-keys
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","location":"us-central1","project":"myorg-dev","team":"team-orders"},"part":"secret","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-keys","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 47ce268ca714dfaa70df7908b111a749
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-secret-ccfdb1486f59
  namespace: services-dev
spec:
  forProvider:
    deletionProtection: true
    labels:
      idp-entity: gcp-services-dev-orders-keys
      idp-id: 0763edebcbf4e48c15cd04e371de7252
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
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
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
