apiVersion: apiextensions.crossplane.io/v1beta1
kind: EnvironmentConfig
metadata:
  name: platform-settings
data:
  kafka:
    bootstrapServers: kafka-1.example.com:9096,kafka-2.example.com:9096
