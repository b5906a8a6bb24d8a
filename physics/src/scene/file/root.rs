//! The top level of a scene file.

use super::body::BodyTable;
use super::builder::SceneBuilder;
use super::camera::CameraTable;
use super::gravity_source::GravitySourceTable;
use super::ignore::IgnoreKey;
use super::joint::JointTable;
use super::surface::SurfaceTable;
use crate::config::{At, Document, Megabytes, Mistake, Tables, Version, bounded, table};
use crate::scene::contents::Scene;
use crate::settings::{Settings, SettingsFile};
use crate::shapes::Dim;

/// The keys that hold lists of tables, each of which makes one entry.
const LISTS: &[&str] = &["body", "surface", "gravity_source", "camera", "joint"];

bounded! {
    Dimension(whole usize) = 2, 3, "2 or 3";
}

table! {
    /// A Scree scene.
    #[expect(dead_code, reason = "the version and the lists are read on their own")]
    pub(in crate::scene) struct SceneFile {
        /// The version of this format.
        version: Option<Version>,
        /// In 2D, vectors have two numbers and turns have one.
        dimension: Dimension,
        /// The most memory that loading this file may take, in MB.
        max_memory_mb: Option<Megabytes>,
        /// Laid over the game's settings, key by key.
        settings: Option<SettingsFile>,
        /// Bodies, created in this order.
        body: Option<Tables<BodyTable>>,
        /// Solid boundaries that no body ends up beyond.
        surface: Option<Tables<SurfaceTable>>,
        /// Sources of radial gravity.
        gravity_source: Option<Tables<GravitySourceTable>>,
        /// Viewpoints for level of detail. The window starts from the first.
        camera: Option<Tables<CameraTable>>,
        /// Joints between the bodies.
        joint: Option<Tables<JointTable>>,
    }
}

/// Whether a file has any key that a scene has and settings do not.
pub(in crate::scene) fn is_scene(document: &Document<'_>) -> bool {
    ["dimension", "settings"].iter().chain(LISTS).any(|key| document.root().has(key))
}

/// Reads a scene, and lays its `[settings]` over `base`. The document gathers the mistakes.
pub(in crate::scene) fn read_scene<D: Dim>(
    document: &Document<'_>,
    base: &Settings,
) -> Option<Scene<D>> {
    let (settings, entry_count) = document.root().read(|file: SceneFile| {
        if file.dimension.0 != D::AXES {
            let allowed = format!("{0} to be loaded into a {0}D world", D::AXES);
            return Err(Mistake::must_be(allowed).at("dimension"));
        }
        if let Some(limit) = file.max_memory_mb {
            document.budget().set_limit(limit);
        }
        let settings = file.settings.map(|own| own.laid_over(base)).transpose().at("settings")?;
        let mut entry_count = 0;
        for &list in LISTS {
            let count = document.count(list);
            document
                .budget()
                .keep(count.saturating_mul(SceneBuilder::<D>::ENTRY_BYTES))
                .at(list)?;
            entry_count += count;
        }
        Ok((settings.unwrap_or_else(|| base.clone()), entry_count))
    })?;

    let mut scene = SceneBuilder::new(settings, entry_count, document);
    let mut has_ignore = false;
    document.for_each("body", |table| {
        has_ignore |= table.has("ignore");
        if table.read(|body: BodyTable| body.build(&mut scene)).is_none() {
            scene.skip_body();
        }
        if table.has_mistake() {
            scene.distrust(table.peek("name").unwrap_or_else(|| "body".to_owned()));
        }
    });
    document.for_each("surface", |table| {
        table.read(|surface: SurfaceTable| surface.build(&mut scene));
    });
    document.for_each("gravity_source", |table| {
        table.read(|source: GravitySourceTable| source.build(&mut scene));
    });
    document.for_each("camera", |table| {
        table.read(|camera: CameraTable| camera.build(&mut scene));
    });
    document.for_each("joint", |table| {
        table.read(|joint: JointTable| joint.build(&mut scene));
    });
    if has_ignore {
        document.for_each("body", |table| {
            table.read(|key: IgnoreKey| key.build(table.index(), &mut scene));
        });
    }
    Some(scene.finish())
}
