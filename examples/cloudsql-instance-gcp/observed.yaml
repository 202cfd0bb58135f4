# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: sql.gcp.upbound.io/v1beta1
kind: Database
metadata:
  annotations:
    crossplane.io/composition-resource-name: database
    crossplane.io/external-name: app
    platform.myorg/record: '{"part":"database","role":"Kept","settings":true,"site":{"domain":"payments","env":"prod","location":"us-central1","name":"payments-prod-cloudsql-main","project":"payments-prod","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 3c1657e38db57f204a82113c271b8bde
  name: payments-prod-infra-cloudsql-main-database-08bd58e0670b
spec:
  deletionPolicy: Orphan
  forProvider:
    instance: payments-prod-cloudsql-main
    project: payments-prod
  managementPolicies:
  - '*'
  providerConfigRef:
    name: gcp-provider-config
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
---
apiVersion: sql.gcp.upbound.io/v1beta2
kind: DatabaseInstance
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance
    crossplane.io/external-name: payments-prod-cloudsql-main
    platform.myorg/record: '{"parameters":{"availabilityType":"REGIONAL","backupRetentionDays":7,"dbName":"app","deletionPolicy":"Orphan","domain":"payments","engine":"POSTGRES_16","env":"prod","location":"us-central1","project":"payments-prod","team":"team-payments","tier":"db-custom-2-7680","username":"app"},"part":"instance","role":"Data","settings":true,"site":{"domain":"payments","env":"prod","location":"us-central1","name":"payments-prod-cloudsql-main","project":"payments-prod","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: f9520d40bc6139122ea3d77cb43579ee
    platform.myorg/id: 3c1657e38db57f204a82113c271b8bde
  name: payments-prod-infra-cloudsql-main-instance-a50ecc34dd81
spec:
  deletionPolicy: Orphan
  forProvider:
    databaseVersion: POSTGRES_16
    deletionProtection: true
    project: payments-prod
    region: us-central1
    settings:
      availabilityType: REGIONAL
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
      edition: ENTERPRISE
      ipConfiguration:
        authorizedNetworks: []
        ipv4Enabled: false
        privateNetwork: projects/net-host/global/networks/prod
        sslMode: ENCRYPTED_ONLY
      maintenanceWindow:
        day: 7
        hour: 4
        updateTrack: stable
      retainBackupsOnDelete: true
      tier: db-custom-2-7680
      userLabels:
        idp-domain: payments
        idp-entity: gcp-payments-prod-cloudsql-main
        idp-env: prod
        idp-id: 3c1657e38db57f204a82113c271b8bde
        idp-ownership-level: system
        idp-provisioner: crossplane
        idp-resource: cloudsql
        idp-system: gateway
        idp-team: team-payments
  managementPolicies:
  - Observe
  - Create
  - Update
  providerConfigRef:
    name: gcp-provider-config
  writeConnectionSecretToRef:
    name: payments-prod-infra-cloudsql-main-instance-details-bbe02664266e
    namespace: crossplane-system
status:
  atProvider:
    connectionName: payments-prod:us-central1:payments-prod-cloudsql-main
    id: payments-prod-cloudsql-main
    privateIpAddress: 10.20.0.3
    settings:
      ipConfiguration:
        privateNetwork: projects/net-host/global/networks/prod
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
    platform.myorg/id: 3c1657e38db57f204a82113c271b8bde
  name: payments-prod-infra-cloudsql-main-password-34a406c76de4
  namespace: crossplane-system
---
apiVersion: sql.gcp.upbound.io/v1beta2
kind: User
metadata:
  annotations:
    crossplane.io/composition-resource-name: user
    crossplane.io/external-name: app
    platform.myorg/record: '{"part":"user","password":{"attempt":0,"generated":true,"revision":0},"role":"Kept","settings":true,"site":{"domain":"payments","env":"prod","location":"us-central1","name":"payments-prod-cloudsql-main","project":"payments-prod","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 3c1657e38db57f204a82113c271b8bde
  name: payments-prod-infra-cloudsql-main-user-0723c291a6be
spec:
  deletionPolicy: Orphan
  forProvider:
    instance: payments-prod-cloudsql-main
    passwordSecretRef:
      key: password
      name: payments-prod-infra-cloudsql-main-password-34a406c76de4
      namespace: crossplane-system
    project: payments-prod
  managementPolicies:
  - '*'
  providerConfigRef:
    name: gcp-provider-config
  writeConnectionSecretToRef:
    name: payments-prod-infra-cloudsql-main-user-details-b20b355392c9
    namespace: crossplane-system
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
