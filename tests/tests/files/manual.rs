//! The schemas and the manual keep up with the types.

use std::collections::BTreeSet;
use std::fs;

use scree_physics::{ConfigFile, Settings, scene_schema, settings_schema};
use serde_json::Value;

use crate::repository;

fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap().replace("\r\n", "\n")
}

/// The name of every property, at any depth.
fn keys(schema: &str) -> BTreeSet<String> {
    let (mut keys, mut open) =
        (BTreeSet::new(), vec![serde_json::from_str::<Value>(schema).unwrap()]);
    while let Some(value) = open.pop() {
        keys.extend(
            value["properties"].as_object().into_iter().flat_map(|all| all.keys().cloned()),
        );
        match value {
            Value::Object(members) => open.extend(members.into_values()),
            Value::Array(items) => open.extend(items),
            _ => {}
        }
    }
    keys
}

fn missing(keys: impl IntoIterator<Item = String>, text: &str) -> Vec<String> {
    let words: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    keys.into_iter().filter(|key| !words.contains(key.as_str())).collect()
}

/// What a page sets as code, in backticks.
fn code(page: &str) -> String {
    read(page).split('`').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_shipped_schemas_are_current() {
    let schemas = [("physics", settings_schema()), ("scene", scene_schema())];
    for (path, schema) in
        schemas.map(|(name, schema)| (format!("config/{name}.schema.json"), schema))
    {
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(repository(&path), &schema).unwrap();
        }
        // As values: another crate's features decide the order of the keys.
        let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        assert!(parse(&read(&path)) == parse(&schema), "{path} is stale; set UPDATE_SCHEMAS=1");
    }
}

#[test]
fn every_key_is_in_the_manual_and_every_setting_in_the_shipped_file() {
    let (settings, scene) = (keys(&settings_schema()), keys(&scene_schema()));
    assert!(settings.contains("tick_rate") && scene.contains("velocity_jitter"));
    assert_eq!(missing(&scene - &settings, &code("docs/scenes.md")), [""; 0]);
    assert_eq!(missing(settings.clone(), &code("docs/settings.md")), [""; 0]);
    assert_eq!(missing(settings, &read("config/physics.toml")), [""; 0]);
}

#[test]
fn the_toml_in_the_manual_is_valid() {
    for page in ["docs/settings.md", "docs/scenes.md"].map(read) {
        let samples: Vec<_> =
            page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        assert!(!samples.is_empty());
        for sample in samples {
            ConfigFile::from_toml(sample, &Settings::default()).unwrap();
        }
    }
}

/// A game's own lock file decides the version, so the requirement must rule the wrong one out.
#[test]
fn wide_is_required_past_the_version_with_a_wrong_to_bitmask() {
    let manifest: scree_physics::toml::Table = read("physics/Cargo.toml").parse().unwrap();
    let least = manifest["dependencies"]["wide"]["version"].as_str().unwrap();
    let least: Vec<u32> = least.split('.').map(|number| number.parse().unwrap()).collect();
    assert!(least[..] >= [1, 7, 1][..], "{least:?}");
}
