//! Kustomize is not run here. So a kustomization that changes an object of ours is an error: the object would be
//! judged as it never reaches a cluster.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex_lite::Regex;
use serde_json::Value;

use super::finding::Finding;
use super::offers::Offer;
use super::ours::{Ours, Verdict};
use super::site_settings::SiteSettings;
use super::yaml::Located;
use crate::conventions::Profile;
use crate::conventions::annotation::{EXTERNAL_NAME, OURS};
use crate::model::Field;

pub fn is_kustomization(file: &str) -> bool {
    ["kustomization.yaml", "kustomization.yml", "Kustomization"].iter().any(|name| Path::new(file).ends_with(name))
}

/// The files that kustomizations list as resources. None if there is no kustomization.
pub struct Kustomize(Option<BTreeSet<PathBuf>>);

impl Kustomize {
    /// Takes the kustomizations out of `documents`, and their patches, which would pass for claims.
    pub fn take(documents: &mut Vec<Located>, ours: &Ours, findings: &mut Vec<Finding>) -> Self {
        let all = documents.extract_if(.., |located| is_kustomization(located.file_name()));
        let all: BTreeMap<PathBuf, Located> = all.filter_map(|own| Some((beside(&own, ".")?, own))).collect();
        if all.is_empty() {
            return Self(None);
        }
        let is_ours = |object: &Value| {
            matches!(ours.judge(object), Verdict::Claim)
                || SiteSettings::recognises(object)
                || Offer::read(object).is_some()
        };
        let patch_files = all.values().flat_map(|own| patches(own).filter_map(|(_, patch)| file_of(patch, own)));
        let patch_files: BTreeSet<_> = patch_files.collect();
        let is_patch = |located: &mut Located| path_of(located).is_some_and(|path| patch_files.contains(&path));
        let in_files: Vec<_> =
            documents.extract_if(.., |located| is_ours(&located.value) && is_patch(located)).collect();
        let our_patches: BTreeSet<_> = in_files.iter().filter_map(path_of).collect();
        let mut objects: BTreeMap<PathBuf, Vec<&Value>> = BTreeMap::new();
        for (path, own) in
            documents.iter().filter(|own| is_ours(&own.value)).filter_map(|own| Some((path_of(own)?, own)))
        {
            objects.entry(path).or_default().push(&own.value);
        }

        let mut listed = BTreeSet::new();
        for (folder, own) in &all {
            let reached = reach(folder, &all);
            let within: Vec<&Value> = reached.iter().filter_map(|path| objects.get(path)).flatten().copied().collect();
            let is_patch_of_ours = |patch: &Value| {
                let inline =
                    patch["patch"].as_str().or(patch.as_str()).and_then(|text| serde_saphyr::from_multiple(text).ok());
                file_of(patch, own).is_some_and(|file| our_patches.contains(&file))
                    || inline.is_some_and(|objects: Vec<Value>| objects.iter().any(is_ours))
                    || selects(&patch["target"], &within)
            };
            let patching = patches(own).filter(|(_, patch)| is_patch_of_ours(patch)).map(|(field, _)| field);
            let (problem, fix) = ("may change a claim, the settings or a Composition, and is not applied here", FIX);
            findings
                .extend(patching.chain(edits(&own.value, &within)).map(|field| own.report(&field.says(problem, fix))));
            listed.extend(reached);
        }
        Self(Some(listed))
    }

    /// None where nothing is built by Kustomize.
    pub fn lists(&self, object: &Located) -> Option<bool> {
        Some(self.0.as_ref()?.contains(&path_of(object)?))
    }
}

const FIX: &str = "pipe `kustomize build` into this command, or --exclude the folder";

fn path_of(located: &Located) -> Option<PathBuf> {
    Path::new(located.file_name()).canonicalize().ok()
}

fn beside(own: &Located, path: &str) -> Option<PathBuf> {
    Path::new(own.file_name()).with_file_name(path).canonicalize().ok()
}

fn items<'a>(object: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    object[list].as_array().into_iter().flatten()
}

