//! Resources that earlier releases composed, as a real cluster had them. A release adds to these
//! fixtures, and never rewrites one.

use serde_json::Value;

use super::bench::Bench;
use super::suites::checkout;
use crate::generate::compositions;

fn read(fixture: &Value) -> Bench {
    let mut bench = Bench::claim("", "");
    bench.xr = fixture["composite"]["resource"].clone();
    bench.published = serde_json::from_value(fixture["composite"]["connection"].clone()).unwrap();
    bench.settings = fixture["settings"].get("data").cloned();
    let spec = &bench.xr["spec"];
    let name = &spec.get("crossplane").unwrap_or(spec)["compositionRef"]["name"];
    bench.input = Some(
        compositions()
            .find(|composition| *name == composition.name)
            .expect("a Composition that is still shipped")
            .input(),
    );
    for (key, observed) in fixture["resources"].as_object().unwrap() {
        bench.observed.insert(key.clone(), observed["resource"].clone());
        bench.details.insert(key.clone(), serde_json::from_value(observed["connection"].clone()).unwrap());
    }
    bench
}

/// The paths at which `sent` says something other than `live`.
fn changes(sent: &Value, live: &Value, path: &str) -> Vec<String> {
    match sent.as_object() {
        Some(fields) => {
            fields.iter().flat_map(|(key, value)| changes(value, &live[key], &format!("{path}.{key}"))).collect()
        }
        None => (sent != live).then(|| format!("{path}: {live} -> {sent}")).into_iter().collect(),
    }
}

#[test]
fn live_resources_compose_again_with_the_same_keys_names_and_passwords() {
    let files: Vec<_> =
        std::fs::read_dir(checkout().join("tests/fixtures/live")).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() >= compositions().count());
    for file in files {
        let before = read(&serde_json::from_str(&std::fs::read_to_string(&file).unwrap()).unwrap());
        let mut after = before.clone();
        let answer = after.reconcile();
        assert!(answer.accepted().is_ready() && after.calls == 1, "{file:?}: {:?}", answer.0.conditions);
        assert_eq!(answer.keys(), before.observed.keys().collect::<Vec<_>>(), "{file:?}");
        assert_eq!(answer.0.status["cloudName"], before.xr["status"]["cloudName"]);
        assert!(!before.connection().is_empty() && after.connection() == before.connection(), "{file:?}");
        for (key, live) in &before.observed {
            let mut sent = answer.resource(key).clone();
            // The record may gain fields.
            sent["metadata"]["annotations"].as_object_mut().unwrap().remove("platform.myorg/record");
            assert_eq!(changes(&sent, live, key), [""; 0], "{file:?}");
        }
    }
}
