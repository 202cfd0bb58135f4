# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"parameters":{"archiveAfterDays":30,"deletionPolicy":"Orphan","expireAfterDays":3650,"location":"us-east-1","versioning":true},"part":"bucket","role":"Data","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: a991929568a903045c367938ae5be524
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-77ad6b697716
  namespace: services-dev
spec:
  forProvider:
    forceDestroy: false
    region: us-east-1
    tags:
      idp:entity: aws-services-dev-audit-logs
      idp:id: 6b6340a8b8451ade1f65acc2c23f92eb
      idp:provisioner: crossplane
      idp:resource: s3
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
    arn: arn:aws:s3:::audit-logs-03ee8ab2
    bucketRegionalDomainName: audit-logs-03ee8ab2.s3.us-east-1.amazonaws.com
    id: audit-logs-03ee8ab2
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
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"part":"bucket-encryption","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-encryption-fc4a314c3a27
  namespace: services-dev
spec:
  forProvider:
    bucket: audit-logs-03ee8ab2
    region: us-east-1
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
    id: audit-logs-03ee8ab2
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
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"part":"bucket-lifecycle","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-lifecycle-8d4d803c1e21
  namespace: services-dev
spec:
  forProvider:
    bucket: audit-logs-03ee8ab2
    region: us-east-1
    rule:
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ''
      id: housekeeping
      status: Enabled
    - filter:
      - prefix: ''
      id: archive
      noncurrentVersionTransition:
      - noncurrentDays: 30
        storageClass: GLACIER
      status: Enabled
      transition:
      - days: 30
        storageClass: GLACIER
    - expiration:
      - days: 3650
      filter:
      - prefix: ''
      id: expire
      noncurrentVersionExpiration:
      - noncurrentDays: 3650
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
    id: audit-logs-03ee8ab2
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
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"part":"bucket-ownership-controls","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-ownership-controls-f5a0d52b9092
  namespace: services-dev
spec:
  forProvider:
    bucket: audit-logs-03ee8ab2
    region: us-east-1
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
    id: audit-logs-03ee8ab2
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
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"part":"bucket-policy","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-policy-27af7e71f970
  namespace: services-dev
spec:
  forProvider:
    bucket: audit-logs-03ee8ab2
    policy: '{"Statement":[{"Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::audit-logs-03ee8ab2","arn:aws:s3:::audit-logs-03ee8ab2/*"],"Sid":"DenyInsecureTransport"}],"Version":"2012-10-17"}'
    region: us-east-1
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
    id: audit-logs-03ee8ab2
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
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"part":"bucket-public-access-block","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-public-access-block-ea6a0e7887b9
  namespace: services-dev
spec:
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: audit-logs-03ee8ab2
    ignorePublicAcls: true
    region: us-east-1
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
    id: audit-logs-03ee8ab2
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
    crossplane.io/external-name: audit-logs-03ee8ab2
    platform.myorg/record: '{"part":"bucket-versioning","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-03ee8ab2","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-bucket-versioning-17aeb920fe7f
  namespace: services-dev
spec:
  forProvider:
    bucket: audit-logs-03ee8ab2
    region: us-east-1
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
    id: audit-logs-03ee8ab2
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
    platform.myorg/id: 6b6340a8b8451ade1f65acc2c23f92eb
  name: audit-logs-conn
  namespace: services-dev