/// The paths that a folder's kustomization builds from. A component also edits those of whatever includes it.
fn reach(folder: &Path, all: &BTreeMap<PathBuf, Located>) -> BTreeSet<PathBuf> {
    let listed = |own: &Located, list| -> Vec<PathBuf> {
        items(&own.value, list).filter_map(|path| beside(own, path.as_str()?)).collect()
    };
    let includers = all.iter().filter(|(_, own)| listed(own, "components").iter().any(|path| path == folder));
    let mut left: Vec<PathBuf> = includers.map(|(includer, _)| includer.clone()).chain([folder.into()]).collect();
    let mut reached = BTreeSet::new();
    while let Some(path) = left.pop() {
        if let Some(own) = all.get(&path).filter(|_| !reached.contains(&path)) {
            left.extend(["resources", "bases", "components"].into_iter().flat_map(|list| listed(own, list)));
        }
        reached.insert(path);
    }
    reached
}

fn patches(own: &Located) -> impl Iterator<Item = (Field, &Value)> {
    ["patches", "patchesStrategicMerge", "patchesJson6902"].into_iter().flat_map(|list| {
        items(&own.value, list).enumerate().map(move |(index, patch)| (Field::claim(list).index(index), patch))
    })
}

fn file_of(patch: &Value, own: &Located) -> Option<PathBuf> {
    beside(own, patch["path"].as_str().or(patch.as_str())?)
}

/// Each field of a selector is a regular expression. Those on labels and annotations are taken to match.
fn selects(selector: &Value, objects: &[&Value]) -> bool {
    let pattern = |field: &str| Regex::new(&format!("^(?:{})$", selector[field].as_str()?)).ok();
    let patterns = ["group", "kind", "name"].map(pattern);
    let matches = |object: &&Value| {
        let group = object["apiVersion"].as_str().and_then(|api| api.split('/').next());
        let texts = [group, object["kind"].as_str(), object["metadata"]["name"].as_str()];
        patterns
            .iter()
            .zip(texts)
            .all(|(pattern, text)| pattern.as_ref().is_none_or(|p| p.is_match(text.unwrap_or_default())))
    };
    selector.is_object() && objects.iter().any(matches)
}

/// The fields, other than patches, by which a kustomization changes what we read of these objects.
fn edits(own: &Value, objects: &[&Value]) -> Vec<Field> {
    let is_claim = |object: &&&Value| !["Composition", "EnvironmentConfig"].iter().any(|kind| object["kind"] == *kind);
    let claims = || objects.iter().filter(is_claim);
    let is_read =
        |key: &String| Profile::READ_LABELS.contains(&key.as_str()) || key.starts_with(OURS) || key == EXTERNAL_NAME;
    let sets = |map: &str, pairs: &Value| {
        let mut pairs = pairs.as_object().into_iter().flatten().filter(|(key, _)| is_read(key));
        pairs.any(|(key, value)| claims().any(|claim| claim["metadata"][map][key] != *value))
    };
    // One in a file of its own is not read.
    let replaces = |replacement: &Value| {
        replacement.get("path").is_some()
            || items(replacement, "targets").any(|target| selects(&target["select"], objects))
    };
    let changes = |key: &str, value: &Value| match key {
        "namePrefix" | "nameSuffix" => value.as_str().is_some_and(|text| !text.is_empty()),
        "transformers" => items(own, key).next().is_some(),
        "namespace" => value.is_string() && claims().any(|claim| claim["metadata"]["namespace"] != *value),
        "commonLabels" => sets("labels", value),
        "labels" => items(own, key).any(|labels| sets("labels", &labels["pairs"])),
        "commonAnnotations" => sets("annotations", value),
        "replacements" => items(own, key).any(replaces),
        _ => false,
    };
    let fields = own.as_object().filter(|_| !objects.is_empty()).into_iter().flatten();
    fields.filter(|(key, value)| changes(key, value)).map(|(key, _)| Field::claim(key)).collect()
}
