//! What the [`museum`](super::museum) lacks: joints, inside surfaces, every property, and bodies
//! that are not simulated.

use scree_physics::{Locks, PhysicsTime, TimeScale};

use super::museum::{add, exhibit};
use super::*;

const MAX_BODIES: usize = 48;

/// A joint's name, where its bob starts from its post, and how it is made from the two.
type Rig = (&'static str, [f32; 2], fn(Entity, Entity) -> Joint);

/// Each joint is on its bob, which weighs 1 kg. The nth post is at (5n, 10).
pub const RIGS: [Rig; 9] = [
    ("weld", [1.0, 0.0], |a, b| {
        Joint::fixed(a, b).with_break_force(500.0).with_break_torque(700.0)
    }),
    ("rod", [0.0, -2.0], |a, b| Joint::rod(a, b).with_collide(true)),
    ("rope", [0.0, -3.0], |a, b| Joint::rope(a, b, 3.0)),
    ("spring", [0.0, -2.0], |a, b| Joint::sprung(a, b, Spring::linear(50.0, 14.0))),
    ("winch", [0.0, -2.0], |a, b| driven(Joint::rod(a, b), 1.0, 3.5)),
    ("hinge", [0.0, 0.0], |a, b| driven(Joint::hinge(a, b), -0.5, 1.5)),
    ("slider", [0.0, 0.0], |a, b| driven(Joint::slider(a, b, xy(1.0, 0.0)), -1.0, 1.5)),
    ("swivel", [0.0, 0.0], |a, b| driven(swivel(a, b), -0.25, 1.5)),
    ("unhooked", [0.0, -9.5], |a, b| Joint::rod(a, b).with_enabled(false)),
];

fn driven(joint: Joint, low: f32, high: f32) -> Joint {
    let joint = joint.with_limits(low, high).with_motor(Motor::new(0.5, 100.0));
    joint.with_spring(Spring::tuned(0.1, 0.25)).with_break_force(900.0).with_break_torque(800.0)
}

pub fn unusual_body() -> RigidBody {
    let body = RigidBody::dynamic().with_mass(3.0).with_gravity_scale(0.0).with_softness(0.25);
    let body = body.with_linear_damping(0.125).with_angular_damping(0.75).with_pinned_tier(0);
    body.with_locks(Locks::TRANSLATION_X | Locks::ROTATION_Z).with_bullet(true)
}

pub fn unusual_collider(ignored: Entity) -> Collider {
    let collider = Collider::capsule(0.25, 1.5).with_density(7.0).with_friction(0.375);
    let collider = collider.with_restitution(0.625).with_rolling_resistance(0.0625);
    let collider = collider.with_surface_velocity(xy(2.0, 0.0)).with_filter_contacts(true);
    collider.with_offset(at(0.5, 0.25).with_rotation(turn(0.5))).with_ignored([ignored])
}

pub fn unusual_character() -> Character {
    let character = Character::new().with_slope_limit(0.5).with_step_height(0.25);
    let character = character.with_snap_distance(0.125).with_skin(0.03).with_push_force(90.0);
    character.with_desired_velocity(xy(-1.0, 0.0))
}

pub fn radar() -> Collider {
    ball(1.0).with_sensor(true).with_sense_sensors(true).with_sense_interval(3)
}

/// A game that has run for a second, in a box whose floor is at y = 0, under a dome of radius 100.
pub fn workshop() -> Game {
    let mut game = Game::new(&format!("world = {{ threads = 1, max_bodies = {MAX_BODIES} }}"));
    // So that there are later generations, free ids and an unrelated entity.
    let spent = [(); 3].map(|()| game.spawn((Sprite("spent"),)));
    spent[1..].iter().for_each(|&entity| game.world.despawn(entity).unwrap());
    add_surfaces(&mut game);
    add_joints(&mut game);
    add_oddities(&mut game);
    game.ticks(58);
    for nth in 0..MAX_BODIES {
        add(&mut game, "filler", (at(nth as f32, 50.0), ball(0.1)));
    }
    game.ticks(1);
    add(&mut game, "latecomer", (at(-5.0, 30.0), RigidBody::dynamic(), ball(0.5)));
    game.ticks(1);
    leave_business_unfinished(&mut game);
    game
}

fn add_surfaces(game: &mut Game) {
    add(game, "box", (at(0.0, 100.0), Surface::inside_cuboid(xyz(400.0, 200.0, 400.0))));
    add(game, "dome", (at(0.0, 0.0), inside_ball(100.0)));
    add(game, "block", (at(-40.0, 0.0), Surface::cuboid(xyz(2.0, 8.0, 8.0))));
    add(game, "pillar", (at(-50.0, 0.0), Surface::capsule(1.0, 6.0)));
    let restless = || RigidBody::dynamic().with_can_sleep(false);
    add(game, "pebble", (at(-10.0, 0.5), restless(), ball(0.5), ContactHandler::new()));
    add(game, "balloon", (at(0.0, 99.5), restless().with_gravity_scale(-1.0), ball(0.5)));
}

fn add_joints(game: &mut Game) {
    for (nth, (name, [x, y], joint)) in RIGS.into_iter().enumerate() {
        let along = 5.0 * nth as f32;
        let post =
            add(game, &format!("{name} post"), (at(along, 10.0), RigidBody::new(BodyKind::Static)));
        let body = RigidBody::dynamic().with_mass(1.0).with_can_sleep(name == "rod");
        let bob = add(game, name, (at(along + x, 10.0 + y), body, ball(0.5)));
        game.world.insert_one(bob, joint(post, bob)).unwrap();
    }
    let [post, bob] = ["weld post", "unhooked"].map(|name| exhibit(game, name));
    add(game, "backwards", (Joint::hinge(post, bob).with_limits(1.0, -1.0),));
}

fn add_oddities(game: &mut Game) {
    let (free, pebble) = (RigidBody::dynamic, exhibit(game, "pebble"));
    add(game, "unusual", (at(-15.0, 20.0), unusual_body(), unusual_collider(pebble)));
    let disabled = free().with_enabled(false).with_ignore_one_way(true);
    add(game, "disabled", (at(-20.0, 20.0), disabled, ball(0.5).with_enabled(false)));
    add(game, "set aside", (at(-25.0, 20.0), free().with_mass(-1.0), ball(0.5)));
    add(game, "doomed", (at(-30.0, 20.0), free().with_gravity_scale(0.0), ball(0.5)));
    add(game, "late bob", (at(-35.0, 20.0), free().with_gravity_scale(0.0), ball(0.5)));
    add(game, "radar", (at(-60.0, 20.0), RigidBody::kinematic(), radar()));
    add(game, "beacon", (at(-60.5, 20.0), RigidBody::kinematic(), ball(1.0).with_sensor(true)));
    add(game, "dark star", (at(0.0, 60.0), GravitySource::new(-1.0, 2.0)));
    add(game, "camera", (LodCamera::orthographic(xy(1.0, 2.0), xy(0.0, -1.0), 30.0),));

    let figure =
        || (RigidBody::kinematic(), Collider::capsule(0.3, 1.8).with_report_contacts(true));
    let [(body, collider), (other_body, other_collider)] = [figure(), figure()];
    add(game, "blocked", (at(-38.5, 0.93), body, collider, unusual_character()));
    add(
        game,
        "skinless",
        (at(-70.0, 5.0), other_body, other_collider, Character::new().with_skin(0.0)),
    );
}

/// Does what takes effect only in the next tick.
fn leave_business_unfinished(game: &mut Game) {
    let [doomed, post, bob] = ["doomed", "weld post", "late bob"].map(|name| exhibit(game, name));
    game.push(doomed, |body| body.apply_force(xy(f32::NAN, 0.0)));
    add(game, "late joint", (Joint::slider(post, bob, xy(0.0, 2.0)).at(xy(-35.0, 21.0)),));
    game.schedule.resource_mut::<Settings>().world.seed = 9;
    game.schedule.resource_mut::<PhysicsTime>().set_scale(TimeScale::Double);
}
