# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: rds.aws.upbound.io/v1beta3
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance
    crossplane.io/external-name: db-7QXK2M4PZC5VN3HJ6TLRWBYEAU
    platform.myorg/record: '{"parameters":{"allocatedStorage":20,"backupRetentionDays":7,"dbName":"orders","deletionPolicy":"Orphan","engine":"postgres","engineVersion":"16","instanceClass":"db.t4g.micro","location":"eu-west-1","multiAz":false,"owner":"team-orders","username":"app"},"part":"instance","password":{"attempt":0,"generated":true,"revision":0},"role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-postgres","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 89120096ca1ce6c4e7c982ab30aa03c4
    platform.myorg/id: 9637a3f20c8ff68264d926c063a0586b
  name: services-dev-orders-postgres-instance-7e923b591427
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
    finalSnapshotIdentifier: orders-postgres-final-0aa5b696a1ae
    identifier: orders-postgres
    instanceClass: db.t4g.micro
    maintenanceWindow: sun:05:00-sun:06:00
    maxAllocatedStorage: 100
    multiAz: false
    passwordSecretRef:
      key: password
      name: services-dev-orders-postgres-password-c671f2420fad
      namespace: crossplane-system
    publiclyAccessible: false
    region: eu-west-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageType: gp3
    tags:
      idp:entity: aws-services-dev-orders-postgres
      idp:id: 9637a3f20c8ff68264d926c063a0586b
      idp:owner: team-orders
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
    name: services-dev-orders-postgres-instance-details-35912748203e
    namespace: crossplane-system
status:
  atProvider:
    address: orders-postgres.c9akciq32.eu-west-1.rds.amazonaws.com
    allocatedStorage: 20
    engineVersionActual: '16.8'
    id: db-7QXK2M4PZC5VN3HJ6TLRWBYEAU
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
