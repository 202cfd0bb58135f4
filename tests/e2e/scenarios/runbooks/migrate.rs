//! function-patch-and-transform is not installed meanwhile, so the scenario makes what it would have composed.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};

use crate::harness::api::named;
use crate::harness::object::Object;
use crate::harness::process::{Run, kubectl};
use crate::harness::{Asset, Claim, Cluster, Login, Offering, Reader, wait};

const OLD: &str = "rds-patch-and-transform";
const NAME: &str = "legacy-orders";
const PREVIEW: &str = "## 3. Preview";

pub fn from_another_composition(cluster: &Cluster) -> Result<()> {
    let (offering, login) = (Offering::named("rds-instance-aws")?, Login::new("master", "from-the-old-days"));
    let claim = old_claim(cluster, &offering)?;
    let [group, instance] = old_resources(&claim, &login)?;
    let asset = Asset::of(&claim)?;
    let group_address = cluster.provider.cloud(|cloud| cloud.resolve(&group)).context("no parameter group")?;
    let released = Asset::at(cluster, group_address)?;

    let mut reader = Reader::of("migrate")?;
    reader.set_claim(claim.manifest())?.set("XR", claim.xr()?.name()).set("COMPOSITION", offering.name());
    let keys = reader.follow("## 1. List the old keys")?;
    ensure!(["rdsinstance ", "params "].iter().all(|key| keys.contains(key)), "the keys are {keys}");

    match reader.set("RELEASE", "").follow(PREVIEW) {
        Ok(_) => bail!("the preview passed with nothing mapped or released"),
        Err(error) => {
            let lines = ["`resourceKeys: {instance: rdsinstance}`", "`platform.myorg/release: params`"];
            ensure!(lines.iter().all(|line| format!("{error:#}").contains(line)), error);
        }
    }
    let when = json!({"namespace": claim.namespace(), "kind": "RDSInstance"});
    cluster.add_rule(json!({"when": when, "resourceKeys": {"instance": "rdsinstance"}}))?;
    let preview = reader.set("RELEASE", "params").follow(PREVIEW)?;
    ensure!(preview.contains(&format!("identifier: {NAME}\n")), "the preview is {preview}");
    asset.is_untouched()?;

    reader.follow("## 4. Switch")?;
    asset.is_held_by(&claim)?;
    ensure!(Login::of(&claim)? == login, "the login changed");
    cluster.api.wait_until_gone(&group)?;
    released.is_untouched()?;
    let managed = claim.managed()?;
    ensure!(managed.iter().map(Object::uid).eq([instance.uid()]), "the XR does not hold just its old Instance");
    let fields = asset.now().context("it is gone")?.fields;
    for kept in ["instanceClass", "allocatedStorage", "engineVersion", "parameterGroupName"] {
        ensure!(fields[kept] == asset.then.fields[kept], "{kept} became {}", fields[kept]);
    }
    reader.finish()
}

/// Its Composition's function is not installed, so Crossplane leaves the XR's resources alone.
fn old_claim<'a>(cluster: &'a Cluster, offering: &Offering) -> Result<Claim<'a>> {
    let mut composition = named("apiextensions.crossplane.io/v1", "Composition", "", OLD);
    composition["spec"] = offering.composition["spec"].clone();
    composition["spec"]["pipeline"] = json!([{"step": "old", "functionRef": {"name": "function-patch-and-transform"}}]);
    cluster.api.create(&composition)?;

    let mut manifest = offering.manifest("migrate", "prod");
    manifest["spec"].as_object_mut().context("no spec")?.remove("compositionSelector");
    manifest["spec"]["compositionRef"] = json!({"name": OLD});
    Claim::apply(cluster, manifest)
}

fn old_resources(claim: &Claim, login: &Login) -> Result<[Value; 2]> {
    let api = &claim.cluster.api;
    let mut secret = named("v1", "Secret", claim.namespace(), "old-password");
    secret["data"] = json!({"password": BASE64_STANDARD.encode(&login.password)});
    api.create(&secret)?;

    let mut group = named("rds.aws.upbound.io/v1beta1", "ParameterGroup", "", "legacy-params");
    group["spec"] = json!({"deletionPolicy": "Orphan", "forProvider": {"region": "eu-west-1", "family": "postgres15"}});
    let mut instance = named("rds.aws.upbound.io/v1beta3", "Instance", "", "legacy-orders-x7k2p");
    instance["spec"] = json!({
        "forProvider": {
            "identifier": NAME, "region": "eu-west-1", "engine": "postgres", "engineVersion": "15",
            "instanceClass": "db.m6g.large", "allocatedStorage": 100, "dbName": "orders", "username": login.username,
            "parameterGroupName": group.name(), "storageEncrypted": false, "skipFinalSnapshot": true,
            "passwordSecretRef": {"namespace": secret.namespace(), "name": secret.name(), "key": "password"},
        },
        "writeConnectionSecretToRef": {"namespace": "crossplane-system", "name": "legacy-orders-x7k2p"},
    });

    let composed = [compose(claim, "params", group)?, compose(claim, "rdsinstance", instance)?];
    let references =
        composed.each_ref().map(|mr| json!({"apiVersion": mr["apiVersion"], "kind": mr["kind"], "name": mr.name()}));
    api.patch(&claim.xr()?, "", &json!({"spec": {"resourceRefs": references}}))?;
    Ok(composed)
}

/// Applies a resource as Crossplane does for any function, and waits until it is Ready.
fn compose(claim: &Claim, key: &str, mut mr: Value) -> Result<Value> {
    let xr = wait::until("the claim has an XR", || claim.xr())?;
    mr["metadata"] = json!({
        "name": mr.name(),
        "annotations": {"crossplane.io/composition-resource-name": key},
        "labels": {
            "crossplane.io/composite": xr.name(),
            "crossplane.io/claim-name": claim.manifest().name(),
            "crossplane.io/claim-namespace": claim.namespace(),
        },
        "ownerReferences": [{
            "apiVersion": xr["apiVersion"], "kind": xr["kind"], "name": xr.name(), "uid": xr.uid(),
            "controller": true, "blockOwnerDeletion": true,
        }],
    });
    // Under Crossplane's own field manager, a field that the function leaves out is removed.
    let group = xr.text("/apiVersion").split('/').next().unwrap_or_default();
    let owner = digest(&SHA256, format!("{}{}.{group}", xr.name(), xr.text("/kind")).as_bytes());
    let owner: String = owner.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    kubectl(&format!("apply --server-side --field-manager=apiextensions.crossplane.io/composed/{owner} --filename -"))
        .run_with(&mr.to_string())?;
    wait::until(&format!("{} is Ready", mr.title()), || {
        let live = claim.cluster.api.get(&mr)?;
        live.condition("Ready", "True")?;
        Ok(live)
    })
}
