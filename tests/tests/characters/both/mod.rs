use super::*;

mod bad_input;
mod climbing;
mod crushing;
mod events;
mod files;
mod hits;
mod mobs;
mod one_way;
mod pixels;
mod platforms;
mod pushing;
mod random_play;
mod sameness;
mod walking;
mod weight;

const RADIUS: f32 = 0.3;
const HEIGHT: f32 = 1.8;
/// The default gap.
const SKIN: f32 = 0.02;

fn capsule() -> Collider {
    Collider::capsule(RADIUS, HEIGHT)
}

/// A round foot and a flat one, of the same size.
fn figures() -> [Collider; 2] {
    [capsule(), slab(2.0 * RADIUS, HEIGHT, 2.0 * RADIUS)]
}

fn walking(speed: f32) -> Character {
    Character::new().with_desired_velocity(xy(speed, 0.0))
}

/// A static box between two values of x, and two of y.
fn block([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> (Transform, Collider) {
    (at(0.5 * (left + right), 0.5 * (bottom + top)), slab(right - left, top - bottom, 8.0))
}

/// A static slope whose top starts at `x` and `y`, and rises along +x.
fn ramp(x: f32, y: f32, degrees: f32, length: f32) -> (Transform, Collider) {
    let board = slab(length, 0.2, 8.0).with_offset(at(0.5 * length, -0.1));
    (at(x, y).with_rotation(turn(degrees.to_radians())), board)
}

/// A game with characters.
trait Cast {
    /// Spawns a character that stands on `x` and `y`.
    fn figure(&mut self, x: f32, y: f32, figure: Collider, character: Character) -> Entity;

    /// The same for a capsule.
    fn player(&mut self, x: f32, y: f32, character: Character) -> Entity {
        self.figure(x, y, capsule(), character)
    }

    /// The point that is a skin below the character.
    fn feet(&self, player: Entity) -> Vector;

    /// The entity that it stands on.
    fn ground(&self, player: Entity) -> Option<Entity>;

    /// Runs ticks, in each of which the character must be on the ground.
    fn grounded_ticks(&mut self, player: Entity, count: u32);
}

impl Cast for Game {
    fn figure(&mut self, x: f32, y: f32, figure: Collider, character: Character) -> Entity {
        self.spawn((at(x, y + 0.5 * HEIGHT + SKIN), RigidBody::kinematic(), figure, character))
    }

    fn feet(&self, player: Entity) -> Vector {
        self.position(player) - xy(0.0, 0.5 * HEIGHT + SKIN)
    }

    fn ground(&self, player: Entity) -> Option<Entity> {
        self.get::<Character>(player).ground().map(|ground| ground.entity)
    }

    #[track_caller]
    fn grounded_ticks(&mut self, player: Entity, count: u32) {
        for tick in 0..count {
            self.ticks(1);
            assert!(self.ground(player).is_some(), "tick {tick}, at {}", self.feet(player));
        }
    }
}

#[track_caller]
fn assert_at(found: Vector, expected: Vector, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected} ± {tolerance}");
}
