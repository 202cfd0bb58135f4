//! On Azure the engine decides the kind of a database's main resource.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::harness::object::Object;
use crate::harness::provider::Restraint;
use crate::harness::{Claim, Cluster, Offering, wait};

/// The claim is corrected while its probe for PostgreSQL is unanswered.
pub fn changes_to_mysql(cluster: &Cluster, offering: &Offering) -> Result<()> {
    let manifest = offering.manifest("engine", "dev");
    cluster.provider.restrain(manifest.namespace(), Some(Restraint::Ignore));
    let claim = Claim::apply(cluster, manifest)?;
    let server_of = |service: &str| {
        wait::until(&format!("it has one server, of {service}"), || {
            let mut servers = claim.managed()?;
            servers.retain(|mr| mr["kind"] == "FlexibleServer");
            ensure!(servers.len() == 1 && servers[0].text("/apiVersion").starts_with(service), "it has {servers:?}");
            Ok(servers.remove(0))
        })
    };
    let probe = server_of("dbforpostgresql.")?;
    claim.edit(json!({"engine": "mysql"}))?;
    server_of("dbformysql.")?;
    cluster.api.wait_until_gone(&probe)?;

    cluster.provider.restrain(claim.namespace(), None);
    claim.wait_until_ready()?;
    let connection = wait::until("the Secret is there", || claim.connection())?;
    ensure!(connection.get("uri").is_some_and(|uri| uri.starts_with("mysql://app:")), "it holds {connection:?}");
    claim.can_log_in()?;
    claim.delete()
}
