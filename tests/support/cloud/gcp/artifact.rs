//! Artifact Registry.

use serde_json::json;

use super::super::kind::{Holds, Kind, Place};
use super::{MEMBER, path};

pub static KINDS: &[&Kind] = &[
    &REPOSITORY,
    &Kind {
        service: "artifact.gcp",
        name: "RegistryRepositoryIAMMember",
        place: Place::Location("location"),
        parent: Some((&REPOSITORY, "repository")),
        ..MEMBER
    },
];

const REPOSITORY: Kind = Kind {
    service: "artifact.gcp",
    name: "RegistryRepository",
    holds: Holds::Data,
    place: Place::Location("location"),
    tags: Some("labels"),
    fixed: &["project", "format", "mode", "kmsKeyName"],
    cleared: &["cleanupPolicies", "description"],
    defaults: || json!({"mode": "STANDARD_REPOSITORY"}),
    computed: |address, _| json!({"id": path(address, "repositories"), "name": address.name}),
    ..Kind::PLAIN
};
