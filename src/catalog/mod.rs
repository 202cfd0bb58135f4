//! Every kind and recipe. Dispatch, XRDs, Compositions, packages and reference pages all follow from the list.

mod aws;
mod entry;
mod gcp;
pub mod kinds;
mod settings_schema;

use std::sync::LazyLock;

use serde_json::json;

pub use entry::{Entry, Preset};
pub use settings_schema::SETTINGS_SCHEMA;

use crate::model::Provider;
use kinds::{CloudSqlInstance, KindInfo, RdsInstance, StorageBucket};

/// The first entry of a kind is its default.
pub static CATALOG: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    vec![
        Entry::new::<StorageBucket, aws::S3>().with(Preset {
            name: "s3-standard-archive",
            resource_type: "s3-archive",
            defaults: json!({"archiveAfterDays": 30}),
        }),
        Entry::new::<CloudSqlInstance, gcp::CloudSql>(),
        Entry::new::<RdsInstance, aws::Rds>(),
    ]
});

/// The default entry of each kind.
pub fn kinds() -> impl Iterator<Item = &'static Entry> {
    let is_first =
        |(index, entry): &(usize, &Entry)| !CATALOG.iter().take(*index).any(|e| e.kind.name == entry.kind.name);
    CATALOG.iter().enumerate().filter(is_first).map(|(_, entry)| entry)
}

pub fn entries_of(kind: &KindInfo) -> impl Iterator<Item = &'static Entry> {
    CATALOG.iter().filter(|entry| entry.kind.name == kind.name)
}

pub fn find(kind: &KindInfo, provider: Provider) -> Option<&'static Entry> {
    entries_of(kind).find(|entry| entry.service.provider == provider)
}
