apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: platform-settings
data:
  gcp:
    providerConfig: gcp-provider-config
    project: myorg-dev
    projectNumbers: {myorg-dev: "123456789012"}
    network: projects/net-host/global/networks/dev
