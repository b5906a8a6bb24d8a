//! What there is to say about the selected body: its components, its contacts and its joints.

use scree_physics::generic::{
    Bodies, Character, Collider, ColliderPart, DebugContact, Joint, PartShape, Surface, Transform,
    Vehicle, Velocity,
};
use scree_physics::glam::{EulerRot, Vec3};
use scree_physics::hecs::{Entity, EntityRef, World};
use scree_physics::scheduler::{Res, SystemParam, Time};
use scree_physics::{BodyKind, GravitySource, Locks, Name, RigidBody, Settings};

use super::dimension::ViewDim;

/// A floor may bear thousands, so the rest are only counted.
const MOST_LISTED: usize = 12;

pub struct Inspection {
    pub title: String,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub heading: String,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub name: String,
    pub value: String,
    /// The entity that the name stands for.
    pub link: Option<Entity>,
}

/// What an inspection reads besides components.
#[derive(SystemParam)]
pub struct Physical<'a, D: ViewDim> {
    bodies: Bodies<'a, D>,
    settings: Res<'a, Settings>,
    time: Res<'a, Time>,
}

impl Inspection {
    /// `None` if the entity has gone.
    pub fn of<D: ViewDim>(
        entity: Entity,
        world: &World,
        physical: &Physical<D>,
        points: Vec<DebugContact<D>>,
    ) -> Option<Self> {
        let it = world.entity(entity).ok()?;
        let sections = [
            transform::<D>(it),
            velocity::<D>(it),
            rigid_body(it, physical),
            collider(it, physical),
            surface(it, physical),
            character::<D>(it, world),
            vehicle::<D>(it),
            gravity_source(it),
            Some(contacts(points, world, physical)),
            joints::<D>(entity, world),
        ];
        Some(Self {
            title: title(world, entity),
            sections: sections.into_iter().flatten().collect(),
        })
    }
}

fn section(heading: &str, rows: impl IntoIterator<Item = Row>) -> Section {
    Section { heading: heading.to_owned(), rows: rows.into_iter().collect() }
}

fn row(name: &str, value: impl Into<String>) -> Row {
    Row { name: name.to_owned(), value: value.into(), link: None }
}

fn link(world: &World, entity: Entity, value: String) -> Row {
    Row { name: title(world, entity), value, link: Some(entity) }
}

/// The first of `items` as rows, and then how many more there are.
fn listed<T>(items: impl ExactSizeIterator<Item = T>, rows: impl FnMut(T) -> Vec<Row>) -> Vec<Row> {
    let more = items.len().saturating_sub(MOST_LISTED);
    let rest = (more > 0).then(|| row(&format!("and {more} more"), ""));
    items.take(MOST_LISTED).flat_map(rows).chain(rest).collect()
}

fn title(world: &World, entity: Entity) -> String {
    let name = world.get::<&Name>(entity);
    format!("{} #{}", name.as_ref().map_or("entity", |name| name.as_str()), entity.id())
}

fn numbers(values: &[f32]) -> String {
    // A tremor about zero would flicker between signs.
    let text = |&value: &f32| format!("{:.2}", if value.abs() < 0.005 { 0.0 } else { value });
    values.iter().map(text).collect::<Vec<_>>().join(" ")
}

fn vector<D: ViewDim>(vector: D::Vector) -> String {
    numbers(&D::lift(vector).to_array()[..D::AXES])
}

/// A turn, spin or torque, of which 2D has only the part about z.
fn axial<D: ViewDim>(vector: Vec3) -> String {
    numbers(&vector.to_array()[if D::AXES == 2 { 2 } else { 0 }..])
}

/// A row that names the flags that are set, if any is.
fn flags<const N: usize>(name: &str, flags: [(&str, bool); N]) -> Option<Row> {
    let set: Vec<_> = flags.into_iter().filter(|flag| flag.1).map(|flag| flag.0).collect();
    (!set.is_empty()).then(|| row(name, set.join(", ")))
}

