# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: rds.aws.m.upbound.io/v1beta1
kind: Instance
metadata:
  annotations:
    crossplane.io/composition-resource-name: instance
    crossplane.io/external-name: db-7QXK2M4PZC5VN3HJ6TLRWBYEAU
    platform.myorg/record: '{"parameters":{"allocatedStorage":20,"backupRetentionDays":7,"dbName":"orders","deletionPolicy":"Orphan","engine":"postgres","engineVersion":"16","instanceClass":"db.t4g.micro","location":"eu-west-1","multiAz":false,"owner":"team-orders","username":"app"},"part":"instance","password":{"attempt":0,"generated":true,"revision":0},"role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-postgres","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 89120096ca1ce6c4e7c982ab30aa03c4
    platform.myorg/id: f2420bd09ddab9a6723b88818dc314f1
  name: orders-postgres-instance-92279d3159fa
  namespace: services-dev
spec:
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
    finalSnapshotIdentifier: orders-postgres-final-70ae3e212635
    identifier: orders-postgres
    instanceClass: db.t4g.micro
    maintenanceWindow: sun:05:00-sun:06:00
    maxAllocatedStorage: 100
    multiAz: false
    passwordSecretRef:
      key: password
      name: orders-postgres-password-e5e7fe3fad15
    publiclyAccessible: false
    region: eu-west-1
    skipFinalSnapshot: false
    storageEncrypted: true
    storageType: gp3
    tags:
      idp:entity: aws-services-dev-orders-postgres
      idp:id: f2420bd09ddab9a6723b88818dc314f1
      idp:owner: team-orders
      idp:provisioner: crossplane
      idp:resource: rds
    username: app
    vpcSecurityGroupIds:
    - sg-0a1b2c3d4e5f60718
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  writeConnectionSecretToRef:
    name: orders-postgres-instance-details-24fb900df661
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
---
apiVersion: v1
data:
  type: cG9zdGdyZXNxbA==
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: f2420bd09ddab9a6723b88818dc314f1
  name: orders-postgres-conn
  namespace: services-dev
