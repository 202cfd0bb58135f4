# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: redis.gcp.upbound.io/v1beta2
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: cache
    crossplane.io/external-name: orders-cache
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"deletionPolicy":"Orphan","highAvailability":true,"location":"us-central1","project":"myorg-dev","size":"small","version":"7.2"},"part":"cache","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-cache","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 1d7e91a03569905d25340894527b2d55
    platform.myorg/id: 45532ee1f1f6e251c8322d1fa09e2f24
  name: services-dev-orders-cache-cache-323a754ef38b
spec:
  deletionPolicy: Orphan
  forProvider:
    authEnabled: true
    authorizedNetwork: projects/net-host/global/networks/dev
    connectMode: PRIVATE_SERVICE_ACCESS
    labels:
      idp-entity: gcp-services-dev-orders-cache
      idp-id: 45532ee1f1f6e251c8322d1fa09e2f24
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
    name: gcp-provider-config
  writeConnectionSecretToRef:
    name: services-dev-orders-cache-cache-details-4e3810ce4f48
    namespace: crossplane-system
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
