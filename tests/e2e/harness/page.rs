//! Runs the shell blocks of a Markdown page as they are written.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::process::Run;
use super::tools;

/// The `sh` blocks under a heading (`## Install`) of a page, up to the next heading of its level or above.
pub fn shell_blocks(page: &str, heading: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(tools::checkout().join(page)).with_context(|| format!("cannot read {page}"))?;
    let level =
        |line: &str| line.split_once(' ').map(|(marks, _)| marks).filter(|marks| is_hashes(marks)).map(str::len);
    let mut lines = text.lines().skip_while(|line| *line != heading).skip(1);
    let mut blocks = Vec::new();
    while let Some(line) = lines.next() {
        if let Some(language) = line.strip_prefix("```") {
            let block: Vec<_> = lines.by_ref().take_while(|line| *line != "```").collect();
            if language == "sh" {
                blocks.push(block.join("\n"));
            }
        } else if level(line).is_some_and(|found| Some(found) <= level(heading)) {
            break;
        }
    }
    ensure!(!blocks.is_empty(), "{page} has no `sh` block under \"{heading}\"");
    Ok(blocks)
}

/// Runs a block from the checkout, stopping at its first failure. `variables` are those that the
/// page tells its reader to set.
pub fn run(block: &str, variables: &[(&str, &str)]) -> Result<String> {
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", block]).envs(variables.iter().copied()).current_dir(tools::checkout()).run()
}

fn is_hashes(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte == b'#')
}
