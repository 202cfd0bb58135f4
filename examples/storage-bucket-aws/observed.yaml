# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: s3.aws.upbound.io/v1beta2
kind: Bucket
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"parameters":{"archiveAfterDays":0,"deletionPolicy":"Orphan","expireAfterDays":0,"location":"eu-west-1","team":"team-orders","versioning":true},"part":"bucket","role":"Data","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 3123ed71d3baf85e02bbb7295b7bc09d
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-182ad8a502a8
spec:
  deletionPolicy: Orphan
  forProvider:
    forceDestroy: false
    region: eu-west-1
    tags:
      idp:entity: aws-services-dev-orders-invoices
      idp:id: 08b8fa1ae4932c941b7d60ab2207f4a1
      idp:provisioner: crossplane
      idp:resource: s3
      idp:team: team-orders
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:s3:::orders-invoices-1d594c3e
    bucketRegionalDomainName: orders-invoices-1d594c3e.s3.eu-west-1.amazonaws.com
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketServerSideEncryptionConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-encryption
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"part":"bucket-encryption","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-encryption-cd25422b76cd
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-invoices-1d594c3e
    region: eu-west-1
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketLifecycleConfiguration
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-lifecycle
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"part":"bucket-lifecycle","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-lifecycle-a30915218cd0
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-invoices-1d594c3e
    region: eu-west-1
    rule:
    - abortIncompleteMultipartUpload:
      - daysAfterInitiation: 7
      filter:
      - prefix: ''
      id: housekeeping
      status: Enabled
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketOwnershipControls
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-ownership-controls
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"part":"bucket-ownership-controls","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-ownership-cont-cacc915fb4c8
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-invoices-1d594c3e
    region: eu-west-1
    rule:
      objectOwnership: BucketOwnerEnforced
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-policy
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"part":"bucket-policy","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-policy-6ad6a26e244c
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-invoices-1d594c3e
    policy: '{"Statement":[{"Action":"s3:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:s3:::orders-invoices-1d594c3e","arn:aws:s3:::orders-invoices-1d594c3e/*"],"Sid":"DenyInsecureTransport"}],"Version":"2012-10-17"}'
    region: eu-west-1
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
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
apiVersion: s3.aws.upbound.io/v1beta1
kind: BucketPublicAccessBlock
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-public-access-block
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"part":"bucket-public-access-block","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-public-access-0611f611ab30
spec:
  deletionPolicy: Orphan
  forProvider:
    blockPublicAcls: true
    blockPublicPolicy: true
    bucket: orders-invoices-1d594c3e
    ignorePublicAcls: true
    region: eu-west-1
    restrictPublicBuckets: true
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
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
apiVersion: s3.aws.upbound.io/v1beta2
kind: BucketVersioning
metadata:
  annotations:
    crossplane.io/composition-resource-name: bucket-versioning
    crossplane.io/external-name: orders-invoices-1d594c3e
    platform.myorg/record: '{"part":"bucket-versioning","role":"Setting","site":{"location":"eu-west-1","name":"orders-invoices-1d594c3e","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 08b8fa1ae4932c941b7d60ab2207f4a1
  name: services-dev-orders-invoices-bucket-versioning-ddf5cf8ba75c
spec:
  deletionPolicy: Orphan
  forProvider:
    bucket: orders-invoices-1d594c3e
    region: eu-west-1
    versioningConfiguration:
      status: Enabled
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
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
