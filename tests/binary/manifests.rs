use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::program::run;
use crate::suites::checkout;

const GENERATED: [&str; 4] = ["xrds", "compositions", "package", "docs/reference"];

fn files(root: &Path) -> BTreeMap<PathBuf, String> {
    let (mut folders, mut found) = (GENERATED.map(|folder| root.join(folder)).to_vec(), BTreeMap::new());
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                found.insert(path.strip_prefix(root).unwrap().into(), std::fs::read_to_string(&path).unwrap());
            }
        }
    }
    found
}

#[test]
fn the_committed_files_are_what_the_types_give() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(&["manifests", "--out", folder.path().to_str().unwrap()], "").code, 0);
    let (fresh, committed) = (files(folder.path()), files(checkout()));
    let paths: BTreeSet<_> =
        fresh.keys().chain(committed.keys()).filter(|path| fresh.get(*path) != committed.get(*path)).collect();
    assert!(paths.is_empty(), "run `cargo run -- manifests --out .`, and delete what it no longer writes: {paths:?}");
}

#[test]
fn a_site_gets_its_own_group_and_function_name() {
    let ran = run(&["manifests", "--group", "infra.acme.example", "--registry", "registry.acme.example/team.a/xp"], "");
    let documents = ran.documents();
    assert!(!ran.out.contains("myorg.io"));
    let names: Vec<&Value> = documents.iter().map(|document| &document["metadata"]["name"]).collect();
    for name in
        ["xstoragebuckets.infra.acme.example", "storagebuckets.infra.m.acme.example", "s3-standard-archive-namespaced"]
    {
        assert!(names.iter().any(|found| *found == name), "{name}");
    }
    assert_eq!(documents.last().unwrap()["spec"]["pipeline"][0]["functionRef"]["name"], "team-a-xp-function-platform");
    for (flag, bad) in
        [("--group", "Platform"), ("--group", "platform.m.acme.io"), ("--registry", "https://ghcr.io/acme")]
    {
        assert_eq!(run(&["manifests", flag, bad], "").code, 2, "{bad}");
    }
}

#[test]
fn no_xrd_has_a_default_and_no_selector_matches_two_compositions() {
    fn has_default(schema: &Value) -> bool {
        schema.get("default").is_some() || schema.as_object().is_some_and(|fields| fields.values().any(has_default))
    }
    let documents = run(&["manifests"], "").documents();
    let (compositions, xrds): (Vec<_>, Vec<_>) =
        documents.iter().partition(|document| document["kind"] == "Composition");
    for xrd in xrds {
        assert!(!has_default(&xrd["spec"]["versions"][0]["schema"]));
        let default = compositions
            .iter()
            .find(|c| c["metadata"]["name"] == xrd["spec"]["defaultCompositionRef"]["name"])
            .unwrap();
        assert_eq!(default["spec"]["compositeTypeRef"]["kind"], xrd["spec"]["names"]["kind"]);
    }
    let selectors: BTreeSet<_> =
        compositions.iter().map(|c| format!("{}{}", c["spec"]["compositeTypeRef"], c["metadata"]["labels"])).collect();
    assert_eq!(selectors.len(), compositions.len());
}
