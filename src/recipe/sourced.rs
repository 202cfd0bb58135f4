use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use crate::model::Field;

/// A parameter that knows where it came from. Against a live resource, a claim that differs is
/// refused, while a default that differs yields.
#[derive(Clone, Debug, Deserialize)]
pub struct Sourced<T> {
    pub value: T,
    /// The parameter's name in the claim.
    pub name: String,
    /// Whether the claim itself gave the value.
    pub asked: bool,
}

impl<T> Sourced<T> {
    pub fn field(&self) -> Field {
        Field::parameter(&self.name)
    }

    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Sourced<U> {
        Sourced { value: f(self.value), name: self.name, asked: self.asked }
    }
}

/// In a claim it is just the value; the engine wraps it on seeing the mark.
impl<T: JsonSchema> JsonSchema for Sourced<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Sourced{}", T::schema_name()).into()
    }

    fn schema_id() -> Cow<'static, str> {
        format!("Sourced<{}>", T::schema_id()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        schema.insert("x-sourced".into(), true.into());
        schema
    }
}
