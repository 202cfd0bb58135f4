use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::settings::{Settings, glob};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum DeletionPolicy {
    #[default]
    Orphan,
    Delete,
}

/// What a composed resource is to its claim, which decides its fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// Holds data, and follows the claim's policy.
    Data,
    /// Configures or protects the data, and shares its fate.
    Setting,
    /// Lives inside the data's resource, and is always orphaned.
    Kept,
    /// Access for someone else. Always deleted, since an orphaned one would stay in force.
    Grant,
    /// Exists only in the cluster, and is always deleted.
    Helper,
}

impl Role {
    /// The policy of such a resource when the data's is `data`.
    pub fn policy(self, data: DeletionPolicy) -> DeletionPolicy {
        match self {
            Self::Data | Self::Setting => data,
            Self::Kept => DeletionPolicy::Orphan,
            Self::Grant | Self::Helper => DeletionPolicy::Delete,
        }
    }
}

pub fn is_protected(settings: &Settings, env: Option<&str>, namespace: Option<&str>) -> bool {
    let words = || env.into_iter().chain(namespace.into_iter().flat_map(|namespace| namespace.split('-')));
    let covers = |listed: &str| listed == "*" || words().any(|word| glob(&listed.to_lowercase(), &word.to_lowercase()));
    match &settings.protected_envs {
        Some(listed) => listed.iter().any(|listed| covers(listed)),
        None => covers("prod") || covers("production"),
    }
}
