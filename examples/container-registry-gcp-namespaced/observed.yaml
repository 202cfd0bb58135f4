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
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-conn
  namespace: services-dev
---
apiVersion: artifact.gcp.m.upbound.io/v1beta1
kind: RegistryRepositoryIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-2af777adf776
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-2af777adf776","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-images","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-grant-2af777adf776-906b357d5a66
  namespace: services-dev
spec:
  forProvider:
    location: us-central1
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    repository: orders-images
    role: roles/artifactregistry.writer
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-2af777adf776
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
apiVersion: artifact.gcp.m.upbound.io/v1beta1
kind: RegistryRepositoryIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-458f2d022f94
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-458f2d022f94","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-images","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-grant-458f2d022f94-a53e6f9ae69e
  namespace: services-dev
spec:
  forProvider:
    location: us-central1
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    repository: orders-images
    role: roles/artifactregistry.reader
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-458f2d022f94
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
apiVersion: artifact.gcp.m.upbound.io/v1beta1
kind: RegistryRepository
metadata:
  annotations:
    crossplane.io/composition-resource-name: repository
    crossplane.io/external-name: orders-images
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","expireUntaggedAfterDays":30,"immutableTags":true,"location":"us-central1","project":"myorg-dev"},"part":"repository","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-images","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 854bcd13cafe3dc3cbc138cbd27a3d75
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-repository-26e4ff7d6196
  namespace: services-dev
spec:
  forProvider:
    cleanupPolicies:
    - action: DELETE
      condition:
        olderThan: 2592000s
        tagState: UNTAGGED
      id: expire-untagged
    cleanupPolicyDryRun: false
    dockerConfig:
      immutableTags: true
    format: DOCKER
    labels:
      idp-entity: gcp-services-dev-orders-images
      idp-id: f335401dca6cb6381de54c3ea3563061
      idp-provisioner: crossplane
      idp-resource: artifact-registry
    location: us-central1
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders-images
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
