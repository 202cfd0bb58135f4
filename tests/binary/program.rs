//! Runs the binary.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};

use serde_json::Value;

use crate::suites::checkout;

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_function-platform"));
    command.current_dir(checkout()).env_clear();
    command
}

pub fn run(args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    finish(command().args(args), input)
}

pub fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may refuse without reading everything.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().expect("an exit, not a signal"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

impl Ran {
    /// The documents that it printed, having succeeded.
    #[track_caller]
    pub fn documents(&self) -> Vec<Value> {
        assert_eq!(self.code, 0, "{}{}", self.err, self.out);
        documents(&self.out)
    }
}

pub fn documents(yaml: &str) -> Vec<Value> {
    let unlimited = serde_saphyr::options! { budget: None };
    serde_saphyr::from_multiple_with_options(yaml, unlimited).unwrap()
}

pub fn key_of(resource: &Value) -> Option<&str> {
    resource["metadata"]["annotations"]["crossplane.io/composition-resource-name"].as_str()
}

/// The server, on loopback ports that the system chose.
pub struct Server {
    child: Child,
    log: BufReader<ChildStderr>,
    pub address: String,
    pub metrics: String,
}

impl Server {
    pub fn insecure() -> Self {
        Self::start(command().arg("--insecure"))
    }

    pub fn start(command: &mut Command) -> Self {
        let command = command.args(["--address", "127.0.0.1:0", "--metrics-address", "127.0.0.1:0"]);
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut server = Self { child, log, address: String::new(), metrics: String::new() };
        (server.metrics, server.address) = (server.next_address(), server.next_address());
        server
    }

    fn next_address(&mut self) -> String {
        let mut line = String::new();
        self.log.read_line(&mut line).unwrap();
        let entry: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}"));
        entry["address"].as_str().unwrap_or_else(|| panic!("did not start: {line}")).into()
    }

    /// Sends SIGTERM, and returns how it ended and the rest of its log.
    pub fn stop(mut self) -> (ExitStatus, String) {
        assert!(
            Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.child.id())).status().unwrap().success()
        );
        let mut log = String::new();
        self.log.read_to_string(&mut log).unwrap();
        (self.child.wait().unwrap(), log)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
