//! The API server, through `kubectl proxy`: far cheaper than a `kubectl` for each look.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};
use ureq::http::{Request, Response, StatusCode};
use ureq::{Agent, Body};

use super::object::Object;
use super::{lock, wait};

pub const PROXY_PORT: u16 = 8001;

pub struct Api {
    agent: Agent,
    plurals: Mutex<BTreeMap<(String, String), String>>,
}

impl Api {
    pub fn new() -> Self {
        let config = Agent::config_builder().http_status_as_error(false).proxy(None).max_idle_connections_per_host(32);
        Self { agent: config.build().into(), plurals: Mutex::default() }
    }

    /// The current state of an object, of which only type, name and namespace are read.
    pub fn find(&self, object: &Value) -> Result<Option<Value>> {
        let response = self.send("GET", &self.path(object)?, None)?;
        if response.status() == StatusCode::NOT_FOUND { Ok(None) } else { parse(response).map(Some) }
    }

    pub fn get(&self, object: &Value) -> Result<Value> {
        self.find(object)?.with_context(|| format!("{} does not exist", object.title()))
    }

    /// Every object of a kind, in all namespaces.
    pub fn list(&self, api_version: &str, kind: &str) -> Result<Vec<Value>> {
        let list = parse(self.send("GET", &self.collection(api_version, kind, "")?, None)?)?;
        let mut items = list.items("/items").to_vec();
        // Items of the built-in kinds come without their type.
        for item in &mut items {
            item["apiVersion"] = json!(api_version);
            item["kind"] = json!(kind);
        }
        Ok(items)
    }

    /// Calls `each` with the type of event and the object: first for what exists, then for every
    /// change. Returns when the server ends the watch.
    pub fn watch(&self, api_version: &str, kind: &str, mut each: impl FnMut(&str, &Value)) -> Result<()> {
        // Without a version, the server first waits for its cache to catch up with etcd. For an idle
        // kind it never does, since this etcd sends no progress notifications.
        let path = format!("{}?watch=true&resourceVersion=0", self.collection(api_version, kind, "")?);
        let response = self.send("GET", &path, None)?;
        ensure!(response.status().is_success(), "cannot watch {kind}: {}", response.status());
        for line in BufReader::new(response.into_body().into_reader()).lines() {
            let event: Value = serde_json::from_str(&line?)?;
            ensure!(event["type"] != "ERROR", "the watch of {kind} failed: {}", event.text("/object/message"));
            each(event.text("/type"), &event["object"]);
        }
        Ok(())
    }

    pub fn create(&self, object: &Value) -> Result<Value> {
        let path = self.collection(object.text("/apiVersion"), object.text("/kind"), object.namespace())?;
        self.write("POST", &path, object)
    }

    /// Replaces an object, or its `/status`, unless it changed since it was read.
    pub fn replace(&self, object: &Value, subresource: &str) -> Result<Value> {
        self.write("PUT", &format!("{}{subresource}", self.path(object)?), object)
    }

    /// Applies a JSON merge patch. `suffix` is empty, a subresource or a query.
    pub fn patch(&self, object: &Value, suffix: &str, patch: &Value) -> Result<Value> {
        self.write("PATCH", &format!("{}{suffix}", self.path(object)?), patch)
    }

    pub fn delete(&self, object: &Value) -> Result<()> {
        parse(self.send("DELETE", &self.path(object)?, None)?).map(drop)
    }

    pub fn wait_until_gone(&self, object: &Value) -> Result<()> {
        wait::until(&format!("{} is gone", object.title()), || match self.find(object)? {
            Some(found) => bail!("it has the finalizers {}", found["metadata"]["finalizers"]),
            None => Ok(()),
        })
    }

    /// The body of any other URL on loopback.
    pub fn fetch(&self, url: &str) -> Result<String> {
        let mut response = self.agent.get(url).call()?;
        ensure!(response.status().is_success(), "{url}: {}", response.status());
        Ok(response.body_mut().read_to_string()?)
    }

    fn write(&self, method: &str, path: &str, body: &Value) -> Result<Value> {
        parse(self.send(method, path, Some(body))?).with_context(|| format!("{method} {path}"))
    }

    fn send(&self, method: &str, path: &str, body: Option<&Value>) -> Result<Response<Body>> {
        let content_type = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let request = Request::builder().method(method).uri(format!("http://127.0.0.1:{PROXY_PORT}{path}"));
        Ok(match body {
            Some(body) => self.agent.run(request.header("content-type", content_type).body(body.to_string())?)?,
            None => self.agent.run(request.body(())?)?,
        })
    }

    fn path(&self, object: &Value) -> Result<String> {
        let collection = self.collection(object.text("/apiVersion"), object.text("/kind"), object.namespace())?;
        Ok(format!("{collection}/{}", object.name()))
    }

    fn collection(&self, api_version: &str, kind: &str, namespace: &str) -> Result<String> {
        let root = if api_version == "v1" { "/api/v1".to_owned() } else { format!("/apis/{api_version}") };
        let key = (api_version.to_owned(), kind.to_owned());
        let mut plurals = lock(&self.plurals);
        if !plurals.contains_key(&key) {
            let discovery = parse(self.send("GET", &root, None)?).with_context(|| format!("no API {api_version}"))?;
            for resource in
                discovery.items("/resources").iter().filter(|resource| !resource.text("/name").contains('/'))
            {
                plurals.insert((key.0.clone(), resource.text("/kind").to_owned()), resource.text("/name").to_owned());
            }
        }
        let plural = plurals.get(&key).with_context(|| format!("{api_version} has no kind {kind}"))?;
        Ok(if namespace.is_empty() {
            format!("{root}/{plural}")
        } else {
            format!("{root}/namespaces/{namespace}/{plural}")
        })
    }
}

/// Just enough of an object to find it. A cluster-scoped one has an empty namespace.
pub fn named(api_version: &str, kind: &str, namespace: &str, name: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"namespace": namespace, "name": name}})
}

fn parse(response: Response<Body>) -> Result<Value> {
    let status = response.status();
    let body: Value = serde_json::from_reader(BufReader::new(response.into_body().into_reader()))
        .with_context(|| format!("the API server answered {status}"))?;
    ensure!(status.is_success(), "{status}: {}", body.text("/message"));
    Ok(body)
}
