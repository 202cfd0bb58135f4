use schemars::JsonSchema;
use serde::Deserialize;

use super::{Kind, KindInfo, KmsKey};
use crate::recipe::Sourced;

/// A private, encrypted, versioned bucket of objects.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StorageBucket {
    /// Keep overwritten and deleted objects as old versions, which are billed as storage.
    #[schemars(extend("default" = true))]
    pub versioning: bool,
    /// Move objects to archive storage at this age. 0 is never.
    #[schemars(range(max = 36500), extend("default" = 0))]
    pub archive_after_days: u32,
    /// Delete objects at this age. 0 is never. On a live bucket only the claim can start or shorten it.
    #[schemars(range(max = 36500), extend("default" = 0))]
    pub expire_after_days: Sourced<u32>,
    /// Encrypt new objects with this key instead of the cloud's own. A bucket that has a key keeps one.
    pub kms_key: Sourced<Option<KmsKey>>,
}

impl Kind for StorageBucket {
    const INFO: KindInfo = KindInfo {
        name: "StorageBucket",
        plural: "storagebuckets",
        slug: "storage-bucket",
        name_parameter: "bucketName",
    };
}
