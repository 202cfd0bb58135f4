apiVersion: platform.m.myorg.io/v1alpha1
kind: StorageBucket
metadata:
  name: audit-logs
  namespace: services-dev
spec:
  parameters:
    expireAfterDays: 3650
  crossplane:
    compositionRef:
      name: s3-standard-archive-namespaced
  writeConnectionSecretToRef:
    name: audit-logs-conn
