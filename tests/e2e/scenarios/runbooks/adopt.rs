use anyhow::{Context, Error, Result, ensure};
use serde_json::json;

use crate::cloud;
use crate::harness::object::Object;
use crate::harness::{Asset, Claim, Cluster, Login, Offering, Reader, wait};

const NAME: &str = "terraformed-orders";
const TAGGED: &str = "tagged as Terraform's";
const ARN: &str = "arn:aws:rds:us-east-1:111122223333:db:terraformed-orders";

pub fn from_terraform(cluster: &Cluster) -> Result<()> {
    let login = Login::new("orders", "set-by-terraform");
    let instance = json!({
        "apiVersion": "rds.aws.upbound.io/v1beta3",
        "kind": "Instance",
        "spec": {"forProvider": {
            "identifier": NAME, "region": "us-east-1", "engine": "postgres", "engineVersion": "16",
            "instanceClass": "db.m6g.large", "allocatedStorage": 100, "dbName": "orders", "username": login.username,
            "storageEncrypted": true, "deletionProtection": false, "tags": {"idp:provisioner": "terraform"},
        }},
    });
    let address = cluster.provider.cloud(|cloud| cloud.seed(&instance, Some(&login.password))).map_err(Error::msg)?;
    let asset = Asset::at(cluster, address)?;

    let mut manifest = Offering::named("rds-instance-aws")?.manifest("adopt", "prod");
    manifest["spec"]["parameters"]["instanceName"] = json!(NAME);
    let claim = Claim::unapplied(cluster, manifest)?;
    cluster.let_adopt(claim.namespace())?;
    let mut reader = Reader::of("adopt")?;
    reader.set_claim(claim.manifest())?.set_file("PASSWORD_FILE", &login.password)?;
    reader
        .set("NAMESPACE", claim.namespace())
        .set("NAME", NAME)
        .set("ARN", ARN)
        .set("ADDRESS", "aws_db_instance.orders");

    let report = reader.follow("## 2. See what would change")?;
    for words in ["idp:provisioner=terraform", "backupWindow 07:10-07:40 -> 03:00-04:00"] {
        ensure!(report.contains(words), "the report lacks {words:?}: {report}");
    }
    is_refused_while_tagged(&claim)?;
    asset.is_untouched()?;

    reader.follow("## 3. Take it from Terraform")?;
    let calls = reader.calls()?;
    ensure!(calls.contains(&format!("{ARN} --tag-keys idp:provisioner\n")), "the tag is not taken off: {calls}");
    let untag = |instance: &mut cloud::Resource| instance.fields["tags"] = json!({});
    cluster.provider.cloud(|cloud| cloud.resource_mut(&asset.address).map(untag)).context("it is gone")?;
    is_refused_without_a_password(&claim)?;
    ensure!(asset.changes().is_empty(), "it was changed before it was adopted: {:#?}", asset.changes());

    reader.follow("## 4. Adopt it")?;
    asset.is_held_by(&claim)?;
    ensure!(Login::of(&claim)? == login, "the login changed");
    let fields = asset.now().context("it is gone")?.fields;
    ensure!(fields.text("/tags/idp:provisioner") == "crossplane", "its tags are {}", fields["tags"]);
    for kept in ["instanceClass", "allocatedStorage", "engineVersion"] {
        ensure!(fields[kept] == asset.then.fields[kept], "{kept} became {}", fields[kept]);
    }
    reader.finish()
}

/// The annotation stays, as it would for someone who did step 4 too early.
fn is_refused_while_tagged(claim: &Claim) -> Result<()> {
    let patch = json!({"metadata": {"annotations": {"platform.myorg/adopt": NAME}}});
    claim.cluster.api.patch(claim.manifest(), "", &patch)?;
    claim.wait_for("Accepted", "False", TAGGED)?;
    claim.cluster.provider.poll(&claim.managed()?)
}

/// The provider looks twice: to show that the tag is off, and to act on whatever the function made of that.
fn is_refused_without_a_password(claim: &Claim) -> Result<()> {
    claim.cluster.provider.poll(&claim.managed()?)?;
    wait::until("only the password is missing", || {
        let shown = claim.get()?;
        let message = shown.condition("Accepted", "False")?.text("/message");
        ensure!(message.contains("passwordSecretRef") && !message.contains(TAGGED), "it says {message:?}");
        Ok(())
    })?;
    claim.cluster.provider.poll(&claim.managed()?)
}
