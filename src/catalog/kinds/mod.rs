//! What application teams write. Field comments become the XRDs' descriptions and the reference pages.

mod cloudsql_instance;
mod common;
mod database;
mod rds_instance;
mod storage_bucket;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

pub use cloudsql_instance::{CloudSqlInstance, SqlVersion};
pub use common::{Common, KmsKey};
pub use database::{Credentials, Flags, RestoreFrom, check_flags};
pub use rds_instance::{EngineVersion, RdsEngine, RdsInstance};
pub use storage_bucket::StorageBucket;

use crate::schema::Schema;

/// A kind's own parameters. Those of `Common`, and a database's `Credentials`, are added to them.
pub trait Kind: DeserializeOwned + JsonSchema {
    const INFO: KindInfo;
}

#[derive(Clone, Copy, Debug)]
pub struct KindInfo {
    pub name: &'static str,
    pub plural: &'static str,
    /// Starts the names of its Compositions and files.
    pub slug: &'static str,
    /// The parameter that gives the exact cloud name.
    pub name_parameter: &'static str,
}

pub(super) fn schema_of<K: Kind>(has_password: bool) -> Schema {
    let own = Schema::of::<K>();
    let exact_name = Schema {
        description: "The exact name in the cloud, in place of the one that the site's template gives.".into(),
        fixed: true,
        claim_only: true,
        ..Schema::of::<String>()
    };
    let mut properties = Schema::of::<Common>().properties().clone();
    properties.insert(K::INFO.name_parameter.into(), exact_name);
    if has_password {
        properties.extend(Schema::of::<Credentials>().properties().clone());
    }
    properties.extend(own.properties().clone());
    Schema { description: own.description, ..Schema::object(properties) }
}
