use serde_json::{Value, json};

use super::Site;
use crate::catalog::SETTINGS_SCHEMA;
use crate::settings;

/// The files under `package/`, by path.
pub fn manifests(_site: &Site) -> Vec<(String, Value)> {
    vec![
        ("package/function/crossplane.yaml".into(), function()),
        ("package/function/settings-crd.yaml".into(), input_crd()),
    ]
}

fn function() -> Value {
    json!({
        "apiVersion": "meta.pkg.crossplane.io/v1",
        "kind": "Function",
        "metadata": {
            "name": env!("CARGO_PKG_NAME"),
            "annotations": {
                "meta.crossplane.io/description": env!("CARGO_PKG_DESCRIPTION"),
                "meta.crossplane.io/license": env!("CARGO_PKG_LICENSE"),
            },
        },
        "spec": {"crossplane": {"version": ">=v2.0.0"}},
    })
}

/// It documents the step's input, and is never installed.
fn input_crd() -> Value {
    let (group, version) = settings::API_VERSION.split_once('/').unwrap_or_default();
    let mut schema = SETTINGS_SCHEMA.structural();
    // Kubernetes allows a CRD to say no more than this about metadata.
    schema["properties"]["metadata"] = json!({"type": "object"});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("settings.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": settings::KIND, "plural": "settings", "singular": "setting"},
            "scope": "Cluster",
            "versions": [{"name": version, "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
