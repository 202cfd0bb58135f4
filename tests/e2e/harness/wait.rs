//! Waiting for a state, never for a length of time.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// Only a failure waits this long. It covers the function's TTL of 60 s on a busy machine.
const PATIENCE: Duration = Duration::from_secs(240);
pub const TICK: Duration = Duration::from_millis(250);

/// Repeats `attempt` until it succeeds. On a timeout, its last error says what was wrong.
pub fn until<T>(what: &str, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(_) if started.elapsed() < PATIENCE => sleep(TICK),
            outcome => return outcome.with_context(|| format!("gave up waiting until {what}")),
        }
    }
}
