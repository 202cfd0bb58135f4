# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: bigquery.gcp.upbound.io/v1beta2
kind: Dataset
metadata:
  annotations:
    crossplane.io/composition-resource-name: dataset
    crossplane.io/external-name: orders_reports
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","location":"eu","project":"myorg-dev"},"part":"dataset","role":"Data","settings":true,"site":{"location":"eu","name":"orders_reports","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 4979adbf30a9afcfc88ef3753b7a84cf
    platform.myorg/id: 846075df1284f5cbf275019a6fd4626b
  name: services-dev-orders-reports-dataset-b1bc56df14b0
spec:
  deletionPolicy: Orphan
  forProvider:
    access:
    - role: OWNER
      specialGroup: projectOwners
    - role: WRITER
      userByEmail: orders@myorg-dev.iam.gserviceaccount.com
    deleteContentsOnDestroy: false
    labels:
      idp-entity: gcp-services-dev-orders-reports
      idp-id: 846075df1284f5cbf275019a6fd4626b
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
