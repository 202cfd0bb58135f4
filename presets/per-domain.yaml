# For claims named {type}-{name} in namespaces named {domain}-{env}-infra, kept in a GitOps repository
# for each domain. Their cloud names, {domain}-{env}-{name}, are built in.
apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: platform-settings
data:
  gcp:
    providerConfig: gcp-provider-config
