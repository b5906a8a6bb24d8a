//! Format 1, as release 0.1.0 wrote it. Never edit this file: the order of the fields and variants
//! is the format.
//!
//! Each field means what the field of that name meant in 0.1.0. A vector is its coordinates, and a
//! rotation its cosine and sine, or in 3D its x, y, z and w.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::shapes::Dim;
use crate::snapshot::stored_entity::StoredEntity as Entity;

/// Declares types that are read field after field, with every field public.
macro_rules! structs {
    ($traits:tt $($name:ident $(<$d:ident>)? { $($field:ident: $type:ty),+ $(,)? })+) => {$(
        #[derive $traits]
        #[serde(bound = "")]
        pub struct $name$(<$d: Dim>)? { $(pub $field: $type),+ }
    )+};
}

// The entities, "scree.settings" and "scree.clock".
structs! { (Deserialize)
    Entities { ids: Vec<(Role, NonZeroU32)>, free: Vec<u32>, members: Vec<Entity> }
    Settings { active: String, edited: Option<String> }
    Clock { ticks: [u64; 4], scale: TimeScale, passes: u64, elapsed: f64 }
}

#[derive(Deserialize)]
pub enum Role {
    Free,
    Member,
    Bystander,
}

#[derive(Deserialize)]
pub enum TimeScale {
    Paused,
    Normal,
    Double,
    Quadruple,
}

// "scree.bodies"
structs! { (Deserialize)
    Bodies<D> {
        components: Components<D>, bodies: Vec<Option<Body<D>>>, settled: u32, last_serial: u64,
    }
    Components<D> {
        dynamics: Vec<Dynamics>, forms: Vec<Form<D>>, rows: Vec<Row<D>>, queue: Vec<Entity>,
    }
    Dynamics {
        kind: BodyKind, enabled: bool, bullet: bool, ignore_one_way: bool, can_sleep: bool,
        locks: u8, pinned_tier: Option<u8>, mass: Option<f32>, linear_damping: f32,
        angular_damping: f32, gravity_scale: f32, softness: f32,
    }
    Form<D> {
        parts: Vec<Part<D>>, enabled: bool, boundary: bool, report_contacts: bool,
        filter_contacts: bool, sense_statics: bool, sense_sensors: bool, sense_interval: u32,
        ignored: Vec<Entity>,
    }
    Part<D> {
        shape: Shape<D>, offset: Pose<D>, density: f32, friction: f32, restitution: f32,
        rolling_resistance: f32, surface_velocity: D::Vector, layer: u8, sensor: bool,
        one_way: bool,
    }
    Mesh<D> { vertices: Vec<D::Vector>, pieces: Vec<D::Piece>, skipped: usize }
    Row<D> {
        transform: Option<Pose<D>>, velocity: Option<Velocity<D>>, body: Option<u32>,
        collider: Option<u32>, surface: Option<u32>, standing: Standing,
    }
    Pose<D> { position: D::Vector, rotation: D::Rotation }
    Velocity<D> { linear: D::Vector, angular: D::Angular }
    Body<D> {
        entity: Entity, serial: u64, pose: Pose<D>, previous: Option<Pose<D>>, velocity: D::Vector,
        spin: D::Angular, rest: f32, draws: u32, awake: bool, fresh: bool, dropping: bool,
        edited: bool, steered: bool, written: bool, unexported: bool,
    }
}

#[derive(Deserialize)]
pub enum BodyKind {
    Dynamic,
    Kinematic,
    Static,
}

#[derive(Deserialize)]
pub enum Standing {
    Unused,
    Simulated,
    Waiting,
    Idle,
}

#[derive(Deserialize)]
#[serde(bound = "")]
pub enum Shape<D: Dim> {
    Ball { radius: f32 },
    Box { half_size: D::Vector },
    Capsule { radius: f32, half_segment: f32 },
    Hull(Vec<D::Vector>),
    Mesh(Mesh<D>),
    Plane { normal: D::Vector },
    InsideBall { radius: f32 },
    InsideBox { half_size: D::Vector },
}

// "scree.pending" and "scree.sleep"
structs! { (Deserialize)
    Pending<D> {
        loads: [Vec<Load<D>>; 3], targets: Vec<(u32, Pose<D>)>, sources: Vec<Pull<D>>,
        reported: Vec<Entity>, faults: Vec<Doomed>,
    }
    Load<D> { body: u32, force: D::Vector, torque: D::Angular }
    Pull<D> { position: D::Vector, radius: f32, surface_gravity: f32 }
    Doomed { body: u32, field: String, problem: String }
    Sleep<D> { rings: Vec<[u32; 2]>, departed: Vec<u32>, woken: Vec<u32>, disturbed: Vec<Aabb<D>> }
    Aabb<D> { low: D::Vector, high: D::Vector }
}

