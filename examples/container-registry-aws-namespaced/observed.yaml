# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: v1
data:
  provider: YXdz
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
apiVersion: ecr.aws.m.upbound.io/v1beta1
kind: Repository
metadata:
  annotations:
    crossplane.io/composition-resource-name: repository
    crossplane.io/external-name: orders-images
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"arn:aws:iam::111122223333:role/orders"}],"deletionPolicy":"Orphan","expireUntaggedAfterDays":30,"immutableTags":true,"location":"eu-west-1"},"part":"repository","role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-images","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 854bcd13cafe3dc3cbc138cbd27a3d75
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-repository-26e4ff7d6196
  namespace: services-dev
spec:
  forProvider:
    encryptionConfiguration:
    - encryptionType: AES256
    forceDelete: false
    imageScanningConfiguration:
      scanOnPush: true
    imageTagMutability: IMMUTABLE
    region: eu-west-1
    tags:
      idp:entity: aws-services-dev-orders-images
      idp:id: f335401dca6cb6381de54c3ea3563061
      idp:provisioner: crossplane
      idp:resource: ecr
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
    id: orders-images
    repositoryUrl: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/orders-images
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
apiVersion: ecr.aws.m.upbound.io/v1beta1
kind: LifecyclePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: repository-lifecycle-b8638461
    platform.myorg/record: '{"anchored":true,"live":true,"part":"repository-lifecycle-b8638461","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"orders-images","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-repository-lifecycle-b8638461-2bd332a17b72
  namespace: services-dev
spec:
  forProvider:
    policy: '{"rules":[{"action":{"type":"expire"},"rulePriority":1,"selection":{"countNumber":30,"countType":"sinceImagePushed","countUnit":"days","tagStatus":"untagged"}}]}'
    region: eu-west-1
    repository: orders-images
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
    id: repository-lifecycle-b8638461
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
apiVersion: ecr.aws.m.upbound.io/v1beta1
kind: RepositoryPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: repository-policy
    platform.myorg/record: '{"anchored":true,"live":true,"part":"repository-policy","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"orders-images","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: f335401dca6cb6381de54c3ea3563061
  name: orders-images-repository-policy-370b93e85273
  namespace: services-dev
spec:
  forProvider:
    policy: '{"Statement":[{"Action":"ecr:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Sid":"DenyInsecureTransport"},{"Action":["ecr:BatchGetImage","ecr:GetDownloadUrlForLayer","ecr:BatchCheckLayerAvailability"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Sid":"PlatformAccessRead"},{"Action":["ecr:PutImage","ecr:InitiateLayerUpload","ecr:UploadLayerPart","ecr:CompleteLayerUpload"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Sid":"PlatformAccessWrite"}],"Version":"2012-10-17"}'
    region: eu-west-1
    repository: orders-images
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
    id: repository-policy
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
