//! Reading Kubernetes objects that are held as JSON.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

pub trait Object {
    /// The string at a JSON pointer, or an empty one.
    fn text(&self, pointer: &str) -> &str;
    /// The array at a JSON pointer, or an empty one.
    fn items(&self, pointer: &str) -> &[Value];

    fn name(&self) -> &str {
        self.text("/metadata/name")
    }

    fn namespace(&self) -> &str {
        self.text("/metadata/namespace")
    }

    fn uid(&self) -> &str {
        self.text("/metadata/uid")
    }

    /// How messages refer to the object.
    fn title(&self) -> String {
        format!("{} {}", self.text("/kind"), [self.namespace(), self.name()].join("/").trim_start_matches('/'))
    }

    /// The condition of that type, if it has that status; else an error that shows them all.
    fn condition(&self, kind: &str, status: &str) -> Result<&Value> {
        let conditions = self.items("/status/conditions");
        conditions.iter().find(|each| each["type"] == kind && each["status"] == status).with_context(|| {
            let lines = conditions.iter().map(|each| {
                let [kind, status, reason, message] =
                    ["/type", "/status", "/reason", "/message"].map(|at| each.text(at));
                format!("\n  {kind}={status} {reason} {message}")
            });
            format!("{} lacks {kind}={status}:{}", self.title(), lines.collect::<String>())
        })
    }
}

impl Object for Value {
    fn text(&self, pointer: &str) -> &str {
        self.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
    }

    fn items(&self, pointer: &str) -> &[Value] {
        self.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

/// A Secret's data, decoded.
pub fn secret_data(secret: &Value) -> Result<BTreeMap<String, String>> {
    let decode = |value: &Value| Ok(String::from_utf8(BASE64_STANDARD.decode(value.text(""))?)?);
    let data = secret["data"].as_object().into_iter().flatten();
    data.map(|(key, value)| decode(value).map(|text| (key.clone(), text))).collect()
}

/// A file's documents, with a `List` opened.
pub fn read_yaml(path: &Path) -> Result<Vec<Value>> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    serde_saphyr::from_multiple(&text).with_context(|| format!("cannot parse {}", path.display()))
}

/// Every document of every file in a folder.
pub fn read_folder(folder: &Path) -> Result<Vec<Value>> {
    Ok(entries(folder)?.iter().map(|path| read_yaml(path)).collect::<Result<Vec<_>>>()?.concat())
}

/// A folder's entries, sorted. None is an error, so that no walk passes by finding nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    ensure!(!paths.is_empty(), "{} is empty", folder.display());
    paths.sort();
    Ok(paths)
}
