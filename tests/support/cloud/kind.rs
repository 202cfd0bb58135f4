//! What tells one kind of resource from another.

use std::cmp::Ordering;
use std::fmt;

use serde_json::Value;

use super::json::{at, is_true, object, text};
use super::managed::{external_name, provider_config};
use super::resource::{Address, Resource};
use super::{Cloud, aws, gcp};

/// What is lost with a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Data,
    /// It protects or configures another resource.
    Setting,
}

#[derive(Clone, Copy)]
pub enum Place {
    World,
    Region,
    Project,
}

#[derive(Clone, Copy)]
pub enum Naming {
    /// The external name is the cloud name, and defaults to `metadata.name`.
    External,
    /// The name is in this field. The provider writes the cloud's id as the external name, and finds either.
    Assigned(&'static str),
    /// One for each parent, whose name the provider writes as the external name. Creating overwrites.
    Attached,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Password {
    None,
    /// The cloud refuses an empty one at creation, and ignores it later.
    Required,
    /// An empty one is set like any other.
    Any,
}

/// Where a new resource's data comes from.
pub enum Origin {
    Snapshot(String),
    /// Another resource of the kind, in the same place.
    Sibling(String),
}

/// The cloud's say on the fields that a create (no `old`) or an update asks for. It may adjust them.
pub type Admit = fn(cloud: &Cloud, address: &Address, old: Option<&Value>, new: &mut Value) -> Result<(), String>;

/// One row of the table. Paths are under `forProvider`.
pub struct Kind {
    /// The service and the cloud, as the API group starts: `rds.aws`.
    pub service: &'static str,
    pub name: &'static str,
    pub holds: Holds,
    pub place: Place,
    pub naming: Naming,
    /// The kind that it is inside or attached to, and the field that names that one.
    pub parent: Option<(&'static Kind, &'static str)>,
    pub tags: Option<&'static str>,
    /// Changing one of these would replace the resource, which the provider refuses.
    pub fixed: &'static [&'static str],
    /// An update that does not state one of these clears it.
    pub cleared: &'static [&'static str],
    /// Deletion fails while one of these is true.
    pub guards: &'static [&'static str],
    /// While this is true, deletion takes the contents too, instead of failing on them.
    pub force: Option<&'static str>,
    pub disk: Option<&'static str>,
    pub password: Password,
    /// Fields that ask for a restore. The cloud does not report them, so only the provider remembers them.
    pub restores: &'static [&'static str],
    /// The one of `restores` that overwrites an existing resource when it is added or changed.
    pub overwrites: Option<&'static str>,
    pub origin: fn(wanted: &Value) -> Option<Origin>,
    /// What a restored resource takes from its source, whatever was asked for.
    pub inherited: &'static [&'static str],
    /// What a restore must ask for just as its source has it.
    pub matching: &'static [&'static str],
    /// The values of fields that a creation leaves out.
    pub defaults: fn() -> Value,
    pub admit: Admit,
    /// Why it cannot be deleted, guards apart; else the name of its final snapshot, if it leaves one.
    pub release: fn(&Cloud, &Address, &Resource) -> Result<Option<String>, String>,
    /// What `atProvider` has besides the fields, `id` included.
    pub computed: fn(&Address, &Resource) -> Value,
    /// Connection details other than the password, from `atProvider`.
    pub connection: fn(&Value) -> Vec<(&'static str, String)>,
}

impl Kind {
    /// What a row need not state.
    pub(super) const PLAIN: Self = Self {
        service: "",
        name: "",
        holds: Holds::Setting,
        place: Place::Region,
        naming: Naming::External,
        parent: None,
        tags: None,
        fixed: &[],
        cleared: &[],
        guards: &[],
        force: None,
        disk: None,
        password: Password::None,
        restores: &[],
        overwrites: None,
        origin: |_| None,
        inherited: &[],
        matching: &[],
        defaults: object,
        admit: |_, _, _, _| Ok(()),
        release: |_, _, _| Ok(None),
        computed: |address, _| serde_json::json!({"id": address.name}),
        connection: |_| Vec::new(),
    };

    pub fn all() -> impl Iterator<Item = &'static Self> {
        aws::KINDS.iter().chain(gcp::KINDS).copied()
    }

    /// The row for an MR of either scope.
    pub fn of(mr: &Value) -> Option<&'static Self> {
        let (api, name) = (text(mr, "apiVersion")?, text(mr, "kind")?);
        Self::all().find(|kind| kind.name == name && api.strip_prefix(kind.service).is_some_and(|r| r.starts_with('.')))
    }

    /// Where the resource that `mr` asks for would be.
    pub fn address(&'static self, mr: &Value) -> Address {
        let wanted = &mr["spec"]["forProvider"];
        let field = |path| text(wanted, path).unwrap_or_default();
        let place = match self.place {
            Place::World => String::new(),
            Place::Region => format!("{}/{}", provider_config(mr), field("region")),
            Place::Project => {
                text(wanted, "project").map_or_else(|| format!("{}-project", provider_config(mr)), Into::into)
            }
        };
        let parent = self.parent.map(|(_, path)| field(path).to_owned());
        let own = text(mr, "metadata.name").unwrap_or_default();
        let name = match self.naming {
            Naming::External => external_name(mr).unwrap_or(own).to_owned(),
            Naming::Assigned(path) => text(wanted, path).map_or_else(|| format!("terraform-{own}"), Into::into),
            Naming::Attached => parent.clone().unwrap_or_default(),
        };
        Address { kind: self, place, parent, name }
    }

    pub fn tag<'a>(&self, resource: &'a Resource, key: &str) -> Option<&'a str> {
        at(&resource.fields, self.tags?)?.get(key)?.as_str()
    }

    pub fn is_guarded(&self, resource: &Resource) -> bool {
        self.guards.iter().any(|guard| is_true(&resource.fields, guard))
    }

    pub fn is_forced(&self, resource: &Resource) -> bool {
        self.force.is_some_and(|force| is_true(&resource.fields, force))
    }

    fn key(&self) -> (&str, &str) {
        (self.name, self.service)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Kind {}

impl Ord for Kind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for Kind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.name, self.service)
    }
}

/// The numbers in a version, for comparing: `8.0.36` or `MYSQL_8_0`.
pub(super) fn version_numbers(version: &str) -> Vec<u64> {
    version.split(['.', '_']).filter_map(|part| part.parse().ok()).collect()
}

/// Connection details that are copies of fields of `atProvider`.
pub(super) fn copied(shown: &Value, keys: &[(&'static str, &str)]) -> Vec<(&'static str, String)> {
    let spell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    keys.iter().map(|(key, path)| (*key, at(shown, path).map(spell).unwrap_or_default())).collect()
}
