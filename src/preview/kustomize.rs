//! Kustomize's patches are not applied here. One that changes a claim is an error, since the claim would be judged
//! without it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::finding::Finding;
use super::ours::{Ours, Verdict};
use super::yaml::Located;
use crate::model::Field;

pub fn is_kustomization(file: &str) -> bool {
    Path::new(file).file_stem().is_some_and(|stem| stem == "kustomization")
}

/// Takes the patches of claims out of `documents`, where they would pass for claims.
pub fn take_patches(documents: &mut Vec<Located>, ours: &Ours) -> Vec<Finding> {
    let file_of = |located: &Located| located.place("").file;
    let kustomizations: Vec<_> = documents.extract_if(.., |located| is_kustomization(&file_of(located))).collect();
    let patches: Vec<_> = kustomizations.iter().flat_map(patches).collect();
    let files: BTreeSet<_> = patches.iter().filter_map(Patch::file).collect();
    let is_patch = |located: &mut Located| {
        !files.is_empty()
            && matches!(ours.judge(&located.value), Verdict::Claim)
            && Path::new(&file_of(located)).canonicalize().is_ok_and(|file| files.contains(&file))
    };
    let taken = documents.extract_if(.., is_patch);
    let taken: BTreeSet<_> = taken.filter_map(|located| Path::new(&file_of(&located)).canonicalize().ok()).collect();
    let changes_a_claim = |patch: &&Patch| {
        let inline = patch.value["patch"].as_str().or(patch.value.as_str());
        patch.file().is_some_and(|file| taken.contains(&file))
            || inline.is_some_and(|text| !matches!(ours.judge_text(text), Verdict::Foreign))
            || ours.is_target(&patch.value["target"])
    };
    let fix = "pipe `kustomize build` into this command, or --exclude the folder";
    let report = |patch: &Patch| patch.of.report(&patch.field.says("patches a claim, and is not applied here", fix));
    patches.iter().filter(changes_a_claim).map(report).collect()
}

struct Patch<'a> {
    of: &'a Located,
    field: Field,
    value: &'a Value,
}

impl Patch<'_> {
    fn file(&self) -> Option<PathBuf> {
        let path = self.value["path"].as_str().or(self.value.as_str())?;
        Path::new(&self.of.place("").file).with_file_name(path).canonicalize().ok()
    }
}

fn patches(of: &Located) -> impl Iterator<Item = Patch<'_>> {
    ["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter().flat_map(move |list| {
        let items = of.value[list].as_array().into_iter().flatten().enumerate();
        items.map(move |(index, value)| Patch { of, field: Field::claim(list).index(index), value })
    })
}
