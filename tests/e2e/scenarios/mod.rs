//! The list of scenarios. A new one is a function of the cluster and a line here.

mod calls;
mod lifecycle;
mod packages;
mod per_domain;
mod runbooks;
mod stability;
mod waits;

use anyhow::Result;

use crate::harness::{Cluster, Offering};

/// When a scenario runs. The phases follow one another in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// One at a time before the README's install steps, for which it clears away what it installed.
    Empty,
    /// Beside others, so it keeps to namespaces of its own.
    Together,
    /// By itself, so it may change the settings or stop the function.
    Alone,
}

type Body = Box<dyn FnOnce(&Cluster) -> Result<()> + Send>;

pub struct Scenario {
    pub name: String,
    pub phase: Phase,
    pub run: Body,
}

pub fn all() -> Result<Vec<Scenario>> {
    let mut all = vec![
        // First, since the next one leaves the providers installed.
        scenario(Phase::Empty, "waits::for_a_missing_provider", waits::for_a_missing_provider),
        scenario(Phase::Empty, "packages::a_configuration_brings_its_dependencies", packages::bring_their_dependencies),
        scenario(Phase::Empty, "packages::plain_manifests_need_no_configuration", packages::work_as_plain_manifests),
        scenario(Phase::Together, "packages::the_readme_installs_everything", packages::are_installed),
        scenario(Phase::Together, "packages::each_pod_has_its_runtime_config", packages::have_their_runtime_configs),
        scenario(Phase::Together, "packages::the_examples_are_admitted", packages::admit_the_examples),
        scenario(Phase::Together, "per_domain::cloudsql_main_turns_ready", per_domain::cloudsql_main_turns_ready),
        scenario(Phase::Alone, "stability::no_hot_loop_and_a_harmless_restart", stability::holds),
        scenario(Phase::Together, "waits::for_a_name_in_use", waits::for_a_name_in_use),
        scenario(Phase::Alone, "calls::one_for_each_reconcile", calls::one_for_each_reconcile),
    ];
    all.extend(runbooks::all()?);
    for offering in Offering::all()? {
        let name = format!("lifecycle::{}", offering.name());
        all.push(scenario(Phase::Together, &name, move |cluster| lifecycle::of_an_orphan(cluster, &offering)));
    }
    Ok(all)
}

fn scenario(phase: Phase, name: &str, run: impl FnOnce(&Cluster) -> Result<()> + Send + 'static) -> Scenario {
    Scenario { name: name.to_owned(), phase, run: Box::new(run) }
}
