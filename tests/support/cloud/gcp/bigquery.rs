//! BigQuery.

use serde_json::json;

use super::super::json::items;
use super::super::kind::{Holds, Kind, Place};
use super::{invalid, path};

pub static KINDS: &[&Kind] = &[&DATASET];

const DATASET: Kind = Kind {
    service: "bigquery.gcp",
    name: "Dataset",
    holds: Holds::Data,
    place: Place::Project,
    tags: Some("labels"),
    fixed: &["project", "location"],
    cleared: &["defaultEncryptionConfiguration", "defaultTableExpirationMs", "description", "friendlyName"],
    force: Some("deleteContentsOnDestroy"),
    defaults: || {
        json!({
            "location": "US",
            "maxTimeTravelHours": "168",
            "access": [
                {"role": "OWNER", "specialGroup": "projectOwners"},
                {"role": "WRITER", "specialGroup": "projectWriters"},
                {"role": "READER", "specialGroup": "projectReaders"},
            ],
        })
    },
    admit: |_, address, _, new| {
        if !address.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            return invalid("a dataset's id is letters, digits and underscores");
        }
        if !items(new, "access").iter().any(|entry| entry["role"] == "OWNER") {
            return invalid("a dataset needs an owner");
        }
        Ok(())
    },
    computed: |address, _| {
        let id = path(address, "datasets");
        json!({"selfLink": format!("https://bigquery.googleapis.com/bigquery/v2/{id}"), "id": id})
    },
    ..Kind::PLAIN
};
