use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::print;
use crate::generate::{self, Group, Registry, Site};

#[derive(clap::Args)]
pub struct Args {
    /// The API group of claims; namespaced XRs get ".m" after its first word
    #[arg(long, default_value = "platform.myorg.io")]
    group: Group,
    /// Where the packages are pushed, which also gives the name that Compositions call the function by
    #[arg(long, default_value = "ghcr.io/myorg")]
    registry: Registry,
    /// Write xrds/, compositions/, package/ and docs/reference/ under this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let site = Site { group: args.group.clone(), registry: args.registry.clone() };
    let Some(out) = &args.out else { return print(&generate::stream(&site)?) };
    for (path, text) in generate::files(&site)? {
        let path = out.join(path);
        let write =
            || path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(&path, &text));
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}
