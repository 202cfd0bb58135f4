# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: elasticache.aws.m.upbound.io/v1beta1
kind: ReplicationGroup
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache
    crossplane.io/external-name: orders-cache
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"deletionPolicy":"Orphan","highAvailability":true,"location":"eu-west-1","size":"small","version":"7.2"},"part":"cache","password":{"attempt":0,"generated":true,"proven":"d9f2ca0c7b7b2f8d","revision":0},"role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-cache","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 1d7e91a03569905d25340894527b2d55
    platform.myorg/id: 5dac99cfcb4d4f16e66c6265965cf440
  name: orders-cache-cache-39959395e024
  namespace: services-dev
spec:
  forProvider:
    applyImmediately: true
    atRestEncryptionEnabled: 'true'
    authTokenSecretRef:
      key: password
      name: orders-cache-password-6d0a4063ab56
    autoGenerateAuthToken: true
    autoMinorVersionUpgrade: 'true'
    automaticFailoverEnabled: true
    description: orders-cache
    engine: valkey
    engineVersion: '7.2'
    finalSnapshotIdentifier: orders-cache-final-63e6ca1dd5ce
    maintenanceWindow: sun:05:00-sun:06:00
    multiAzEnabled: true
    nodeType: cache.t4g.small
    numCacheClusters: 2
    region: eu-west-1
    securityGroupIds:
    - sg-0a1b2c3d4e5f60718
    snapshotRetentionLimit: 7
    snapshotWindow: 03:00-04:00
    subnetGroupName: private
    tags:
      idp:entity: aws-services-dev-orders-cache
      idp:id: 5dac99cfcb4d4f16e66c6265965cf440
      idp:provisioner: crossplane
      idp:resource: elasticache
    transitEncryptionEnabled: true
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  writeConnectionSecretToRef:
    name: orders-cache-cache-details-87989eb59ade
status:
  atProvider:
    id: orders-cache
    port: 6379
    primaryEndpointAddress: master.orders-cache.x1y2z3.euw1.cache.amazonaws.com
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
  provider: YXdz
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: 5dac99cfcb4d4f16e66c6265965cf440
  name: orders-cache-conn
  namespace: services-dev
