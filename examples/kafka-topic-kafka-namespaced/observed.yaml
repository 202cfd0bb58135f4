# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: v1
data:
  provider: a2Fma2E=
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: 270cb4666d0327c954ee252e13091573
  name: orders-placed-conn
  namespace: services-dev
---
apiVersion: acl.kafka.m.crossplane.io/v1alpha1
kind: AccessControlList
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-8c47aa0fc8ed
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-8c47aa0fc8ed","role":"Grant","settings":true,"site":{"location":"","name":"services-dev.orders-placed","provider":"kafka","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 270cb4666d0327c954ee252e13091573
  name: orders-placed-grant-8c47aa0fc8ed-999fba8757a9
  namespace: services-dev
spec:
  forProvider:
    resourceHost: '*'
    resourceName: services-dev.orders-placed
    resourceOperation: Read
    resourcePatternTypeFilter: Literal
    resourcePermissionType: Allow
    resourcePrincipal: User:billing
    resourceType: Topic
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    id: grant-8c47aa0fc8ed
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
apiVersion: acl.kafka.m.crossplane.io/v1alpha1
kind: AccessControlList
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-a4b4d18c3df3
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-a4b4d18c3df3","role":"Grant","settings":true,"site":{"location":"","name":"services-dev.orders-placed","provider":"kafka","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 270cb4666d0327c954ee252e13091573
  name: orders-placed-grant-a4b4d18c3df3-56b47f0c1e6d
  namespace: services-dev
spec:
  forProvider:
    resourceHost: '*'
    resourceName: services-dev.orders-placed.
    resourceOperation: Read
    resourcePatternTypeFilter: Prefixed
    resourcePermissionType: Allow
    resourcePrincipal: User:billing
    resourceType: Group
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    id: grant-a4b4d18c3df3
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
apiVersion: acl.kafka.m.crossplane.io/v1alpha1
kind: AccessControlList
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-af3913e12ce4
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-af3913e12ce4","role":"Grant","settings":true,"site":{"location":"","name":"services-dev.orders-placed","provider":"kafka","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 270cb4666d0327c954ee252e13091573
  name: orders-placed-grant-af3913e12ce4-013ff57bddf6
  namespace: services-dev
spec:
  forProvider:
    resourceHost: '*'
    resourceName: services-dev.orders-placed
    resourceOperation: Write
    resourcePatternTypeFilter: Literal
    resourcePermissionType: Allow
    resourcePrincipal: User:orders
    resourceType: Topic
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    id: grant-af3913e12ce4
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
apiVersion: topic.kafka.m.crossplane.io/v1alpha1
kind: Topic
metadata:
  annotations:
    crossplane.io/composition-resource-name: topic
    crossplane.io/external-name: services-dev.orders-placed
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"cleanupPolicy":"delete","consumers":["User:billing"],"deletionPolicy":"Orphan","partitions":12,"producers":["User:orders"],"replicationFactor":3,"retentionHours":168},"part":"topic","role":"Data","settings":true,"site":{"location":"","name":"services-dev.orders-placed","provider":"kafka","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 731bf25c73b4746b59f6f6175c53bdac
    platform.myorg/id: 270cb4666d0327c954ee252e13091573
  name: orders-placed-topic-96b2d9742115
  namespace: services-dev
spec:
  forProvider:
    config:
      cleanup.policy: delete
      min.insync.replicas: '2'
      retention.ms: '604800000'
    partitions: 12
    replicationFactor: 3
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
    id: services-dev.orders-placed
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
