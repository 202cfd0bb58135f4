//! The played provider must have the traps that the simulation relies on it to have.

use serde_json::{Value, json};

use super::cloud::{Call, Cloud, Effect, Secret, SecretName, Secrets, condition, external_name, text};

#[derive(Default)]
struct Bench {
    cloud: Cloud,
    secrets: Secrets,
}

impl Bench {
    fn settle(&mut self, mr: &mut Value) {
        for _ in 0..6 {
            let before = mr.clone();
            self.cloud.reconcile(mr, &mut self.secrets);
            if *mr == before {
                return;
            }
        }
        panic!("never settled: {mr:#}");
    }

    fn set_password(&mut self, password: &str) {
        let secret = Secret { data: [("password".into(), password.into())].into(), owner: None };
        self.secrets.insert(SecretName::new("team", "password"), secret);
    }

    fn published(&self) -> &str {
        &self.secrets[&SecretName::new("team", "connection")].data["password"]
    }

    fn in_force(&self) -> &str {
        self.cloud.find("Instance", "orders").unwrap().1.password.as_deref().unwrap()
    }
}

fn managed(api: &str, kind: &str, name: &str, wanted: Value) -> Value {
    json!({
        "apiVersion": format!("{api}.m.upbound.io/v1beta1"),
        "kind": kind,
        "metadata": {
            "name": "object", "namespace": "team", "uid": format!("{kind}-{name}"), "generation": 1,
            "annotations": {"crossplane.io/external-name": name},
        },
        "spec": {"forProvider": wanted, "writeConnectionSecretToRef": {"name": "connection"}},
    })
}

fn rds() -> Value {
    let wanted = json!({
        "region": "us-east-1", "identifier": "orders", "engine": "postgres", "engineVersion": "16", "username": "app",
        "allocatedStorage": 20, "finalSnapshotIdentifier": "orders-final",
        "passwordSecretRef": {"name": "password", "key": "password"},
    });
    managed("rds.aws", "Instance", "orders", wanted)
}

fn cloud_sql(name: &str) -> Value {
    let wanted =
        json!({"region": "us-central1", "databaseVersion": "POSTGRES_15", "settings": {"tier": "db-g1-small"}});
    let mut mr = managed("sql.gcp", "DatabaseInstance", name, wanted);
    mr["spec"]["writeConnectionSecretToRef"]["name"] = name.into();
    mr
}

fn error(mr: &Value) -> &str {
    text(condition(mr, "Synced").unwrap(), "message").unwrap_or_default()
}

#[test]
fn creation_assigns_an_id_generates_a_password_and_late_initialises() {
    let (mut bench, mut mr) = (Bench::default(), rds());
    mr["spec"]["forProvider"]["autoGeneratePassword"] = true.into();
    bench.cloud.hold("orders");
    bench.settle(&mut mr);
    assert_eq!(condition(&mr, "Ready").unwrap()["reason"], "Creating");
    bench.cloud.heal("orders");
    bench.settle(&mut mr);
    assert!(external_name(&mr).unwrap().starts_with("db-"));
    assert_eq!(mr["spec"]["forProvider"]["parameterGroupName"], "default.postgres16");
    assert_eq!(bench.published(), bench.in_force());
    assert_eq!(bench.secrets[&SecretName::new("team", "password")].owner.as_deref(), Some("Instance-orders"));
}

#[test]
fn a_failed_creation_is_reported_and_retried() {
    let (mut bench, mut mr) = (Bench::default(), cloud_sql("orders"));
    bench.cloud.fail(Call::Create, "orders", "quota");
    bench.settle(&mut mr);
    assert_eq!(condition(&mr, "LastAsyncOperation").unwrap()["reason"], "AsyncCreateFailure");
    assert!(bench.cloud.resources().is_empty());
    bench.cloud.heal("orders");
    bench.cloud.reconcile(&mut mr, &mut bench.secrets);
    assert!(error(&mr).contains("quota") && bench.cloud.find("DatabaseInstance", "orders").is_some());
    bench.settle(&mut mr);
    assert_eq!(mr["status"]["atProvider"]["id"], "orders");
}

#[test]
fn adoption_is_silent_and_only_a_later_change_sets_the_password() {
    let (mut bench, mut mr) = (Bench::default(), rds());
    bench.cloud.seed(&mr, Some("old")).unwrap();
    bench.set_password("new");
    bench.settle(&mut mr);
    assert_eq!((bench.published(), bench.in_force()), ("new", "old"));
    bench.set_password("newer");
    bench.settle(&mut mr);
    assert_eq!((bench.published(), bench.in_force()), ("newer", "newer"));
    bench.set_password("unseen");
    bench.cloud.restart_provider();
    bench.settle(&mut mr);
    assert_eq!((bench.published(), bench.in_force()), ("unseen", "newer"));
}

#[test]
fn observing_reports_absence_and_first_shows_nothing() {
    let (mut bench, mut mr) = (Bench::default(), cloud_sql("orders"));
    mr["spec"]["managementPolicies"] = json!(["Observe"]);
    bench.settle(&mut mr);
    assert_eq!(error(&mr), "observe failed: external resource does not exist");
    bench.cloud.seed(&mr, None).unwrap();
    bench.settle(&mut mr);
    assert_eq!((error(&mr), &mr["status"]["atProvider"]), ("", &Value::Null));
    mr["metadata"]["annotations"]["nudge"] = "1".into();
    bench.settle(&mut mr);
    assert_eq!(mr["status"]["atProvider"]["id"], "orders");
    assert!(bench.cloud.finalize(&mut mr) && bench.cloud.journal().is_empty());
}

#[test]
fn a_refused_replacement_blocks_every_other_change() {
    let (mut bench, mut mr) = (Bench::default(), rds());
    bench.set_password("first");
    bench.settle(&mut mr);
    mr["spec"]["forProvider"]["username"] = "other".into();
    bench.set_password("second");
    bench.settle(&mut mr);
    assert!(error(&mr).contains("requires replacing it"));
    assert_eq!((&condition(&mr, "Ready").unwrap()["status"], bench.in_force()), (&json!("True"), "first"));
}

#[test]
fn protection_must_be_lifted_before_deletion_starts() {
    let (mut bench, mut mr) = (Bench::default(), rds());
    mr["spec"]["forProvider"]["deletionProtection"] = true.into();
    bench.set_password("first");
    bench.settle(&mut mr);
    mr["spec"]["forProvider"]["deletionProtection"] = false.into();
    assert!(!bench.cloud.finalize(&mut mr));
    bench.settle(&mut mr);
    assert!(bench.cloud.finalize(&mut mr));
    assert!(bench.cloud.resources().is_empty() && bench.cloud.snapshots().contains_key("orders-final"));
}

#[test]
fn a_backup_context_added_later_overwrites_the_data() {
    let (mut bench, mut mr) = (Bench::default(), cloud_sql("orders"));
    let source = bench.cloud.seed(&cloud_sql("source"), None).unwrap();
    bench.cloud.take_snapshot(&source, "7");
    bench.settle(&mut mr);
    mr["spec"]["forProvider"]["restoreBackupContext"] = json!({"backupRunId": 7});
    bench.settle(&mut mr);
    let effects: Vec<_> = bench.cloud.journal().iter().map(|change| &change.effect).collect();
    assert_eq!(effects, [&Effect::Created, &Effect::Overwritten]);
    assert_eq!(bench.cloud.find("DatabaseInstance", "orders").unwrap().1.data, bench.cloud.resources()[&source].data);
}
