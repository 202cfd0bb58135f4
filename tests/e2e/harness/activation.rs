//! Crossplane makes a managed kind's CRD when a policy activates it, which may be after its provider is healthy.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::object::{Object, read_yaml};
use super::process::{Run, kubectl};
use super::tools::checkout;

/// Fails unless the managed kinds that are served are exactly those that these clouds activate.
pub fn is_complete(clouds: &[impl AsRef<str>]) -> Result<()> {
    let mut activated = BTreeSet::new();
    for cloud in clouds.iter().map(AsRef::as_ref) {
        for policy in read_yaml(&checkout().join(format!("dist/package/{cloud}/activation.yaml")))? {
            activated.extend(policy.items("/spec/activate").iter().map(|name| name.text("").to_owned()));
        }
    }
    let served: BTreeSet<_> =
        kubectl("api-resources --categories=managed --output=name").run()?.lines().map(String::from).collect();
    ensure!(!served.is_empty() && served == activated, "served: {served:#?}\nactivated: {activated:#?}");
    Ok(())
}
