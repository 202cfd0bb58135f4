# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: v1
data:
  provider: Z2Nw
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: 2a05388e3ae0d6b07c5eeea1da39c3b2
  name: orders-db-conn
  namespace: services-dev
---
apiVersion: sql.gcp.m.upbound.io/v1beta1
kind: Database
metadata:
  annotations:
    crossplane.io/composition-resource-name: database
    crossplane.io/external-name: orders
    platform.myorg/record: '{"anchored":true,"live":true,"part":"database","role":"Kept","settings":true,"site":{"location":"us-central1","name":"orders-db","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 2a05388e3ae0d6b07c5eeea1da39c3b2
  name: orders-db-database-fe6b0d378bee
  namespace: services-dev
spec:
  forProvider:
    instance: orders-db
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders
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
apiVersion: sql.gcp.m.upbound.io/v1beta1
kind: DatabaseInstance
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance
    crossplane.io/external-name: orders-db
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"backupRetentionDays":7,"dbName":"orders","deletionPolicy":"Orphan","engine":"postgres","highAvailability":false,"location":"us-central1","project":"myorg-dev","size":"medium","storageGb":20,"username":"app","version":"16"},"part":"instance","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-db","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 8a8cbb7e30cc45c275a4cccd89820a31
    platform.myorg/id: 2a05388e3ae0d6b07c5eeea1da39c3b2
  name: orders-db-instance-7986e22e8e83
  namespace: services-dev
spec:
  forProvider:
    databaseVersion: POSTGRES_16
    deletionProtection: true
    project: myorg-dev
    region: us-central1
    settings:
      availabilityType: ZONAL
      backupConfiguration:
        backupRetentionSettings:
          retainedBackups: 7
          retentionUnit: COUNT
        enabled: true
        pointInTimeRecoveryEnabled: true
        startTime: 03:00
        transactionLogRetentionDays: 6
      databaseFlags: []
      deletionProtectionEnabled: true
      diskAutoresize: true
      diskSize: 20
      edition: ENTERPRISE
      ipConfiguration:
        authorizedNetworks: []
        ipv4Enabled: false
        privateNetwork: projects/net-host/global/networks/dev
        sslMode: ENCRYPTED_ONLY
      maintenanceWindow:
        day: 7
        hour: 4
        updateTrack: stable
      retainBackupsOnDelete: true
      tier: db-custom-2-7680
      userLabels:
        idp-entity: gcp-services-dev-orders-db
        idp-id: 2a05388e3ae0d6b07c5eeea1da39c3b2
        idp-provisioner: crossplane
        idp-resource: cloudsql
  managementPolicies:
  - Observe
  - Create
  - Update
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
  writeConnectionSecretToRef:
    name: orders-db-instance-details-103370856b64
status:
  atProvider:
    connectionName: myorg-dev:us-central1:orders-db
    id: orders-db
    privateIpAddress: 10.20.0.3
    settings:
      ipConfiguration:
        privateNetwork: projects/net-host/global/networks/dev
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
  password: ZXhhbXBsZS1wYXNzd29yZA==
immutable: true
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: password
    platform.myorg/record: '{"part":"password","role":"Helper"}'
  labels:
    platform.myorg/id: 2a05388e3ae0d6b07c5eeea1da39c3b2
  name: orders-db-password-ff2d468254cc
  namespace: services-dev
---
apiVersion: sql.gcp.m.upbound.io/v1beta1
kind: User
metadata:
  annotations:
    crossplane.io/composition-resource-name: user
    crossplane.io/external-name: app
    platform.myorg/record: '{"anchored":true,"live":true,"part":"user","password":{"attempt":0,"generated":true,"proven":"d9f2ca0c7b7b2f8d","revision":0},"role":"Kept","settings":true,"site":{"location":"us-central1","name":"orders-db","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 2a05388e3ae0d6b07c5eeea1da39c3b2
  name: orders-db-user-16c7b6debb3a
  namespace: services-dev
spec:
  forProvider:
    instance: orders-db
    passwordSecretRef:
      key: password
      name: orders-db-password-ff2d468254cc
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
  writeConnectionSecretToRef:
    name: orders-db-user-details-0ccafe05778d
status:
  atProvider:
    id: app
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
