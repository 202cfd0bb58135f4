# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: v1
data:
  provider: YXdz
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: connection
    platform.myorg/record: '{"part":"connection","role":"Helper"}'
  labels:
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-conn
  namespace: services-dev
---
apiVersion: secretsmanager.aws.m.upbound.io/v1beta1
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret
    crossplane.io/external-name: /team-orders/orders-keys
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"arn:aws:iam::111122223333:role/orders"}],"deletionPolicy":"Orphan","location":"eu-west-1","team":"team-orders"},"part":"secret","role":"Data","settings":true,"site":{"location":"eu-west-1","name":"/team-orders/orders-keys","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: aacfa92e79bad3d9593bf9ecbde2fcde
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-secret-ccfdb1486f59
  namespace: services-dev
spec:
  forProvider:
    name: /team-orders/orders-keys
    recoveryWindowInDays: 30
    region: eu-west-1
    tags:
      idp:entity: aws-services-dev-orders-keys
      idp:id: 0763edebcbf4e48c15cd04e371de7252
      idp:provisioner: crossplane
      idp:resource: secrets-manager
      idp:team: team-orders
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    arn: arn:aws:secretsmanager:eu-west-1:111122223333:secret:/team-orders/orders-keys-a1B2c3
    id: /team-orders/orders-keys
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
apiVersion: secretsmanager.aws.m.upbound.io/v1beta1
kind: SecretPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret-policy
    platform.myorg/record: '{"anchored":true,"live":true,"part":"secret-policy","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"/team-orders/orders-keys","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 0763edebcbf4e48c15cd04e371de7252
  name: orders-keys-secret-policy-d1f2dd312307
  namespace: services-dev
spec:
  forProvider:
    blockPublicPolicy: true
    policy: '{"Statement":[{"Action":"secretsmanager:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["*"],"Sid":"DenyInsecureTransport"},{"Action":["secretsmanager:GetSecretValue","secretsmanager:DescribeSecret"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["*"],"Sid":"PlatformAccessRead"},{"Action":["secretsmanager:PutSecretValue","secretsmanager:UpdateSecretVersionStage"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["*"],"Sid":"PlatformAccessWrite"}],"Version":"2012-10-17"}'
    region: eu-west-1
    secretArn: arn:aws:secretsmanager:eu-west-1:111122223333:secret:/team-orders/orders-keys-a1B2c3
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
status:
  atProvider:
    id: secret-policy
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
