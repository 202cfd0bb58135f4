# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: secretsmanager.aws.upbound.io/v1beta1
kind: Secret
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret
    crossplane.io/external-name: /team-orders/orders-keys
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"arn:aws:iam::111122223333:role/orders"}],"deletionPolicy":"Orphan","location":"eu-west-1","team":"team-orders"},"part":"secret","role":"Data","settings":true,"site":{"location":"eu-west-1","name":"/team-orders/orders-keys","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: aacfa92e79bad3d9593bf9ecbde2fcde
    platform.myorg/id: d7281625be93174ce54ae4a4f0af034b
  name: services-dev-orders-keys-secret-329913fa259a
spec:
  deletionPolicy: Orphan
  forProvider:
    name: /team-orders/orders-keys
    recoveryWindowInDays: 30
    region: eu-west-1
    tags:
      idp:entity: aws-services-dev-orders-keys
      idp:id: d7281625be93174ce54ae4a4f0af034b
      idp:provisioner: crossplane
      idp:resource: secrets-manager
      idp:team: team-orders
  managementPolicies:
  - '*'
  providerConfigRef:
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
apiVersion: secretsmanager.aws.upbound.io/v1beta1
kind: SecretPolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: secret-policy
    platform.myorg/record: '{"anchored":true,"live":true,"part":"secret-policy","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"/team-orders/orders-keys","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: d7281625be93174ce54ae4a4f0af034b
  name: services-dev-orders-keys-secret-policy-be6ec8d04d19
spec:
  deletionPolicy: Orphan
  forProvider:
    blockPublicPolicy: true
    policy: '{"Statement":[{"Action":"secretsmanager:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["*"],"Sid":"DenyInsecureTransport"},{"Action":["secretsmanager:GetSecretValue","secretsmanager:DescribeSecret"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["*"],"Sid":"PlatformAccessRead"},{"Action":["secretsmanager:PutSecretValue","secretsmanager:UpdateSecretVersionStage"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["*"],"Sid":"PlatformAccessWrite"}],"Version":"2012-10-17"}'
    region: eu-west-1
    secretArn: arn:aws:secretsmanager:eu-west-1:111122223333:secret:/team-orders/orders-keys-a1B2c3
  managementPolicies:
  - '*'
  providerConfigRef:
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
