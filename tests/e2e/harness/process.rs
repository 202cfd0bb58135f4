//! Running programs.

use std::fs::File;
use std::io::{Seek, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::sandbox;

pub trait Run {
    /// Runs to the end and gives standard output. A failure's error holds all the output.
    fn run(&mut self) -> Result<String> {
        self.run_with("")
    }

    fn run_with(&mut self, input: &str) -> Result<String>;

    /// Starts a server, with its output appended to `<log>.log`. It ends with the sandbox.
    fn serve(&mut self, log: &str) -> Result<Child>;
}

impl Run for Command {
    fn run_with(&mut self, input: &str) -> Result<String> {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let output = self.stdin(stdin).output().with_context(|| format!("cannot start {self:?}"))?;
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        ensure!(output.status.success(), "{self:?}: {}\n{stdout}{stderr}", output.status);
        Ok(stdout.into_owned())
    }

    fn serve(&mut self, log: &str) -> Result<Child> {
        let log = File::options().create(true).append(true).open(sandbox::folder().join(format!("{log}.log")))?;
        self.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        self.spawn().with_context(|| format!("cannot start {self:?}"))
    }
}

/// `kubectl` with the cluster's kubeconfig. The arguments are split at spaces.
pub fn kubectl(arguments: &str) -> Command {
    let mut command = Command::new("kubectl");
    command.args(arguments.split(' '));
    command
}
