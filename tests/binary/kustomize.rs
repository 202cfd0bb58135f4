//! `check` and `plan` on a repository that Kustomize builds.

use crate::folder::{Folder, claim, settings};

const STRIMZI: &str =
    "apiVersion: kafka.strimzi.io/v1beta2\nkind: KafkaTopic\nmetadata: {name: t}\nspec: {partitions: 3}\n";

fn overlay(lines: &str) -> Folder {
    Folder::with(&[
        ("base/logs.yaml", &claim("StorageBucket", "dev/logs", "")),
        ("base/settings.yaml", &settings("")),
        ("base/topic.yaml", STRIMZI),
        ("base/kustomization.yml", "resources: [logs.yaml, settings.yaml, topic.yaml]\n"),
        ("dev/Kustomization", &format!("resources: [../base]\n{lines}\n")),
    ])
}

fn targeting(selector: &str) -> String {
    format!("patches: [{{target: {{{selector}}}, patch: '[]'}}]")
}

#[test]
fn a_patch_in_a_file_is_not_taken_for_a_claim() {
    for patches in ["patches: [{path: ./p.yaml}]", "patchesStrategicMerge: [p.yaml]"] {
        let folder = overlay(patches);
        folder.write("dev/p.yaml", claim("StorageBucket", "dev/logs", "deletionPolicy: Delete"));
        folder.run("check .").says(1, &["dev/Kustomization:2: patches", "kustomize build", "1 claim: 1 error"]);
        folder.run("plan . .").says(1, &["is not applied here"]);
        folder.run("check . --exclude dev").says(0, &["1 claim: 0 errors"]);
    }
}

#[test]
fn whatever_changes_an_object_of_ours_is_an_error() {
    let patches =
        ["kind: StorageBucket", "kind: 'Storage.*'", "name: logs", "labelSelector: a=b", "kind: EnvironmentConfig"];
    let edits = [
        &format!("patches: [{{patch: {:?}}}]", claim("StorageBucket", "dev/logs", "versioning: false")),
        "namePrefix: eu-",
        "nameSuffix: -eu",
        "namespace: prod",
        "commonLabels: {env: prod}",
        "labels: [{pairs: {team: a}}]",
        "commonAnnotations: {platform.myorg/adopt: logs}",
        "replacements: [{targets: [{select: {kind: StorageBucket}}]}]",
        "transformers: [t.yaml]",
    ];
    for lines in patches.map(targeting).iter().map(String::as_str).chain(edits) {
        overlay(lines).run("check .").says(1, &["dev/Kustomization:2:", "is not applied here", "1 error"]);
    }
    let with_component = overlay("components: [../shared]");
    with_component.write("shared/kustomization.yaml", "kind: Component\ncomponents: [../inner]");
    with_component.write("inner/kustomization.yaml", format!("kind: Component\n{}", targeting("name: logs")));
    with_component.run("check .").says(1, &["inner/kustomization.yaml:2: patches[0]"]);
}

#[test]
fn what_changes_only_other_objects_passes() {
    let deployment = "apiVersion: apps/v1\nkind: Deployment\nspec: {from: platform-settings}";
    let edits = [
        &format!("patches: [{{patch: {deployment:?}}}]"),
        "namespace: dev",
        "commonLabels: {app: shop}",
        "images: [{name: a}]",
    ];
    for lines in
        ["kind: Deployment", "kind: KafkaTopic", "name: log"].map(targeting).iter().map(String::as_str).chain(edits)
    {
        overlay(lines).run("check .").says(0, &["1 claim: 0 errors, 0 warnings"]);
    }
    let apart = overlay("");
    apart.write("apps/kustomization.yaml", "resources: [../base/topic.yaml]\nnamePrefix: eu-\n");
    apart.run("check .").says(0, &["0 errors"]);
    overlay("a: 1\na: 2").run("check .").says(0, &["dev/Kustomization:3: warning: is not valid YAML"]);
}

#[test]
fn a_claim_that_leaves_the_resources_is_refused() {
    let logs = claim("StorageBucket", "dev/logs", "deletionPolicy: Delete");
    let folder = Folder::with(&[
        ("old/logs.yaml", &logs),
        ("old/kustomization.yaml", "resources: [logs.yaml]"),
        ("new/logs.yaml", &logs),
        ("new/kustomization.yaml", "resources: []"),
    ]);
    folder.run("plan old new").says(1, &["new/logs.yaml:1: is no longer among a kustomization's resources"]);
    folder.run("plan old old").says(0, &["1 unchanged"]);

    let (old, new) = ("resources: [../base]", "resources: []");
    let overlays = Folder::with(&[("old/dev/kustomization.yaml", old), ("new/dev/kustomization.yaml", new)]);
    for side in ["old", "new"] {
        overlays.write(&format!("{side}/base/logs.yaml"), &logs);
        overlays.write(&format!("{side}/base/kustomization.yaml"), "resources: [logs.yaml]");
    }
    overlays.run("plan old new").says(1, &["new/base/logs.yaml:1: is no longer among"]);
    overlays.run("plan new old").says(0, &["1 unchanged"]);
}
