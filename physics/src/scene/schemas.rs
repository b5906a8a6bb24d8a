//! JSON Schemas of the two kinds of file, from the types that read them.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

use super::file::SceneFile;
use crate::settings::SettingsFile;

/// The JSON Schema of a settings file, with which editors complete and check keys.
pub fn settings_schema() -> String {
    schema::<SettingsFile>("Scree settings")
}

/// The JSON Schema of a scene file, with which editors complete and check keys.
pub fn scene_schema() -> String {
    schema::<SceneFile>("Scree scene")
}

fn schema<T: JsonSchema>(title: &str) -> String {
    // Draft 7 is the newest that the editors for TOML all read.
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(forbid_null));
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.insert("title".to_owned(), title.into());
    format!("{:#}\n", schema.as_value())
}

/// An optional key may be left out, but TOML has no null for an editor to offer.
fn forbid_null(schema: &mut Schema) {
    for key in ["type", "enum", "anyOf"] {
        let Some(value) = schema.get_mut(key) else { continue };
        let Some(choices) = value.as_array_mut() else { continue };
        choices
            .retain(|choice| !(choice.is_null() || choice == "null" || choice["type"] == "null"));
        if let ("type", [only]) = (key, &mut choices[..]) {
            *value = only.take();
        }
    }
}
