# External Secrets Operator copies the claims' Secrets to the service's namespace, as this account.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: orders-secrets
  namespace: shop-dev
---
# The namespace also holds other services' Secrets, so the role names these three.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: orders-secrets
  namespace: shop-dev-infra
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [orders-db-conn, orders-invoices-conn, orders-events-conn]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: orders-secrets
  namespace: shop-dev-infra
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: orders-secrets}
subjects:
  - {kind: ServiceAccount, name: orders-secrets, namespace: shop-dev}
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata:
  name: orders-infra
  namespace: shop-dev
spec:
  provider:
    kubernetes:
      remoteNamespace: shop-dev-infra
      server:
        caProvider: {type: ConfigMap, name: kube-root-ca.crt, key: ca.crt}
      auth:
        serviceAccount: {name: orders-secrets}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: orders-db-conn
  namespace: shop-dev
spec:
  refreshInterval: 1m
  secretStoreRef: {kind: SecretStore, name: orders-infra}
  target: {name: orders-db-conn}
  dataFrom:
    - extract: {key: orders-db-conn}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: orders-invoices-conn
  namespace: shop-dev
spec:
  refreshInterval: 1m
  secretStoreRef: {kind: SecretStore, name: orders-infra}
  target: {name: orders-invoices-conn}
  dataFrom:
    - extract: {key: orders-invoices-conn}
---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: orders-events-conn
  namespace: shop-dev
spec:
  refreshInterval: 1m
  secretStoreRef: {kind: SecretStore, name: orders-infra}
  target: {name: orders-events-conn}
  dataFrom:
    - extract: {key: orders-events-conn}
