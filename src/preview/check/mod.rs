//! A repository's claims, against the function and against each other.

mod clashes;
mod conventions;
pub mod output;
mod terraform;

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use super::file::name_of;
use super::finding::Place;
use super::holding::{Holding, is_main};
use super::{Finding, Located, Reading, Repository};
use crate::conventions::annotation::ENTITY;
use terraform::State;

#[derive(Serialize)]
pub struct Report {
    pub claims: usize,
    pub errors: usize,
    pub warnings: usize,
    /// The files that were passed over because their claims have blanks.
    pub templates: BTreeSet<String>,
    /// By file and line.
    pub findings: Vec<Finding>,
}

/// What is kept of a claim, to hold against the others.
struct Checked<'a> {
    claim: &'a Located,
    /// These two are known only of a claim that the function accepts.
    holding: Option<Holding>,
    entity: Option<String>,
    findings: Vec<Finding>,
}

pub fn check(paths: &[PathBuf], reading: &Reading, states: &[PathBuf]) -> Report {
    let repository = Repository::read(paths, reading);
    let mut report = check_repository(&repository, states);
    // A wrong path or group would otherwise pass in silence.
    let has_platform = repository.platform.offers.groups().next().is_some()
        || (repository.platform.settings.is_some() && reading.settings.is_none());
    if let Some(path) = paths.first().filter(|_| report.claims == 0 && report.findings.is_empty() && !has_platform) {
        report
            .findings
            .push(Place::whole(&name_of(path)).says("holds no claim", "check the path and --group").warning());
        report.warnings += 1;
    }
    report
}

pub fn check_repository(repository: &Repository, states: &[PathBuf]) -> Report {
    let mut findings = repository.findings.clone();
    // A repository may hold settings and no claim.
    findings.extend(repository.platform.settings.iter().filter_map(|settings| settings.alone().err()).flatten());
    let state = State::read(states, &mut findings);

    let claims = if repository.is_sound { &repository.claims[..] } else { &[] };
    let checked: Vec<_> = claims.par_iter().map(|claim| check_one(claim, repository, &state)).collect();
    findings.extend(clashes::find(&checked));
    findings.extend(checked.into_iter().flat_map(|checked| checked.findings));
    // A fault in the settings is found once for each claim.
    findings.sort();
    findings.dedup();
    let errors = findings.iter().filter(|finding| finding.is_error()).count();
    Report {
        claims: claims.len(),
        errors,
        warnings: findings.len() - errors,
        templates: repository.templates.clone(),
        findings,
    }
}

fn check_one<'a>(claim: &'a Located, repository: &Repository, state: &State) -> Checked<'a> {
    let mut call = repository.platform.call(claim, None);
    call.admit(claim);
    let outcome = call.compose();
    let mut findings = repository.platform.findings(claim, &outcome);
    let main = outcome.resources.values().map(|desired| &desired.resource).find(|resource| is_main(resource));
    let holding = main.and_then(|main| Holding::of(&claim.value, main));
    findings.extend(conventions::against_namespace(claim, main, &repository.namespaces));
    if let Some((main, holding)) = main.zip(holding.as_ref()) {
        findings.extend(conventions::advice(claim, main, holding));
        findings.extend(state.clashes(claim, holding, &outcome.resources));
    }
    let entity = main.and_then(|main| main["metadata"]["annotations"][ENTITY].as_str()).map(String::from);
    Checked { claim, holding, entity, findings }
}