fn transform<D: ViewDim>(it: EntityRef) -> Option<Section> {
    let Transform { position, rotation } = *it.get::<&Transform<D>>()?;
    let (z, y, x) = D::quat(rotation).to_euler(EulerRot::ZYX);
    let degrees = axial::<D>(Vec3::new(x, y, z).map(f32::to_degrees));
    Some(section("Transform", [row("position", vector::<D>(position)), row("degrees", degrees)]))
}

fn velocity<D: ViewDim>(it: EntityRef) -> Option<Section> {
    let Velocity { linear, angular } = *it.get::<&Velocity<D>>()?;
    let angular = axial::<D>(D::lift_spin(angular));
    Some(section("Velocity", [row("linear", vector::<D>(linear)), row("angular", angular)]))
}

fn rigid_body<D: ViewDim>(it: EntityRef, physical: &Physical<D>) -> Option<Section> {
    let (component, body) = (it.get::<&RigidBody>()?, physical.bodies.get(it.entity()));
    let state = match body {
        None => ", not simulated",
        Some(_) if component.kind() != BodyKind::Dynamic => "",
        Some(body) if body.is_asleep() => ", asleep",
        Some(_) => ", awake",
    };
    let is_locked = |lock| component.locks().contains(lock);
    let locks = [
        ("x", is_locked(Locks::TRANSLATION_X)),
        ("y", is_locked(Locks::TRANSLATION_Y)),
        ("z", is_locked(Locks::TRANSLATION_Z)),
        ("rx", is_locked(Locks::ROTATION_X)),
        ("ry", is_locked(Locks::ROTATION_Y)),
        ("rz", is_locked(Locks::ROTATION_Z)),
    ];
    let rows = [
        Some(row("kind", format!("{:?}{state}", component.kind()).to_lowercase())),
        body.filter(|body| body.mass() > 0.0)
            .map(|body| row("mass", format!("{:.3}", body.mass()))),
        Some(row("damping", numbers(&[component.linear_damping(), component.angular_damping()]))),
        Some(row("gravity scale", numbers(&[component.gravity_scale()]))),
        flags("locks", locks),
        flags("flags", [("bullet", component.bullet()), ("never sleeps", !component.can_sleep())]),
    ];
    Some(section("RigidBody", rows.into_iter().flatten()))
}

fn collider<D: ViewDim>(it: EntityRef, physical: &Physical<D>) -> Option<Section> {
    let collider = it.get::<&Collider<D>>()?;
    let mut rows = listed(collider.parts(), |part| vec![shape(part)]);
    rows.extend(material(collider.friction(), collider.restitution()));
    rows.extend(physical.settings.layers.name(collider.layer()).map(|name| row("layer", name)));
    rows.extend(flags(
        "flags",
        [
            ("sensor", collider.sensor()),
            ("water", collider.water().is_some()),
            ("one way", collider.one_way()),
            ("reports", collider.report_contacts()),
            ("disabled", !collider.enabled()),
        ],
    ));
    Some(section("Collider", rows))
}

fn surface<D: ViewDim>(it: EntityRef, physical: &Physical<D>) -> Option<Section> {
    let surface = it.get::<&Surface<D>>()?;
    let mut rows = vec![shape(surface.part())];
    rows.extend(material(surface.friction(), surface.restitution()));
    rows.extend(physical.settings.layers.name(surface.layer()).map(|name| row("layer", name)));
    Some(section("Surface", rows))
}

fn material(friction: f32, restitution: f32) -> [Row; 2] {
    [row("friction", numbers(&[friction])), row("restitution", numbers(&[restitution]))]
}

