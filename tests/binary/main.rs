//! Tests that run the binary, as a user or Crossplane does.
#![cfg(test)]

#[path = "../support/crds.rs"]
mod crds;
#[path = "../support/suites.rs"]
mod suites;

mod certificates;
mod examples;
mod manifests;
mod program;
mod protocol;
mod real_programs;
mod render;
mod server;
mod wire;
