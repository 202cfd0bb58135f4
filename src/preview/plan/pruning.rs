//! What takes claims with it when it is pruned, although they are still in Git.

use std::collections::BTreeSet;

use crate::generate::Group;
use crate::model::{Field, Scope};
use crate::preview::repository::Key;
use crate::preview::{Finding, Located, Repository};

pub fn lost_namespaces(old: &Repository, new: &Repository) -> Vec<Finding> {
    let in_use: BTreeSet<_> = new.claims.iter().filter_map(|claim| Key::of(claim).namespace).collect();
    let lost =
        old.namespaces.iter().filter(|(name, _)| in_use.contains(name.as_str()) && !new.namespaces.contains_key(*name));
    let remark = Field::claim("metadata.name")
        .says("is a Namespace that this change removes, and pruning it would delete its claims", "keep it");
    lost.map(|(_, namespace)| namespace.report(&remark).warning()).collect()
}

/// Its claims may be in other repositories, so it is reported whether or not these files hold any.
pub fn lost_xrds(old: &Repository, new: &Repository) -> Vec<Finding> {
    let lost = old.platform.installed.lost_in(&new.platform.installed);
    let report = |((scope, kind), xrd): (&(Scope, String), &Located)| {
        let is_its = |key: &Key| {
            Group::scope_of(key.group) == *scope && [Some(key.kind), key.kind.strip_prefix('X')].contains(&Some(kind))
        };
        let claims = new.claims.iter().map(Key::of).filter(is_its).count();
        let problem =
            format!("is an XRD that this change removes, and deleting it deletes every {kind}, {claims} of them here");
        xrd.report(&Field::claim("metadata.name").says(problem, "keep it while there are any")).warning()
    };
    lost.map(report).collect()
}
