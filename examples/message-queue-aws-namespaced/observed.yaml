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
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-conn
  namespace: services-dev
---
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: dead-letter-queue
    crossplane.io/external-name: https://sqs.eu-west-1.amazonaws.com/111122223333/orders-events-dlq
    platform.myorg/record: '{"anchored":true,"live":true,"part":"dead-letter-queue","role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-events","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-dead-letter-queue-cd677af0f72a
  namespace: services-dev
spec:
  forProvider:
    fifoQueue: false
    messageRetentionSeconds: 1209600
    name: orders-events-dlq
    region: eu-west-1
    sqsManagedSseEnabled: true
    tags:
      idp:entity: aws-services-dev-orders-events
      idp:id: 569945d989590f7f5dff0fcfe40beecc
      idp:provisioner: crossplane
      idp:resource: sqs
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
    id: https://sqs.eu-west-1.amazonaws.com/111122223333/orders-events-dlq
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
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: dead-letter-queue-policy
    platform.myorg/record: '{"anchored":true,"live":true,"part":"dead-letter-queue-policy","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"orders-events","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-dead-letter-queue-policy-9babe6414d14
  namespace: services-dev
spec:
  forProvider:
    policy: '{"Statement":[{"Action":"sqs:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:eu-west-1:111122223333:orders-events-dlq"],"Sid":"DenyInsecureTransport"},{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["arn:aws:sqs:eu-west-1:111122223333:orders-events-dlq"],"Sid":"PlatformAccessRead"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.eu-west-1.amazonaws.com/111122223333/orders-events-dlq
    region: eu-west-1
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
    id: dead-letter-queue-policy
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
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: Queue
metadata:
  annotations:
    crossplane.io/composition-resource-name: queue
    crossplane.io/external-name: https://sqs.eu-west-1.amazonaws.com/111122223333/orders-events
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"arn:aws:iam::111122223333:role/orders"}],"deletionPolicy":"Orphan","fifo":false,"location":"eu-west-1","maxDeliveries":5,"messageRetentionSeconds":345600,"visibilityTimeoutSeconds":60},"part":"queue","role":"Data","settings":true,"site":{"location":"eu-west-1","name":"orders-events","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 019646cdc987bbbbc5240f96fcc9aa1a
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-queue-e300fd0448fe
  namespace: services-dev
spec:
  forProvider:
    fifoQueue: false
    messageRetentionSeconds: 345600
    name: orders-events
    redrivePolicy: '{"deadLetterTargetArn":"arn:aws:sqs:eu-west-1:111122223333:orders-events-dlq","maxReceiveCount":5}'
    region: eu-west-1
    sqsManagedSseEnabled: true
    tags:
      idp:entity: aws-services-dev-orders-events
      idp:id: 569945d989590f7f5dff0fcfe40beecc
      idp:provisioner: crossplane
      idp:resource: sqs
    visibilityTimeoutSeconds: 60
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
    id: https://sqs.eu-west-1.amazonaws.com/111122223333/orders-events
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
apiVersion: sqs.aws.m.upbound.io/v1beta1
kind: QueuePolicy
metadata:
  annotations:
    crossplane.io/composition-resource-name: queue-policy
    platform.myorg/record: '{"anchored":true,"live":true,"part":"queue-policy","role":"Setting","settings":true,"site":{"location":"eu-west-1","name":"orders-events","provider":"aws","providerConfig":"default","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-queue-policy-6e6c1f100c50
  namespace: services-dev
spec:
  forProvider:
    policy: '{"Statement":[{"Action":"sqs:*","Condition":{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny","Principal":"*","Resource":["arn:aws:sqs:eu-west-1:111122223333:orders-events"],"Sid":"DenyInsecureTransport"},{"Action":["sqs:ReceiveMessage","sqs:DeleteMessage","sqs:ChangeMessageVisibility","sqs:GetQueueAttributes","sqs:GetQueueUrl"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["arn:aws:sqs:eu-west-1:111122223333:orders-events"],"Sid":"PlatformAccessRead"},{"Action":["sqs:SendMessage"],"Effect":"Allow","Principal":{"AWS":["arn:aws:iam::111122223333:role/orders"]},"Resource":["arn:aws:sqs:eu-west-1:111122223333:orders-events"],"Sid":"PlatformAccessWrite"}],"Version":"2012-10-17"}'
    queueUrl: https://sqs.eu-west-1.amazonaws.com/111122223333/orders-events
    region: eu-west-1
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
    id: queue-policy
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