/// Its kind, and the measures that its constructor took, or else its extents.
fn shape<D: ViewDim>(part: ColliderPart<D>) -> Row {
    let extents = part.bounds().map_or(String::new(), |[low, high]| vector::<D>(high - low));
    match part.shape() {
        PartShape::Ball { radius } => row("ball", numbers(&[radius])),
        PartShape::Capsule { radius, height } => row("capsule", numbers(&[radius, height])),
        PartShape::Cylinder { radius, height } => row("cylinder", numbers(&[radius, height])),
        PartShape::Cone { radius, height } => row("cone", numbers(&[radius, height])),
        PartShape::Plane { normal } => row("plane", vector::<D>(normal)),
        PartShape::InsideBall { radius } => row("inside ball", numbers(&[radius])),
        PartShape::Cuboid { .. } => row("box", extents),
        PartShape::RoundedCuboid { .. } => row("rounded box", extents),
        PartShape::InsideCuboid { .. } => row("inside box", extents),
        PartShape::Hull(_) => row("hull", extents),
        PartShape::RoundedHull { .. } => row("rounded hull", extents),
        PartShape::Mesh(_) => row("mesh", extents),
        PartShape::Grid(_) => row("grid", extents),
        _ => row("shape", extents),
    }
}

fn character<D: ViewDim>(it: EntityRef, world: &World) -> Option<Section> {
    let character = it.get::<&Character<D>>()?;
    let ground = character.ground().map(|ground| link(world, ground.entity, "ground".to_owned()));
    let rows = [
        row("desired", vector::<D>(character.desired_velocity())),
        row("momentum", vector::<D>(character.momentum())),
        ground.unwrap_or_else(|| row("ground", "none")),
    ];
    Some(section("Character", rows))
}

fn vehicle<D: ViewDim>(it: EntityRef) -> Option<Section> {
    let vehicle = it.get::<&Vehicle<D>>()?;
    let mut rows = vec![
        row("speed", numbers(&[vehicle.speed()])),
        row("throttle, brake", numbers(&[vehicle.throttle(), vehicle.brake()])),
        row("steering", numbers(&[vehicle.steering()])),
    ];
    rows.extend(listed(vehicle.wheel_states().iter().enumerate(), |(index, wheel)| {
        let load = wheel.contact.map(|contact| format!("{:.0} N", contact.load));
        vec![row(&format!("wheel {index}"), load.unwrap_or("in the air".to_owned()))]
    }));
    Some(section("Vehicle", rows))
}

fn gravity_source(it: EntityRef) -> Option<Section> {
    let source = it.get::<&GravitySource>()?;
    let (radius, pull) = (numbers(&[source.radius]), numbers(&[source.surface_gravity]));
    Some(section("GravitySource", [row("radius", radius), row("surface gravity", pull)]))
}

/// A row for each other body, with the load between the two; the heaviest first.
fn contacts<D: ViewDim>(
    mut points: Vec<DebugContact<D>>,
    world: &World,
    physical: &Physical<D>,
) -> Section {
    points.sort_by_key(|point| point.other.id());
    let pass = physical.time.fixed_delta() as f32 / physical.settings.time.substeps as f32;
    let mut pairs: Vec<_> = (points.chunk_by(|a, b| a.other == b.other))
        .map(|pair| (pair, pair.iter().map(|point| point.impulse).sum::<f32>() / pass))
        .collect();
    pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
    let heading = format!("Contacts ({})", pairs.len());
    let rows = listed(pairs.into_iter(), |(pair, load)| {
        let points = if pair.len() == 1 { "point" } else { "points" };
        vec![link(world, pair[0].other, format!("{} {points}, {load:.2} N", pair.len()))]
    });
    section(&heading, rows)
}

fn joints<D: ViewDim>(entity: Entity, world: &World) -> Option<Section> {
    let mut all = world.query::<&Joint<D>>();
    let joints: Vec<_> = all.iter().filter(|joint| joint.ends().contains(&entity)).collect();
    let rows = listed(joints.iter(), |joint| {
        let other = joint.ends()[usize::from(joint.ends()[0] == entity)];
        let [force, torque] =
            [D::lift(joint.force()), D::lift_spin(joint.torque())].map(Vec3::length);
        vec![
            link(
                world,
                other,
                format!("{:?} at {:.2}", joint.kind(), joint.position()).to_lowercase(),
            ),
            row("", format!("{force:.2} N, {torque:.2} N·m")),
        ]
    });
    (!joints.is_empty()).then(|| section(&format!("Joints ({})", joints.len()), rows))
}
