//! What takes claims with it when it is pruned, although they are still in Git.

use crate::generate::Group;
use crate::model::{Field, Scope};
use crate::preview::repository::Key;
use crate::preview::{Finding, Located, Repository};

pub fn lost_namespaces(old: &Repository, new: &Repository) -> Vec<Finding> {
    let lost = old.namespaces.iter().filter(|(name, _)| !new.namespaces.contains_key(*name));
    let report = |(name, namespace): (&String, &Located)| {
        let claims: Vec<_> = new.claims.iter().filter(|claim| Key::of(claim).namespace == Some(name)).collect();
        let problem = "is a Namespace that this change removes, and pruning it would delete its claims";
        (!claims.is_empty()).then(|| report(namespace, problem, &claims))
    };
    lost.filter_map(report).collect()
}

/// Its claims may be in other repositories, so it is reported whether or not these files hold any.
pub fn lost_xrds(old: &Repository, new: &Repository) -> Vec<Finding> {
    let report = |((scope, kind), xrd): (&(Scope, String), &Located)| {
        let is_its = |key: Key| {
            Group::scope_of(key.group) == *scope && [Some(key.kind), key.kind.strip_prefix('X')].contains(&Some(kind))
        };
        let claims: Vec<_> = new.claims.iter().filter(|claim| is_its(Key::of(claim))).collect();
        let count = claims.len();
        report(
            xrd,
            &format!("is an XRD that this change removes, and deleting it deletes every {kind}, {count} of them here"),
            &claims,
        )
    };
    old.platform.installed.lost_in(&new.platform.installed).map(report).collect()
}

/// An error only if Argo CD may prune it, and a cloud resource would go with it.
fn report(lost: &Located, problem: &str, claims: &[&Located]) -> Finding {
    let options = lost.value["metadata"]["annotations"]["argocd.argoproj.io/sync-options"].as_str().unwrap_or_default();
    let deletes = claims.iter().any(|claim| claim.value["spec"]["parameters"]["deletionPolicy"] == "Delete");
    let finding = lost.report(&Field::claim("metadata.name").says(problem, "keep it while there are any"));
    if deletes && !options.contains("Prune=false") { finding } else { finding.warning() }
}

/// A claim that is on both sides, and has left its kustomization.
pub fn unlisted([old, new]: [&Repository; 2], [before, after]: [&Located; 2]) -> Option<Finding> {
    let problem = "is no longer among a kustomization's resources, so it would be pruned";
    old.kustomize
        .drops(before, &new.kustomize, after)
        .then(|| after.place("").says(problem, "list it again, or remove its file to plan its removal"))
}
