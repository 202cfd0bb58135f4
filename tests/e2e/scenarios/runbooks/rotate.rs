use anyhow::{Result, ensure};

use crate::harness::{Asset, Claim, Cluster, Login, Offering, Reader};

const GENERATED: &str = "## To a generated password";
const BROUGHT: &str = "## To a password of your own";
const OWN_PASSWORD: &str = "chosen-by-the-team";

pub fn a_password(cluster: &Cluster, offering: &Offering) -> Result<()> {
    let claim = Claim::apply(cluster, offering.manifest("rotate", "prod"))?;
    claim.wait_until_settled()?;
    let asset = Asset::of(&claim)?;
    let mut reader = Reader::of("rotate")?;
    reader.set_claim(claim.manifest())?.set_file("PASSWORD_FILE", OWN_PASSWORD)?;
    reader.set("NAMESPACE", claim.namespace()).set("SECRET", claim.secret_name()).set("NEW_SECRET", "own-1");

    let mut earlier = vec![Login::of(&claim)?];
    for heading in [GENERATED, BROUGHT, GENERATED] {
        reader.follow(heading)?;
        // No waiting here: the page says that the password is in force when its block ends.
        let login = Login::of(&claim)?;
        ensure!(asset.accepts(&login), "{heading}: the published password does not work");
        ensure!(!earlier.iter().any(|old| asset.accepts(old)), "{heading}: an earlier password works");
        ensure!((login.password == OWN_PASSWORD) == (heading == BROUGHT), "{heading}: the wrong one is published");
        earlier.push(login);
    }
    asset.is_held_by(&claim)?;
    reader.finish()
}
