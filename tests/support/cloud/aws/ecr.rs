//! ECR.

use serde_json::json;

use super::super::json::items;
use super::super::kind::{Holds, Kind};
use super::super::resource::Address;
use super::{ACCOUNT, POLICY, arn, document, region};

pub static KINDS: &[&Kind] = &[&REPOSITORY, &REPOSITORY_POLICY, &LIFECYCLE_POLICY];

const REPOSITORY: Kind = Kind {
    service: "ecr.aws",
    name: "Repository",
    holds: Holds::Data,
    tags: Some("tags"),
    fixed: &["encryptionConfiguration"],
    force: Some("forceDelete"),
    defaults: || json!({"imageTagMutability": "MUTABLE", "encryptionConfiguration": [{"encryptionType": "AES256"}]}),
    computed: |Address { name, .. }, repository| {
        json!({
            "id": name,
            "arn": arn("ecr", repository, &format!("repository/{name}")),
            "registryId": ACCOUNT,
            "repositoryUrl": format!("{ACCOUNT}.dkr.ecr.{}.amazonaws.com/{name}", region(repository)),
        })
    },
    ..Kind::PLAIN
};

const REPOSITORY_POLICY: Kind = Kind {
    service: "ecr.aws",
    name: "RepositoryPolicy",
    parent: Some((&REPOSITORY, "repository")),
    fixed: &["repository"],
    ..POLICY
};

/// A repository has one. So a second MR overwrites the first's, and deleting either removes it.
const LIFECYCLE_POLICY: Kind = Kind {
    name: "LifecyclePolicy",
    fixed: &["repository", "policy"],
    admit: |_, _, _, new| {
        let policy = document(new, "policy");
        let rules = items(&policy, "rules");
        if rules.is_empty() || rules.iter().any(|rule| rule["selection"]["countNumber"].as_u64() < Some(1)) {
            return Err("InvalidParameterException: a lifecycle policy needs rules, each with a count".into());
        }
        Ok(())
    },
    ..REPOSITORY_POLICY
};
