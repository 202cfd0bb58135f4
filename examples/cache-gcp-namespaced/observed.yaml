# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: redis.gcp.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache
    crossplane.io/external-name: orders-cache
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"deletionPolicy":"Orphan","highAvailability":true,"location":"us-central1","project":"myorg-dev","size":"small","version":"7.2"},"part":"cache","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-cache","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 1d7e91a03569905d25340894527b2d55
    platform.myorg/id: 5dac99cfcb4d4f16e66c6265965cf440
  name: orders-cache-cache-39959395e024
  namespace: services-dev
spec:
  forProvider:
    authEnabled: true
    authorizedNetwork: projects/net-host/global/networks/dev
    connectMode: PRIVATE_SERVICE_ACCESS
    labels:
      idp-entity: gcp-services-dev-orders-cache
      idp-id: 5dac99cfcb4d4f16e66c6265965cf440
      idp-provisioner: crossplane
      idp-resource: memorystore
    memorySizeGb: 1
    persistenceConfig:
      persistenceMode: RDB
      rdbSnapshotPeriod: TWELVE_HOURS
    project: myorg-dev
    redisVersion: REDIS_7_2
    region: us-central1
    tier: STANDARD_HA
    transitEncryptionMode: SERVER_AUTHENTICATION
  managementPolicies:
  - Observe
  - Create
  - Update
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
  writeConnectionSecretToRef:
    name: orders-cache-cache-details-87989eb59ade
status:
  atProvider:
    host: 10.20.1.4
    id: orders-cache
    port: 6378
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
    platform.myorg/id: 5dac99cfcb4d4f16e66c6265965cf440
  name: orders-cache-conn
  namespace: services-dev
