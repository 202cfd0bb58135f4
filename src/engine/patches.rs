use serde_json::{Map, Value};

use super::read::Call;
use crate::model::{Field, Findings, drop_nulls, merge};
use crate::recipe::Draft;

/// Merges the site's patch over a draft, unless it touches a field that a safeguard relies on.
pub fn apply(draft: &mut Draft, call: &Call, findings: &Findings) {
    let (service, part) = (&call.entry.service, draft.part);
    let patch = call.settings.patches.get(service.resource_type).and_then(|by_key| by_key.get(part.key));
    let Some(patch) = patch.and_then(|patch| patch.for_provider.as_ref()) else { return };

    let password = service.password.iter().filter(|password| password.carrier == part.key);
    let pinned: Vec<&str> = (part.identifying.iter().chain(part.pinned).chain(&draft.settled).copied())
        .chain(part.tags_at)
        .chain(part.guards.iter().map(|guard| guard.path))
        .chain(service.companions.iter().filter(|_| part.key == service.main.key).filter_map(|part| part.used_at))
        .chain(password.flat_map(|password| password.generate_flag.into_iter().chain([password.reference])))
        .collect();
    let root = Field::setting("patches").key(service.resource_type).key(part.key).key("forProvider");
    for path in pinned.into_iter().filter(|path| touches(patch, path)) {
        let field = path.split('.').fold(root.clone(), |field, key| field.key(key));
        findings.refuse(field.says("is pinned by the function, and cannot be patched", "remove it from the patch"));
    }
    let mut patch = Value::Object(patch.clone());
    drop_nulls(&mut patch);
    merge(&mut draft.fields, patch);
}

/// A reference or a selector sets its field too, and so does replacing a block around it.
fn touches(patch: &Map<String, Value>, path: &str) -> bool {
    match path.split_once('.') {
        None => ["", "Ref", "Refs", "Selector"].iter().any(|suffix| patch.contains_key(&format!("{path}{suffix}"))),
        Some((block, rest)) => patch.get(block).is_some_and(|block| block.as_object().is_none_or(|b| touches(b, rest))),
    }
}
