# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: rds.aws.upbound.io/v1beta3
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance
    crossplane.io/external-name: orders-db
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"backupRetentionDays":7,"dbName":"orders","deletionPolicy":"Orphan","engine":"postgres","highAvailability":false,"location":"eu-west-1","size":"medium","storageGb":20,"username":"app","version":"16"},"part":"instance","password":{"attempt":0,"generated":true,"proven":"d9f2ca0c7b7b2f8d","revision":0},"role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-db","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 8a8cbb7e30cc45c275a4cccd89820a31
    platform.myorg/id: 010378cafc5def280f7493bd14e97234
  name: services-dev-orders-db-instance-f7ab9f587929
spec:
  deletionPolicy: Orphan
  forProvider:
    allocatedStorage: 20
    allowMajorVersionUpgrade: false
    applyImmediately: false
    autoGeneratePassword: true
    autoMinorVersionUpgrade: true
    backupRetentionPeriod: 7
    backupWindow: 03:00-04:00
    copyTagsToSnapshot: true
    dbName: orders
    dbSubnetGroupName: private
    deleteAutomatedBackups: false
    deletionProtection: true
    enabledCloudwatchLogsExports:
    - postgresql
    - upgrade
    engine: postgres
    engineVersion: '16'
    finalSnapshotIdentifier: orders-db-final-6e874018582e
    identifier: orders-db
    instanceClass: db.m6g.large
    maintenanceWindow: sun:05:00-sun:06:00
    maxAllocatedStorage: 100
    multiAz: false
    passwordSecretRef:
      key: password
      name: services-dev-orders-db-password-9cf713160d1b
      namespace: crossplane-system
    publiclyAccessible: false
    region: eu-west-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageType: gp3
    tags:
      idp:entity: aws-services-dev-orders-db
      idp:id: 010378cafc5def280f7493bd14e97234
      idp:provisioner: crossplane
      idp:resource: rds
    username: app
    vpcSecurityGroupIds:
    - sg-0a1b2c3d4e5f60718
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
  writeConnectionSecretToRef:
    name: services-dev-orders-db-instance-details-a796f890afb4
    namespace: crossplane-system
status:
  atProvider:
    address: orders-db.c9akciq32.eu-west-1.rds.amazonaws.com
    engineVersionActual: '16.8'
    id: orders-db
    port: 5432
    status: available
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
