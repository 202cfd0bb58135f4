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
    platform.myorg/id: ecd07ba5fa9749ec54d00a9739c2c20b
  name: orders-reports-conn
  namespace: services-dev
---
apiVersion: bigquery.gcp.m.upbound.io/v1beta1
kind: Dataset
metadata:
  annotations:
    crossplane.io/composition-resource-name: dataset
    crossplane.io/external-name: orders_reports
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","location":"eu","project":"myorg-dev"},"part":"dataset","role":"Data","settings":true,"site":{"location":"eu","name":"orders_reports","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 4979adbf30a9afcfc88ef3753b7a84cf
    platform.myorg/id: ecd07ba5fa9749ec54d00a9739c2c20b
  name: orders-reports-dataset-c0d625eb0a2d
  namespace: services-dev
spec:
  forProvider:
    access:
    - role: OWNER
      specialGroup: projectOwners
    - role: WRITER
      userByEmail: orders@myorg-dev.iam.gserviceaccount.com
    deleteContentsOnDestroy: false
    labels:
      idp-entity: gcp-services-dev-orders-reports
      idp-id: ecd07ba5fa9749ec54d00a9739c2c20b
      idp-provisioner: crossplane
      idp-resource: bigquery
    location: EU
    maxTimeTravelHours: '168'
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders_reports
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
