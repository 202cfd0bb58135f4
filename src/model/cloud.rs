use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Aws,
    Gcp,
    Azure,
    Ibm,
    Kafka,
    // A site's own modules, on whatever cloud. It has no recipes, so it is not in `ALL`.
    Terraform,
}

impl Provider {
    pub const ALL: [Self; 5] = [Self::Aws, Self::Gcp, Self::Azure, Self::Ibm, Self::Kafka];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Aws => "aws",
            Self::Gcp => "gcp",
            Self::Azure => "azure",
            Self::Ibm => "ibm",
            Self::Kafka => "kafka",
            Self::Terraform => "terraform",
        }
    }

    /// Empty where there are no regions.
    pub const fn default_location(self) -> &'static str {
        match self {
            Self::Aws => "us-east-1",
            Self::Gcp => "us-central1",
            Self::Azure => "eastus",
            Self::Ibm => "us-south",
            Self::Kafka | Self::Terraform => "",
        }
    }
}

impl std::fmt::Display for Provider {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Whether an XR and what it composes are cluster-scoped (the claim's way) or namespaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Cluster,
    Namespaced,
}

impl Scope {
    pub const ALL: [Self; 2] = [Self::Cluster, Self::Namespaced];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Cluster => "cluster",
            Self::Namespaced => "namespaced",
        }
    }
}
