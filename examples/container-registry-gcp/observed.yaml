# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: artifact.gcp.upbound.io/v1beta2
kind: RegistryRepositoryIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-2af777adf776
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-2af777adf776","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-images","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 37740c874bac70360c003f35384d4e45
  name: services-dev-orders-images-grant-2af777adf776-f8e30be341ad
spec:
  deletionPolicy: Delete
  forProvider:
    location: us-central1
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    repository: orders-images
    role: roles/artifactregistry.writer
  managementPolicies:
  - '*'
  providerConfigRef:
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
apiVersion: artifact.gcp.upbound.io/v1beta2
kind: RegistryRepositoryIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-458f2d022f94
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-458f2d022f94","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-images","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 37740c874bac70360c003f35384d4e45
  name: services-dev-orders-images-grant-458f2d022f94-702c883534a2
spec:
  deletionPolicy: Delete
  forProvider:
    location: us-central1
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    repository: orders-images
    role: roles/artifactregistry.reader
  managementPolicies:
  - '*'
  providerConfigRef:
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
apiVersion: artifact.gcp.upbound.io/v1beta2
kind: RegistryRepository
metadata:
  annotations:
    crossplane.io/composition-resource-name: repository
    crossplane.io/external-name: orders-images
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","expireUntaggedAfterDays":30,"immutableTags":true,"location":"us-central1","project":"myorg-dev"},"part":"repository","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-images","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 854bcd13cafe3dc3cbc138cbd27a3d75
    platform.myorg/id: 37740c874bac70360c003f35384d4e45
  name: services-dev-orders-images-repository-d90fa3a6e2f6
spec:
  deletionPolicy: Orphan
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
      idp-id: 37740c874bac70360c003f35384d4e45
      idp-provisioner: crossplane
      idp-resource: artifact-registry
    location: us-central1
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  providerConfigRef:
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
