use super::hash;
use super::name_rule::slug;
use crate::model::Scope;

/// Who is asking. It never holds the XR's random suffix or uid, so it outlives the XR.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub scope: Scope,
    pub kind: String,
    /// None for a cluster-scoped XR without a claim.
    pub namespace: Option<String>,
    pub name: String,
}

impl Identity {
    fn hash_with(&self, salt: &str, length: usize) -> String {
        hash(
            &[salt, self.scope.as_str(), &self.kind, self.namespace.as_deref().unwrap_or_default(), &self.name],
            length,
        )
    }

    /// Tells this claim's objects from others in the cluster. Too long for another claim's to be made to match.
    pub fn cluster_id(&self) -> String {
        self.hash_with("", 32)
    }

    /// Tells this claim's resources from others in the cloud.
    pub fn cloud_id(&self, control_plane: Option<&str>) -> String {
        self.hash_with(control_plane.unwrap_or_default(), 32)
    }

    /// The Kubernetes name of the composed object with this key.
    pub fn object_name(&self, key: &str) -> String {
        let namespace = self.namespace.as_deref().filter(|_| self.scope == Scope::Cluster);
        let mut stem = slug(&[namespace.unwrap_or_default(), &self.name, key].join("-"));
        stem.truncate(50);
        [stem.trim_end_matches('-'), &self.hash_with(key, 12)].join("-")
    }

    /// The namespace of the Secrets that go with the managed resources.
    pub fn secrets_namespace(&self) -> &str {
        match (self.scope, &self.namespace) {
            (Scope::Namespaced, Some(namespace)) => namespace,
            _ => "crossplane-system",
        }
    }
}

impl std::fmt::Display for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
            None => write!(f, "X{} {}", self.kind, self.name),
        }
    }
}

/// What a namespace of the form `{domain}-{env}-infra` says. The env is one word.
#[derive(Clone, Copy)]
pub struct NamespaceParts<'a> {
    pub domain: &'a str,
    pub env: &'a str,
}

impl<'a> NamespaceParts<'a> {
    pub fn of(namespace: Option<&'a str>) -> Option<Self> {
        let (domain, env) = namespace?.strip_suffix("-infra")?.rsplit_once('-')?;
        let domain = domain.trim_end_matches('-');
        (!domain.is_empty() && !env.is_empty()).then_some(Self { domain, env })
    }

    /// Fills in `{namespace}`, `{domain}` and `{env}`, and leaves those that the namespace does not give.
    pub fn fill(template: &str, namespace: Option<&'a str>) -> String {
        let parts = Self::of(namespace);
        let values =
            [("{namespace}", namespace), ("{domain}", parts.map(|p| p.domain)), ("{env}", parts.map(|p| p.env))];
        let used = values.into_iter().filter(|(mark, _)| template.contains(mark));
        used.fold(template.to_owned(), |name, (mark, value)| name.replace(mark, value.unwrap_or(mark)))
    }
}
