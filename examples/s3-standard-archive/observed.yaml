# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: s3.aws.upbound.io/v1beta2
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"parameters":{"archiveAfterDays":30,"deletionPolicy":"Orphan","expireAfterDays":3650,"location":"us-east-1","versioning":true},"part":"bucket","role":"Data","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: bb104a399fa7ad6004440c2563aaa85a
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-b2ca4fb845fd
spec:
  deletionPolicy: Orphan
  forProvider:
    forceDestroy: false
    region: us-east-1
    tags:
      idp:entity: aws-services-dev-audit-logs
      idp:id: 7229bfcfc06a70ab03097ecdb01c6355
      idp:provisioner: crossplane
      idp:resource: s3
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::audit-logs-5322f42a
    bucketRegionalDomainName: audit-logs-5322f42a.s3.us-east-1.amazonaws.com
    id: audit-logs-5322f42a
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-encryption
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"part":"bucket-encryption","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-encryption-a3538a9801e7
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: audit-logs-5322f42a
    region: us-east-1
    rule:
    - applyServerSideEncryptionByDefault:
        sseAlgorithm: AES256
      blockedEncryptionTypes:
      - SSE-C
      bucketKeyEnabled: false
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: audit-logs-5322f42a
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-lifecycle
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"part":"bucket-lifecycle","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-lifecycle-6441e2b01757
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: audit-logs-5322f42a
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
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: audit-logs-5322f42a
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-ownership-controls
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"part":"bucket-ownership-controls","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-ownership-controls-f313ddee6b02
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: audit-logs-5322f42a
    region: us-east-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: audit-logs-5322f42a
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-policy
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"part":"bucket-policy","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-policy-1d1b9cc316df
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: audit-logs-5322f42a
    policy: '{"Statement":[{"Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::audit-logs-5322f42a","arn:aws:s3:::audit-logs-5322f42a/*"],"Sid":"DenyInsecureTransport"}],"Version":"2012-10-17"}'
    region: us-east-1
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: audit-logs-5322f42a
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-public-access-block
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"part":"bucket-public-access-block","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-public-access-block-fea3b36b1d17
spec:
  deletionPolicy: Orphan
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: audit-logs-5322f42a
    ignorePublicAcls: true
    region: us-east-1
    restrictPublicBuckets: true
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: audit-logs-5322f42a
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-versioning
    crossplane.io/external-name: audit-logs-5322f42a
    platform.myorg/record: '{"part":"bucket-versioning","role":"Setting","site":{"location":"us-east-1","name":"audit-logs-5322f42a","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 7229bfcfc06a70ab03097ecdb01c6355
  name: services-dev-audit-logs-bucket-versioning-ca03c04c66b9
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: audit-logs-5322f42a
    region: us-east-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: audit-logs-5322f42a
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
