# Parameters that add or change provider fields, by Composition. Enums and booleans come from the XRD.
storage-bucket-aws:
  - {archiveAfterDays: 1, expireAfterDays: 2}
  - {kmsKey: "arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"}
  - {region: cn-north-1}
  - {owner: "Zoë <zoe@example.com>, ${file(x)}", tags: {"aws:x": "rds:y", "a b": ""}}
s3-standard-archive:
  - {archiveAfterDays: 0, expireAfterDays: 0}
rds-instance-aws:
  - {flags: {log_min_duration_statement: "500", rds.force_ssl: "1"}}
  - {engine: mysql, engineVersion: "8.0", flags: {max_connections: "200"}}
  - {allocatedStorage: 400, backupRetentionDays: 0}
  - {allocatedStorage: 65536, backupRetentionDays: 35}
  - {kmsKey: "arn:aws:kms:us-east-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"}
  - {passwordRevision: 2}
  - {passwordSecretRef: {name: mine}}
  - {restoreFrom: {snapshot: "rds:orders-2026-03-01-03-10"}}
  - {restoreFrom: {instance: orders}}
  - {restoreFrom: {instance: orders, time: "2026-03-01T09:30:00Z"}}
cloudsql-instance-gcp:
  - {flags: {max_connections: "200", cloudsql.iam_authentication: "on"}}
  - {tier: db-perf-optimized-N-2, diskSizeGb: 100, backupRetentionDays: 1}
  - {kmsKey: projects/keys/locations/us-central1/keyRings/sql/cryptoKeys/main}
  - {passwordSecretRef: {name: mine, key: pass}}
  - {restoreFrom: {instance: orders, snapshot: "1767225600000"}}
  - {restoreFrom: {instance: orders, time: "2026-03-01T09:30:00Z"}}
  - {owner: "Zoë <zoe@example.com>", tags: {"9.Lives": "Yes/No"}}
