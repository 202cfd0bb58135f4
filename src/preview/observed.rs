use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::yaml::Located;
use crate::conventions::ID_LABEL;
use crate::conventions::annotation::RESOURCE_KEY;
use crate::engine::{identify, secret_value};
use crate::model::{Document, Observed};

/// Objects from a cluster: composed resources, and the Secrets that they write.
pub struct Dump(Vec<Document>);

impl Dump {
    pub fn new(objects: Vec<Located>) -> Self {
        Self(objects.into_iter().map(|located| located.value.into()).collect())
    }

    /// What Crossplane would observe for an XR. If it is the only one, it gets what names no owner too.
    pub fn of(&self, xr: &Document, is_only: bool) -> BTreeMap<String, Observed> {
        let Some(identity) = identify(xr).filter(|_| !self.0.is_empty()) else { return BTreeMap::new() };
        let (id, owner) = (identity.cluster_id(), (identity.namespace.as_deref(), identity.name.as_str()));
        let belongs = |object: &&Document| {
            let [claim_namespace, claim, composite] =
                ["crossplane.io/claim-namespace", "crossplane.io/claim-name", "crossplane.io/composite"]
                    .map(|key| object.label(key));
            match (object.label(ID_LABEL), claim, composite) {
                (Some(label), ..) => label == id,
                (_, Some(claim), _) => (claim_namespace, claim) == owner,
                (_, _, Some(composite)) => {
                    composite == xr.name() && (owner.0.is_none() || object.namespace() == owner.0)
                }
                _ => is_only,
            }
        };
        let observe = |object: &Document| {
            let observed =
                Observed { document: object.clone(), connection: self.connection_of(object).unwrap_or_default() };
            Some((object.annotation(RESOURCE_KEY)?.into(), observed))
        };
        self.0.iter().filter(belongs).filter_map(observe).collect()
    }

    fn connection_of(&self, object: &Document) -> Option<BTreeMap<String, String>> {
        let name = object.text("spec.writeConnectionSecretToRef.name")?;
        let namespace = object.text("spec.writeConnectionSecretToRef.namespace").or(object.namespace());
        let secret = self
            .0
            .iter()
            .find(|secret| secret.is_secret() && (secret.name(), secret.namespace()) == (name, namespace))?;
        let keys = secret.get("data").and_then(Value::as_object).into_iter().flat_map(Map::keys);
        Some(keys.filter_map(|key| Some((key.clone(), secret_value(secret, key)?))).collect())
    }
}
