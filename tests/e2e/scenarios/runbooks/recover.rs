use anyhow::{Result, ensure};

use crate::harness::object::Object;
use crate::harness::{Asset, Claim, Cluster, Offering, Reader};

pub fn a_deleted_claim(cluster: &Cluster, offering: &Offering) -> Result<()> {
    let claim = Claim::apply(cluster, offering.manifest("recover", "prod"))?;
    claim.wait_until_settled()?;
    let (asset, before) = (Asset::of(&claim)?, claim.get()?);
    claim.delete()?;
    asset.is_untouched()?;

    let mut reader = Reader::of("recover")?;
    let printed = reader.set_claim(claim.manifest())?.follow("## 2. Apply it")?;
    let expected = format!("{} {}", asset.name(), before.text("/status/id"));
    ensure!(printed.ends_with(&expected), "it printed {printed:?}, and not {expected:?}");
    asset.is_held_by(&claim)?;
    reader.finish()
}
