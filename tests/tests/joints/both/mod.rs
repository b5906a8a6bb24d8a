use scree_physics::generic;

use super::*;

mod breaking;
mod drawing;
mod driving;
mod energy;
mod general;
mod holding;
mod lifetime;
mod loads;
mod mass;
mod ragdolls;
mod repeating;
mod saving;
mod sleeping;
mod wheels;

const WEIGHTLESS: &str = "world.gravity = [0, 0]";

/// Something to hang from, with no shape.
fn post(game: &mut Game, place: Transform) -> Entity {
    game.spawn((place, RigidBody::new(BodyKind::Static)))
}

fn weight(game: &mut Game, place: Transform, mass: f32, shape: Collider) -> Entity {
    game.spawn((place, RigidBody::dynamic().with_mass(mass), shape))
}

/// A body of 2 kg, one metre below a post at the origin, with the joint on it.
fn hung(game: &mut Game, joint: impl Fn(Entity, Entity) -> Joint) -> [Entity; 2] {
    let ends = [post(game, at(0.0, 0.0)), weight(game, at(0.0, -1.0), 2.0, cube(0.2))];
    game.world.insert_one(ends[1], joint(ends[0], ends[1])).unwrap();
    ends
}

/// Each kind of joint, such that it bears a body hanging below the origin.
const BEARERS: [fn(Entity, Entity) -> Joint; 6] = [
    |a, b| Joint::fixed(a, b).at(Vector::ZERO),
    |a, b| Joint::hinge(a, b).at(Vector::ZERO),
    |a, b| pivot(a, b).at(Vector::ZERO),
    |a, b| Joint::slider(a, b, Vector::X),
    |a, b| Joint::rod(a, b),
    |a, b| Joint::rope(a, b, 1.0),
];

/// Links of `length`, laid end to end along `way` from a post at the origin. Each has its joint.
fn chain(game: &mut Game, links: usize, length: f32, way: Vector) -> Vec<Entity> {
    let mut last = post(game, at(0.0, 0.0));
    let turned = turn(way.x.atan2(-way.y));
    let link = |nth: usize| {
        let place = Transform::from_position(way * (nth as f32 + 0.5) * length);
        let link =
            game.dynamic(place.with_rotation(turned), Collider::capsule(0.2 * length, length));
        game.world.insert_one(link, pivot(last, link).at(way * nth as f32 * length)).unwrap();
        last = link;
        link
    };
    (0..links).map(link).collect()
}

/// How far apart a joint's two anchors are.
fn gap(game: &Game, entity: Entity) -> f32 {
    let joint: Joint = game.get(entity);
    let (ends, anchors) = (joint.ends(), joint.local_anchors().unwrap());
    let [a, b] = [0, 1].map(|at| game.get::<Transform>(ends[at]).transform_point(anchors[at]));
    a.distance(b)
}

/// How far a body is turned about z.
fn angle(game: &Game, entity: Entity) -> f32 {
    let x = game.get::<Transform>(entity).rotation * Vector::X;
    x.y.atan2(x.x)
}
