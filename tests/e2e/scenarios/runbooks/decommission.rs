use anyhow::{Context, Result, ensure};

use crate::cloud::{Call, Effect};
use crate::harness::object::Object;
use crate::harness::{Asset, Claim, Cluster, Offering, Reader};

const UNDO: &str = "## Undo, on RDS";

pub fn in_a_protected_env(cluster: &Cluster, offering: &Offering) -> Result<()> {
    let claim = Claim::apply(cluster, offering.manifest("retire", "prod"))?;
    claim.wait_until_settled()?;
    let asset = Asset::of(&claim)?;
    ensure!(asset.address.kind.is_guarded(&asset.then), "{} was never protected", asset.address);
    let mut reader = Reader::of("decommission")?;
    reader.set_claim(claim.manifest())?.set("NAME", asset.name());

    arm_while_the_cloud_is_slow(&claim, &asset, &mut reader)?;
    let armed = asset.now().context("arming deleted it")?;
    ensure!(!asset.address.kind.is_guarded(&armed), "the status says Delete while the protection is on");

    let (family, snapshot) = (claim.family()?, claim.get()?.text("/status/finalSnapshot").to_owned());
    let printed = reader.follow("## 2. Delete the claim")?;
    family.iter().try_for_each(|member| cluster.api.wait_until_gone(member))?;
    let changes = asset.changes();
    let is_deleted = changes.last().is_some_and(|last| last.effect == Effect::Deleted && last.address == asset.address);
    ensure!(is_deleted && asset.now().is_none(), "{} was not deleted: {changes:#?}", asset.address);

    let left: Vec<_> = cluster.provider.cloud(|cloud| {
        cloud.snapshots().iter().filter(|(_, each)| each.of == asset.address).map(|(name, _)| name.clone()).collect()
    });
    if offering.composition.text("/metadata/labels/resource-type") != "rds" {
        ensure!(snapshot.is_empty(), "the status names the snapshot {snapshot}, and the cloud has {left:?}");
        reader.skip(UNDO)?;
        return reader.finish();
    }
    ensure!(left == [snapshot.as_str()], "the status named {snapshot:?}, and the cloud has {left:?}");
    ensure!(printed.starts_with(&snapshot), "the page printed {printed:?}");

    reader.follow(UNDO)?;
    claim.wait_until_settled()?;
    ensure!(Asset::of(&claim)?.then.data == asset.then.data, "the data did not come back");
    claim.can_log_in()?;
    reader.finish()
}

/// While the cloud refuses to lift the protection, the status must go on saying Orphan.
fn arm_while_the_cloud_is_slow(claim: &Claim, asset: &Asset, reader: &mut Reader) -> Result<()> {
    const BUSY: &str = "InvalidState: another operation is in progress";
    let provider = &claim.cluster.provider;
    provider.cloud(|cloud| cloud.fail(Call::Update, asset.name(), BUSY));
    std::thread::scope(|scope| {
        let arming = scope.spawn(|| reader.follow("## 1. Arm Delete"));
        let early = claim.wait_for("CloudSynced", "False", BUSY).and_then(|()| claim.reconcile()).and_then(|()| {
            let policy = claim.xr()?["status"]["deletionPolicy"].clone();
            ensure!(policy == "Orphan" && !arming.is_finished(), "it says {policy} before the protection is off");
            Ok(())
        });
        provider.cloud(|cloud| cloud.heal(asset.name()));
        early.and(arming.join().ok().context("the reader panicked")?.map(drop))
    })
}
