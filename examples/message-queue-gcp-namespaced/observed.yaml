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
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-conn
  namespace: services-dev
---
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: TopicIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: dead-letter-publisher-7b905bca4767
    platform.myorg/record: '{"anchored":true,"live":true,"part":"dead-letter-publisher-7b905bca4767","role":"Setting","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-dead-letter-publisher-7b905bca4767-d122a9ccad16
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:service-123456789012@gcp-sa-pubsub.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/pubsub.publisher
    topic: orders-events-dlq
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: dead-letter-publisher-7b905bca4767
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: SubscriptionIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: dead-letter-subscriber-6804250ffba8
    platform.myorg/record: '{"anchored":true,"live":true,"part":"dead-letter-subscriber-6804250ffba8","role":"Setting","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-dead-letter-subscriber-6804250ffba8-b7d2ecc567af
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:service-123456789012@gcp-sa-pubsub.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/pubsub.subscriber
    subscription: orders-events
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: dead-letter-subscriber-6804250ffba8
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: Subscription
metadata:
  annotations:
    crossplane.io/composition-resource-name: dead-letter-subscription
    crossplane.io/external-name: orders-events-dlq
    platform.myorg/record: '{"anchored":true,"live":true,"part":"dead-letter-subscription","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-dead-letter-subscription-274c2a0e8527
  namespace: services-dev
spec:
  forProvider:
    expirationPolicy:
      ttl: ''
    labels:
      idp-entity: gcp-services-dev-orders-events
      idp-id: 569945d989590f7f5dff0fcfe40beecc
      idp-provisioner: crossplane
      idp-resource: pubsub
    messageRetentionDuration: 1209600s
    project: myorg-dev
    topic: projects/myorg-dev/topics/orders-events-dlq
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders-events-dlq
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: Topic
metadata:
  annotations:
    crossplane.io/composition-resource-name: dead-letter-topic
    crossplane.io/external-name: orders-events-dlq
    platform.myorg/record: '{"anchored":true,"live":true,"part":"dead-letter-topic","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-dead-letter-topic-51eaaa20b378
  namespace: services-dev
spec:
  forProvider:
    labels:
      idp-entity: gcp-services-dev-orders-events
      idp-id: 569945d989590f7f5dff0fcfe40beecc
      idp-provisioner: crossplane
      idp-resource: pubsub
    messageStoragePolicy:
      allowedPersistenceRegions:
      - us-central1
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders-events-dlq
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: SubscriptionIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-dead-letters-d2e364c7e6a2
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-dead-letters-d2e364c7e6a2","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-grant-dead-letters-d2e364c7e6a2-ea180d43205f
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/pubsub.subscriber
    subscription: orders-events-dlq
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-dead-letters-d2e364c7e6a2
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: SubscriptionIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-receive-d2e364c7e6a2
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-receive-d2e364c7e6a2","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-grant-receive-d2e364c7e6a2-5aa8ef9c934b
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/pubsub.subscriber
    subscription: orders-events
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-receive-d2e364c7e6a2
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: TopicIAMMember
metadata:
  annotations:
    crossplane.io/composition-resource-name: grant-send-fb82d21b1922
    platform.myorg/record: '{"anchored":true,"live":true,"part":"grant-send-fb82d21b1922","role":"Grant","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-grant-send-fb82d21b1922-755eb64c20a2
  namespace: services-dev
spec:
  forProvider:
    member: serviceAccount:orders@myorg-dev.iam.gserviceaccount.com
    project: myorg-dev
    role: roles/pubsub.publisher
    topic: orders-events
  managementPolicies:
  - '*'
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: grant-send-fb82d21b1922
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: Subscription
metadata:
  annotations:
    crossplane.io/composition-resource-name: subscription
    crossplane.io/external-name: orders-events
    platform.myorg/record: '{"anchored":true,"live":true,"part":"subscription","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-subscription-e494cfdad16c
  namespace: services-dev
spec:
  forProvider:
    ackDeadlineSeconds: 60
    deadLetterPolicy:
      deadLetterTopic: projects/myorg-dev/topics/orders-events-dlq
      maxDeliveryAttempts: 5
    enableMessageOrdering: false
    expirationPolicy:
      ttl: ''
    labels:
      idp-entity: gcp-services-dev-orders-events
      idp-id: 569945d989590f7f5dff0fcfe40beecc
      idp-provisioner: crossplane
      idp-resource: pubsub
    messageRetentionDuration: 345600s
    project: myorg-dev
    retryPolicy:
      maximumBackoff: 600s
      minimumBackoff: 10s
    topic: projects/myorg-dev/topics/orders-events
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders-events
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
apiVersion: pubsub.gcp.m.upbound.io/v1beta1
kind: Topic
metadata:
  annotations:
    crossplane.io/composition-resource-name: topic
    crossplane.io/external-name: orders-events
    platform.myorg/record: '{"anchored":true,"live":true,"parameters":{"access":[{"level":"readwrite","principal":"orders@myorg-dev.iam.gserviceaccount.com"}],"deletionPolicy":"Orphan","fifo":false,"location":"us-central1","maxDeliveries":5,"messageRetentionSeconds":345600,"project":"myorg-dev","visibilityTimeoutSeconds":60},"part":"topic","role":"Data","settings":true,"site":{"location":"us-central1","name":"orders-events","project":"myorg-dev","provider":"gcp","providerConfig":"gcp-provider-config","providerConfigKind":"ClusterProviderConfig"}}'
  labels:
    platform.myorg/cloud-name-hash: 019646cdc987bbbbc5240f96fcc9aa1a
    platform.myorg/id: 569945d989590f7f5dff0fcfe40beecc
  name: orders-events-topic-933e920de622
  namespace: services-dev
spec:
  forProvider:
    labels:
      idp-entity: gcp-services-dev-orders-events
      idp-id: 569945d989590f7f5dff0fcfe40beecc
      idp-provisioner: crossplane
      idp-resource: pubsub
    messageStoragePolicy:
      allowedPersistenceRegions:
      - us-central1
    project: myorg-dev
  managementPolicies:
  - Observe
  - Create
  - Update
  - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: gcp-provider-config
status:
  atProvider:
    id: orders-events
  conditions:
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: Available
    status: 'True'
    type: Ready
  - lastTransitionTime: '2026-01-01T00:00:00Z'
    reason: ReconcileSuccess
    status: 'True'
    type: Synced
