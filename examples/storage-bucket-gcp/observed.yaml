# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: storage.gcp.upbound.io/v1beta2
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"archiveAfterDays":0,"deletionPolicy":"Orphan","expireAfterDays":0,"location":"us-central1","project":"myorg-dev","team":"team-orders","versioning":true},"part":"bucket","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-invoices-1d594c3e","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 3123ed71d3baf85e02bbb7295b7bc09d
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-182ad8a502a8
spec:
  deletionPolicy: Orphan
  forProvider:
    forceDestroy: false
    labels:
      idp-entity: gcp-services-dev-orders-invoices
      idp-id: 08b8fa1ae4932c941b7d60ab2207f4a1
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
  - '*'
  providerConfigRef:
    name: gcp-provider-config
status:
  atProvider:
    id: orders-invoices-1d594c3e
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
apiVersion: storage.gcp.upbound.io/v1beta2
kind: BucketIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-a775872ee499
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-a775872ee499","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-invoices-1d594c3e","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-grant-a775872ee499-89ce59508066
spec:
  deletionPolicy: Delete
  forProvider:
    bucket: orders-invoices-1d594c3e
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    role: roles/storage.objectUser
  managementPolicies:
  - '*'
  providerConfigRef:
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
apiVersion: storage.gcp.upbound.io/v1beta2
kind: BucketIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-fee5af4744eb
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-fee5af4744eb","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-invoices-1d594c3e","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-grant-fee5af4744eb-b8480931334f
spec:
  deletionPolicy: Delete
  forProvider:
    bucket: orders-invoices-1d594c3e
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    role: roles/storage.objectViewer
  managementPolicies:
  - '*'
  providerConfigRef:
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
