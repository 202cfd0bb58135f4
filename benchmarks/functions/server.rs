//! A function's process, and what it has used.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::Value;
use tonic::transport::{Channel, Endpoint};

use crate::{opaque, requests};

/// Linux reports CPU time in hundredths of a second.
const TICK: Duration = Duration::from_millis(10);

pub struct Server {
    process: Process,
    /// One connection, as Crossplane has.
    pub channel: Channel,
}

struct Process(Child);

impl Server {
    pub async fn start(binary: &Path) -> Result<Self> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let mut command = Command::new(binary);
        command.args(["--insecure", "--address", &address.to_string()]).stdout(Stdio::null()).stderr(Stdio::null());
        let process = Process(command.spawn().with_context(|| format!("cannot start {}", binary.display()))?);
        let endpoint = Endpoint::from_shared(format!("http://{address}"))?;
        for _ in 0..200 {
            if let Ok(channel) = endpoint.connect().await {
                return Ok(Self { process, channel });
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        bail!("{} does not listen", binary.display())
    }

    pub async fn answer(&self, request: &Value) -> Result<Value> {
        requests::decode(opaque::call(self.channel.clone(), requests::encode(request)?).await?)
    }

    /// User and system time, of all its threads.
    pub fn cpu(&self) -> Result<Duration> {
        let stat = self.read("stat")?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
        Ok(TICK * fields.map(str::parse::<u32>).sum::<Result<u32, _>>()?)
    }

    pub fn peak_mib(&self) -> Result<f64> {
        self.mib("VmHWM:")
    }

    /// Without the binary's own pages, which the kernel takes back as it likes.
    pub fn heap_mib(&self) -> Result<f64> {
        self.mib("RssAnon:")
    }

    fn mib(&self, name: &str) -> Result<f64> {
        let status = self.read("status")?;
        let kib = status.split_whitespace().skip_while(|word| *word != name).nth(1).context("the server has ended")?;
        Ok(kib.parse::<f64>()? / 1024.0)
    }

    fn read(&self, file: &str) -> Result<String> {
        Ok(fs::read_to_string(format!("/proc/{}/{file}", self.process.0.id()))?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
