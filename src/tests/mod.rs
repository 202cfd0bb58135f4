//! Tests that call `compose` directly. Those under `tests/` run the binary.

mod simulation;
