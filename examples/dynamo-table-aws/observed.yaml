# The composed resources once they are Ready, shortened. The ids and addresses are made up.
apiVersion: dynamodb.aws.upbound.io/v1beta2
kind: Table
metadata:
  annotations:
    crossplane.io/composition-resource-name: table
    crossplane.io/external-name: orders-carts
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"arn:aws:iam::111122223333:role/orders"}],"billingMode":"PAY_PER_REQUEST","deletionPolicy":"Orphan","hashKey":"cart","hashKeyType":"S","indexes":[{"hashKey":"customer","name":"by-customer"}],"location":"eu-west-1","pointInTimeRecovery":true,"rangeKey":"item","rangeKeyType":"S","readCapacity":5,"ttlAttribute":"expiresAt","writeCapacity":5},"part":"table","role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-carts","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 22972346dfe99e84ce0713a2ffe4ef11
    platform.myorg/id: 5e57edab53e7b4a2823649ed55fc648f
  name: services-dev-orders-carts-table-292cc1b5e3f6
spec:
  deletionPolicy: Orphan
  forProvider:
    attribute:
    - name: cart
      type: S
    - name: customer
      type: S
    - name: item
      type: S
    billingMode: PAY_PER_REQUEST
    deletionProtectionEnabled: true
    globalSecondaryIndex:
    - hashKey: customer
      name: by-customer
      projectionType: ALL
    hashKey: cart
    pointInTimeRecovery:
      enabled: true
    rangeKey: item
    readCapacity: 0
    region: eu-west-1
    serverSideEncryption:
      enabled: false
    tags:
      idp:entity: aws-services-dev-orders-carts
      idp:id: 5e57edab53e7b4a2823649ed55fc648f
      idp:provisioner: crossplane
      idp:resource: dynamodb
    ttl:
      attributeName: expiresAt
      enabled: true
    writeCapacity: 0
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    arn: arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts
    id: orders-carts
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
apiVersion: dynamodb.aws.upbound.io/v1beta1
kind: ResourcePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: table-policy
    platform.myorg/record: '{"anchored":true,"live":true,"part":"table-policy","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"orders-carts","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 5e57edab53e7b4a2823649ed55fc648f
  name: services-dev-orders-carts-table-policy-f055a11a169d
spec:
  deletionPolicy: Orphan
  forProvider:
    policy: '{"Statement":[{"Action":"dynamodb:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts","arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts/index/*"],"Sid":"DenyInsecureTransport"},{"Action":["dynamodb:GetItem","dynamodb:BatchGetItem","dynamodb:Query","dynamodb:Scan","dynamodb:ConditionCheckItem","dynamodb:DescribeTable"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts","arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts/index/*"],"Sid":"PlatformAccessRead"},{"Action":["dynamodb:PutItem","dynamodb:UpdateItem","dynamodb:DeleteItem","dynamodb:BatchWriteItem"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts","arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts/index/*"],"Sid":"PlatformAccessWrite"}],"Version":"2012-10-17"}'
    region: eu-west-1
    resourceArn: arn:aws:dynamodb:eu-west-1:111122223333:table/orders-carts
  managementPolicies:
  - '*'
  providerConfigRef:
    name: default
status:
  atProvider:
    id: table-policy
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
