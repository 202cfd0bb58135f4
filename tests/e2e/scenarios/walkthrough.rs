//! docs/walkthrough.md as it is written: the Deployment ends up connected and authorised.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use crate::cloud::Cloud;
use crate::harness::api::named;
use crate::harness::object::{Object, secret_data};
use crate::harness::{Cluster, external_secrets, page, wait};

pub fn in_the_services_namespace(cluster: &Cluster) -> Result<()> {
    follow("## In the service's namespace")?;
    is_connected_and_authorised(cluster, "orders")
}

pub fn from_the_domains_namespace(cluster: &Cluster) -> Result<()> {
    external_secrets::install(&cluster.api)?;
    follow("## With the claims in the domain's namespace")?;
    wait::until("the Secrets are copied", || external_secrets::sync(&cluster.api))?;
    is_connected_and_authorised(cluster, "shop-dev")?;

    cluster.api.create(&named("v1", "Secret", "shop-dev-infra", "billing-db-conn"))?;
    match external_secrets::read(&cluster.api, "shop-dev", "orders-infra", "billing-db-conn") {
        Ok(_) => bail!("the store can read another service's Secret"),
        Err(error) => ensure!(format!("{error:#}").contains("Forbidden"), error),
    }
    Ok(())
}

fn follow(heading: &str) -> Result<()> {
    for block in page::shell_blocks("docs/walkthrough.md", heading)? {
        // The page allows for a real database; a failure here should not take that long.
        page::run(&block.replace("--timeout=30m", "--timeout=4m"), &[])?;
    }
    Ok(())
}

fn is_connected_and_authorised(cluster: &Cluster, namespace: &str) -> Result<()> {
    let deployment = cluster.api.get(&named("apps/v1", "Deployment", namespace, "orders"))?;
    let pod = &deployment["spec"]["template"]["spec"];
    let variables = wait::until("every secretKeyRef resolves", || variables(cluster, namespace, pod))?;
    let variable = |name: &str| variables.get(name).with_context(|| format!("the pod has no {name}"));
    let account = cluster.api.get(&named("v1", "ServiceAccount", namespace, pod.text("/serviceAccountName")))?;
    let role = account.text("/metadata/annotations/eks.amazonaws.com~1role-arn");

    let (bucket, queue) = (variable("INVOICES_BUCKET")?, variable("EVENTS_QUEUE_URL")?);
    ensure!(queue.contains(&format!(".{}.", variable("AWS_REGION")?)), "{queue} is in another region");
    let queue = queue.rsplit('/').next().unwrap_or_default();
    cluster.provider.cloud(|cloud| {
        takes_the_login(cloud, variable("DATABASE_URL")?)?;
        allows(cloud, ("Bucket", bucket), role, &["s3:ListBucket", "s3:GetObject", "s3:PutObject"])?;
        allows(cloud, ("Queue", queue), role, &["sqs:SendMessage", "sqs:ReceiveMessage", "sqs:DeleteMessage"])
    })
}

/// The pod's environment, as a kubelet would resolve it.
fn variables(cluster: &Cluster, namespace: &str, pod: &Value) -> Result<BTreeMap<String, String>> {
    let resolve = |variable: &Value| {
        let [name, key] = ["name", "key"].map(|field| variable["valueFrom"]["secretKeyRef"][field].text(""));
        let mut data = secret_data(&cluster.api.get(&named("v1", "Secret", namespace, name))?)?;
        let value = data.remove(key).with_context(|| format!("the Secret {name} has no {key}"))?;
        Ok((variable.text("/name").to_owned(), value))
    };
    pod.items("/containers").iter().flat_map(|container| container.items("/env")).map(resolve).collect()
}

fn takes_the_login(cloud: &Cloud, uri: &str) -> Result<()> {
    let parts = || {
        let (login, host) = uri.split_once("://")?.1.split_once('@')?;
        Some((login.split_once(':')?, host.split('.').next()?))
    };
    let ((username, password), instance) = parts().context("DATABASE_URL is not a URI with a login")?;
    let (address, _) = cloud.find("Instance", instance).with_context(|| format!("no database {instance}"))?;
    ensure!(cloud.accepts(address, username, password), "{address} refuses the login");
    Ok(())
}

fn allows(cloud: &Cloud, (kind, name): (&str, &str), role: &str, actions: &[&str]) -> Result<()> {
    let (address, _) = cloud.find(kind, name).with_context(|| format!("the cloud has no {kind} {name}"))?;
    let policy = cloud.children(address).find_map(|(_, child)| child.fields["policy"].as_str());
    let policy: Value = serde_json::from_str(policy.with_context(|| format!("{address} has no policy"))?)?;
    for action in actions {
        let grants = |statement: &Value| {
            statement["Effect"] == "Allow"
                && statement.items("/Principal/AWS").contains(&json!(role))
                && statement.items("/Action").contains(&json!(action))
                && statement.items("/Resource").iter().any(|arn| arn.text("").ends_with(&format!(":{name}")))
        };
        ensure!(policy.items("/Statement").iter().any(grants), "{address} does not allow {role} {action}: {policy:#}");
    }
    Ok(())
}
