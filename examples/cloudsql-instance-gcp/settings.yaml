apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: platform-settings
data:
  gcp:
    providerConfig: gcp-provider-config
    network: projects/net-host/global/networks/prod
  rules:
    - when: {env: prod}
      defaults:
        CloudSQLInstance: {availabilityType: REGIONAL}
