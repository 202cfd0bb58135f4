use std::collections::{BTreeMap, BTreeSet};

use super::Document;

/// An object as it is in the cluster, with the content of its connection Secret.
#[derive(Clone, Default)]
pub struct Observed {
    pub document: Document,
    pub connection: BTreeMap<String, String>,
}

/// What one call is told. Not `Debug`, so that the secrets in it cannot be logged.
#[derive(Clone, Default)]
pub struct Request {
    pub composite: Observed,
    /// Composed resources, by key.
    pub observed: BTreeMap<String, Observed>,
    /// The resource keys that earlier steps of the pipeline want.
    pub earlier_resources: BTreeSet<String>,
    /// The connection keys that earlier steps of the pipeline publish.
    pub earlier_connection: BTreeSet<String>,
    pub input: Option<Document>,
    /// Required resources. No key: not fetched. No items: not found.
    pub required: BTreeMap<String, Vec<Document>>,
    /// For each required schema that was fetched, whether the cluster has that kind.
    pub schemas: BTreeMap<String, bool>,
    /// Whether this Crossplane answers requests for schemas (2.2 and later).
    pub offers_schemas: bool,
}
