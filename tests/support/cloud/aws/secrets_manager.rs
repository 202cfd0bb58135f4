//! Secrets Manager.

use serde_json::json;

use super::super::kind::{Holds, Kind, Naming};
use super::{POLICY, arn};

pub static KINDS: &[&Kind] = &[
    &SECRET,
    &Kind {
        service: "secretsmanager.aws",
        name: "SecretPolicy",
        parent: Some((&SECRET, "secretArn")),
        fixed: &["secretArn"],
        ..POLICY
    },
];

const SECRET: Kind = Kind {
    service: "secretsmanager.aws",
    name: "Secret",
    holds: Holds::Data,
    naming: Naming::Assigned("name"),
    cited_as: Some("arn"),
    name_in: |arn| arn.split_once(":secret:").and_then(|(_, rest)| rest.rsplit_once('-')).map_or(arn, |(name, _)| name),
    tags: Some("tags"),
    fixed: &["name"],
    defaults: || json!({"recoveryWindowInDays": 30}),
    aftermath: |cloud, address, secret| {
        if secret.fields["recoveryWindowInDays"] != 0 {
            cloud.blocked.insert(address.clone());
        }
    },
    computed: |address, secret| {
        // The last six characters cannot be told from the name.
        let arn = arn("secretsmanager", secret, &format!("secret:{}-{:06X}", address.name, secret.serial));
        json!({"id": arn, "arn": arn})
    },
    ..Kind::PLAIN
};
