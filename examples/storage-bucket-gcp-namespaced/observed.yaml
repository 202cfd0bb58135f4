# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: storage.gcp.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"archiveAfterDays":0,"deletionPolicy":"Orphan","expireAfterDays":0,"location":"us-central1","project":"myorg-dev","team":"team-orders","versioning":true},"part":"bucket","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-invoices-d60da915","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: b54a6229f16bd2ae1a40ed3f76fd6a53
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-f0816a55c69c
  namespace: services-dev
spec:
  forProvider:
    forceDestroy: false
    labels:
      idp-entity: gcp-services-dev-orders-invoices
      idp-id: cdced1971c97b89e77e9b4b70e6a4d24
      idp-provisioner: crossplane
      idp-resource: gcs
      idp-team: team-orders
    lifecycleRule:
    - action:
        type: AbortIncompleteMultipartUpload
      condition:
        age: 7
    location: US-CENTRAL1
    project: myorg-dev
    publicAccessPrevention: enforced
    softDeletePolicy:
      retentionDurationSeconds: 604800
    uniformBucketLevelAccess: true
    versioning:
      enabled: true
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
    id: orders-invoices-d60da915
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
apiVersion: v1
data:
  provider: Z2Nw
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-conn
  namespace: services-dev
---
apiVersion: storage.gcp.m.upbound.io/v1beta1
kind: BucketIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-a775872ee499
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-a775872ee499","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-invoices-d60da915","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-grant-a775872ee499-832e4a077aab
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    role: roles/storage.objectUser
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-a775872ee499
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
apiVersion: storage.gcp.m.upbound.io/v1beta1
kind: BucketIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-fee5af4744eb
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-fee5af4744eb","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-invoices-d60da915","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-grant-fee5af4744eb-e4080661a88f
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    role: roles/storage.objectViewer
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-fee5af4744eb
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