// "scree.contacts"
structs! { (Deserialize)
    Contacts<D> { round: Kind<Point<D>>, grounded: Kind<Point<D>>, general: Kind<Manifold<D>> }
    Point<D> {
        normal: D::Vector, gap: f32, normal_impulse: f32, friction_impulse: D::Vector,
        total_impulse: f32,
    }
    Manifold<D> {
        reversed: bool, dropping: bool, normal: D::Vector, points: [Option<(D::Vector, f32)>; 4],
        normal_impulses: [f32; 4], friction_impulse: D::Vector, twist_impulse: f32,
        rolling_impulse: D::Angular, apart: D::Vector, rotations: [[f32; 4]; 2], wear: f32,
        total_impulse: f32,
    }
}

#[derive(Deserialize)]
pub struct Kind<C> {
    pub active: Vec<Contact<C>>,
    pub dormant: Vec<Contact<C>>,
}

#[derive(Deserialize)]
pub struct Contact<C> {
    pub pair: [u32; 2],
    pub key: u32,
    pub shape: C,
}

// "scree.joints"
structs! { (Deserialize)
    Joints<D> { links: Vec<Link<D>>, faulty: Vec<Entity> }
    Link<D> {
        entity: Option<Entity>, bodies: [u32; 2], serials: [u64; 2], description: Description<D>,
        reading: Reading<D>, loads: [[f32; 4]; 3],
    }
}

// "scree.joint", which is a list of entities, each with its component. It is also how a game's
// own `serde` code writes a `Joint`.
structs! { (Serialize, Deserialize)
    Joint<D> { description: Description<D>, reading: Reading<D> }
    Description<D> {
        kind: JointKind, ends: [Entity; 2], anchors: Anchors<D>, bearing: Bearing<D>,
        rest: Option<f32>, limits: Option<[f32; 2]>, swing_limit: Option<f32>, motor: Option<Motor>,
        spring: Option<Spring>, break_force: f32, break_torque: f32, collide: bool, enabled: bool,
    }
    Motor { speed: f32, max_force: f32 }
    Reading<D> { force: D::Vector, torque: D::Angular, position: f32 }
}

#[derive(Serialize, Deserialize)]
pub enum JointKind {
    Fixed,
    Distance,
    Hinge,
    Slider,
    Ball,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum Anchors<D: Dim> {
    Default,
    World([D::Vector; 2]),
    Local([D::Vector; 2]),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub enum Bearing<D: Dim> {
    Default,
    World(D::Vector),
    Local([D::Rotation; 2]),
}

#[derive(Serialize, Deserialize)]
pub enum Spring {
    Tuned { frequency: f32, damping_ratio: f32 },
    Linear { stiffness: f32, damping: f32 },
}

// "scree.events"
structs! { (Deserialize)
    Events<D> {
        contacts: Vec<ContactPair<D>>, overlaps: Vec<Overlap>, blocks: Vec<ContactPair<D>>,
        handled: Vec<(Entity, u64)>, watchers_changed: bool, recalls_sleepers: bool,
        sensors_stale: bool,
    }
    ContactPair<D> {
        parties: [Party; 2], normal: D::Vector, point: D::Vector, impulse: f32, blocking: bool,
    }
    Overlap { sensor: Party, part: u32, other: Party, other_part: Option<u32> }
    Party { serial: u64, index: u32, entity: Entity }
}

// "scree.gravity_source", "scree.lod_camera" and "scree.character": lists like "scree.joint".
structs! { (Deserialize)
    GravitySource { radius: f32, surface_gravity: f32 }
    LodCamera<D> { position: D::Vector, forward: D::Vector, orthographic_radius: Option<f32> }
    Character<D> {
        desired_velocity: D::Vector, momentum: D::Vector, nudge: D::Vector, up: D::Vector,
        slope_limit: f32, step_height: f32, snap_distance: f32, skin: f32, push_force: f32,
        ground: Option<Ground<D>>, velocity: D::Vector,
    }
    Ground<D> { entity: Entity, part: usize, point: D::Vector, normal: D::Vector }
}

// "scree.character_digest" and "scree.faulty_characters"
structs! { (Deserialize)
    CharacterDigest { digest: Option<u64> }
    FaultyCharacters { entities: Vec<Entity> }
}
