//! The JSON Schema of graph files: what `schemars` makes of the model, changed to follow the rules of `document`.

use super::GraphDef;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// In draft 7, the newest that the common editors of both JSON and TOML know.
pub(super) fn generate() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(tidy));
    let mut schema = settings.into_generator().into_root_schema_for::<GraphDef>().to_value();
    let derived = schema["definitions"].clone();
    for (_, definition) in schema["definitions"].as_object_mut().into_iter().flatten() {
        if let Some(kinds) = kinds_of(definition, &derived) {
            spread_type(definition, &kinds);
        }
    }
    // What is left of the enums that were spread.
    let text = schema.to_string();
    schema["definitions"].as_object_mut().into_iter().for_each(|definitions| {
        let is_enum = |definition: &Value| definition.get("oneOf").is_some();
        definitions.retain(|name, definition| !is_enum(definition) || text.contains(&format!("/{name}\"")));
    });
    let own_key = json!({ "description": "Where this schema is, for editors.", "type": "string" });
    schema["definitions"]["Recipe"]["properties"]["$schema"] = own_key.clone();
    schema["properties"]["$schema"] = own_key;
    for owner in ["", "/definitions/Recipe", "/definitions/AimProfile"] {
        if let Some(version) = schema.pointer_mut(&format!("{owner}/properties/version")) {
            (version["minimum"], version["maximum"]) = (1.into(), GraphDef::VERSION.into());
        }
    }
    schema["title"] = "throng graph".into();
    schema
}

/// Each field's default as JSON, by its struct and key. The schema itself is large to keep, and valgrind would report
/// its hash tables in the host as possibly lost.
static DEFAULTS: LazyLock<BTreeMap<(String, String), String>> = LazyLock::new(|| {
    let (schema, mut defaults) = (generate(), BTreeMap::new());
    let definitions = schema["definitions"].as_object().into_iter().flatten().map(|(name, own)| (name.as_str(), own));
    for (owner, definition) in definitions.chain([("GraphDef", &schema)]) {
        for (key, field) in definition["properties"].as_object().into_iter().flatten() {
            defaults.insert((owner.into(), key.clone()), field["default"].to_string());
        }
    }
    defaults
});

/// Whether a field of a struct of the model is what it would be if it were left out.
pub(super) fn is_implied(owner: &str, key: &str, value: &Value) -> bool {
    let text = DEFAULTS.get(&(owner.into(), key.into()));
    let default: &Value = &text.and_then(|text| text.parse().ok()).unwrap_or_default();
    // A table is empty once all its own fields are implied. The version is stated even if it is the first.
    value.is_null() || key != "version" && (default == value || default.is_object() && *value == json!({}))
}

/// Makes unknown keys errors, and spells defaults and descriptions as a file's author would.
fn tidy(schema: &mut schemars::Schema) {
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".into(), false.into());
    }
    if let Some(Value::Object(default)) = schema.get_mut("default") {
        default.retain(|_, value| !value.is_null());
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.split("\n\n").map(|paragraph| paragraph.replace('\n', " ")).collect::<Vec<_>>().join("\n\n");
    }
    if schema.get("default").is_some_and(Value::is_null) {
        schema.remove("default");
    }
    // Rust's number types, which validators do not know.
    schema.remove("format");
}

/// The definition that a schema refers to.
fn referent<'a>(schema: &Value, definitions: &'a Value) -> Option<&'a Value> {
    let reference = schema.get("$ref").or(schema.pointer("/allOf/0/$ref"))?;
    definitions.get(reference.as_str()?.rsplit('/').next()?)
}

/// One variant of the enum in a `type` field.
struct Kind<'a> {
    word: &'a str,
    description: &'a Value,
    content: &'a Value,
}

impl Kind<'_> {
    /// Whether it has a key of its own name, which stands for the `type` of a first variant.
    fn is_implied(&self) -> bool {
        self.content["properties"].get(self.word).is_some()
    }
}

/// The variants of a struct's `type`, if they bring keys of their own.
fn kinds_of<'a>(owner: &Value, definitions: &'a Value) -> Option<Vec<Kind<'a>>> {
    let kind = |variant: &'a Value| {
        let (word, content) = variant["properties"].as_object()?.iter().next()?;
        Some(Kind { word, description: &variant["description"], content: referent(content, definitions)? })
    };
    referent(&owner["properties"]["type"], definitions)?["oneOf"].as_array()?.iter().map(kind).collect()
}

/// Makes a struct's `type` a word that picks which other keys it has. It may be left out if [`Kind::is_implied`].
fn spread_type(owner: &mut Value, kinds: &[Kind]) {
    let common = owner["properties"].as_object().into_iter().flatten().map(|(key, _)| (key.clone(), true.into()));
    let common: Map<String, Value> = common.collect();
    let is_optional = kinds.first().is_some_and(Kind::is_implied);
    let branch = |(index, kind): (usize, &Kind)| {
        let mut keys = common.clone();
        keys.extend(kind.content["properties"].as_object().cloned().unwrap_or_default());
        let required = kind.content.get("required").cloned().unwrap_or(json!([]));
        let needs_type = &["type"][..usize::from(index > 0 || !is_optional)];
        json!({
            "if": { "properties": { "type": { "const": kind.word } }, "required": needs_type },
            "then": { "properties": keys, "required": required, "additionalProperties": false },
        })
    };
    let words = kinds.iter().map(|kind| json!({ "const": kind.word, "description": kind.description }));
    let description = owner["properties"]["type"]["description"].take();
    owner["properties"]["type"] = json!({ "description": description, "oneOf": words.collect::<Value>() });
    owner["allOf"] = kinds.iter().enumerate().map(branch).collect();
    owner["required"].as_array_mut().into_iter().for_each(|keys| keys.retain(|key| key != "type" || !is_optional));
    owner.as_object_mut().into_iter().for_each(|owner| _ = owner.shift_remove("additionalProperties"));
}
