# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"parameters":{"archiveAfterDays":0,"deletionPolicy":"Orphan","expireAfterDays":0,"location":"eu-west-1","team":"team-orders","versioning":true},"part":"bucket","role":"Data","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: b54a6229f16bd2ae1a40ed3f76fd6a53
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-f0816a55c69c
  namespace: services-dev
spec:
  forProvider:
    forceDestroy: false
    region: eu-west-1
    tags:
      idp:entity: aws-services-dev-orders-invoices
      idp:id: cdced1971c97b89e77e9b4b70e6a4d24
      idp:provisioner: crossplane
      idp:resource: s3
      idp:team: team-orders
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::orders-invoices-d60da915
    bucketRegionalDomainName: orders-invoices-d60da915.s3.eu-west-1.amazonaws.com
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-encryption
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"part":"bucket-encryption","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-encryption-aecb4bc3a7cf
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    region: eu-west-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
      blockedEncryptionTypes:
      - SSE-C
      bucketKeyEnabled: false
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-lifecycle
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"part":"bucket-lifecycle","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-lifecycle-dd7873ee7fcd
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    region: eu-west-1
    rule:
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ''
      id: housekeeping
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-ownership-controls
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"part":"bucket-ownership-controls","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-ownership-controls-067532fee8d5
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    region: eu-west-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-policy
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"part":"bucket-policy","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-policy-1d47920e722a
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    policy: '{"Statement":[{"Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::orders-invoices-d60da915","arn:aws:s3:::orders-invoices-d60da915/*"],"Sid":"DenyInsecureTransport"}],"Version":"2012-10-17"}'
    region: eu-west-1
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-public-access-block
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"part":"bucket-public-access-block","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-public-access-block-076da8c96991
  namespace: services-dev
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: orders-invoices-d60da915
    ignorePublicAcls: true
    region: eu-west-1
    restrictPublicBuckets: true
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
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
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-versioning
    crossplane.io/external-name: orders-invoices-d60da915
    platform.myorg/record: '{"part":"bucket-versioning","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-d60da915","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-bucket-versioning-08ca403b7fd5
  namespace: services-dev
spec:
  forProvider:
    bucket: orders-invoices-d60da915
    region: eu-west-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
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
  type: czM=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: cdced1971c97b89e77e9b4b70e6a4d24
  name: orders-invoices-conn
  namespace: services-dev
