//! Sensors that push whatever they hold.

use scree_physics::d2::prelude::*;

use super::game::{Game, Tint};

pub const GAME: Game = Game { name: "zones", scene: SCENE, spawn, install: |it| it.add(blow) };

const SCENE: &str = r#"
# Trigger zones blow balls along the floor, up a shaft and out over the room.
dimension = 2
settings.time.tick_rate = 60
surface = [{ name = "room", shape.inside_box.size = [36, 24], position = [0, 12], friction = 0.1 }]

[[body]]
name = "shaft"
kind = "static"
shape.capsule = { radius = 0.2, height = 15 }
position = [-13, 11]

[[body]]
name = "bumper"
kind = "static"
shape.circle.radius = 1.2
position = [-5, 9]
repeat = { count = [4, 1], spacing = 6 }

[[body]]
name = "ball"
shape.circle.radius = 0.16
position = [-11, 12]
friction = 0.1
restitution = 0.3
repeat = { count = [70, 18], spacing = 0.4, jitter = 0.03 }
"#;

/// The air in a sensor, which drags bodies towards its own velocity.
pub struct Wind(pub Vec2);

/// The share of its difference from the wind that a body's velocity loses each second.
const DRAG: f32 = 2.5;

fn spawn(world: &mut World) {
    let zones = [
        (Transform::at(2.5, 1.5), Vec2::new(31.0, 3.0), Vec2::new(-9.0, 0.0), [104, 168, 232, 36]),
        (Transform::at(-15.6, 9.5), Vec2::new(4.8, 19.0), Vec2::new(0.0, 17.0), [96, 220, 170, 36]),
        (
            Transform::at(-10.0, 21.5),
            Vec2::new(16.0, 5.0),
            Vec2::new(14.0, 2.0),
            [250, 200, 90, 30],
        ),
    ];
    for (place, size, wind, colour) in zones {
        let sensor = Collider::cuboid(size).with_sensor(true);
        world.spawn((Name::new("zone"), place, sensor, Wind(wind), Tint(colour)));
    }
}

/// A force from a tick system is held for the whole tick, whatever the time scale.
#[system(group = FixedStep)]
fn blow(zones: Query<(Entity, &Wind)>, touching: Touching, mut bodies: BodiesMut) {
    for (zone, wind) in zones.iter() {
        for overlap in touching.overlaps(zone) {
            if let Some(mut body) = bodies.get_mut(overlap.other_id()) {
                body.apply_force((wind.0 - body.velocity()) * DRAG * body.mass());
            }
        }
    }
}
