//! Waiting for a state, never for a length of time.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// Only a failure waits this long. It covers the function's TTL of 60 s on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(480);
pub const TICK: Duration = Duration::from_millis(250);

/// Repeats `attempt` until it succeeds. On a timeout, its last error says what was wrong.
pub fn until<T>(what: &str, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        let asked = Instant::now();
        match attempt() {
            // A slow answer means a busy API server, which asking often would only slow further.
            Err(_) if started.elapsed() < PATIENCE => sleep((asked.elapsed() * 8).clamp(TICK, TICK * 8)),
            outcome => return outcome.with_context(|| format!("gave up waiting until {what}")),
        }
    }
}
