use super::*;

mod bad_input;
mod body_jobs;
mod contact_jobs;
mod drawing;
mod float_modes;
mod forces;
mod hooks;
mod import;
mod late_frames;
mod limits;
mod memory;
mod one_value;
mod random;
mod rows;
mod same_bits;
mod tick_sync;
mod time;

const WEIGHTLESS: &str = "world.gravity = [0, 0]";

/// A game with some systems of its own, and a resource for them to write to.
fn recording<T: Default + Send + Sync + 'static>(toml: &str, systems: impl SystemBundle) -> Game {
    let builder = Schedule::builder().add(Physics::new(settings(toml)));
    Game::of(builder.add(systems).insert_resource(T::default()))
}

/// The `nth` place of a wall that is 50 wide and rises from y = 0, `spacing` apart.
fn in_wall(nth: usize, spacing: f32) -> Transform {
    at(((nth % 50) as f32 - 25.0) * spacing, ((nth / 50) as f32 + 0.5) * spacing)
}

/// A floor under `count` balls and boxes, which are about to tumble.
fn heap_of(game: &mut Game, count: usize) -> Vec<Entity> {
    game.spawn(floor());
    let mut random = scree_physics::Random::new(7);
    (0..count)
        .map(|nth| {
            let mut place = in_wall(nth, 1.0);
            place.position += xyz(random.between(-0.01, 0.01), 0.0, random.between(-0.1, 0.1));
            game.dynamic(place, if nth % 10 == 0 { cube(0.9) } else { ball(0.5) })
        })
        .collect()
}

fn set_scale(game: &mut Game, scale: TimeScale) {
    game.schedule.resource_mut::<PhysicsTime>().set_scale(scale);
}

fn tick(game: &Game) -> u64 {
    game.schedule.resource::<Time>().tick()
}

/// Runs frames at `rate` until exactly `ticks` ticks have been run in all.
fn run_to(game: &mut Game, ticks: u64, rate: f64) {
    game.schedule.resource_mut::<Time>().set_tick_limit(Some(ticks));
    while tick(game) < ticks {
        game.frame(1.0 / rate);
    }
    game.schedule.resource_mut::<Time>().set_tick_limit(None);
}

fn drawn(game: &Game, entity: Entity) -> Transform {
    *game.get::<RenderTransform>(entity)
}

fn has_body(game: &mut Game, entity: Entity) -> bool {
    game.bodies(|bodies| bodies.get(entity).is_some())
}

fn teleport(game: &mut Game, entity: Entity, to: Transform) {
    let run = |mut teleports: Teleports| teleports.teleport(entity, to);
    assert!(game.schedule.run(&mut game.world, run).unwrap());
}

/// Why a schedule with these systems is refused.
fn refusal(systems: impl SystemBundle) -> String {
    let builder = Schedule::builder().add(Physics::new(settings(""))).add(systems);
    builder.build().map(drop).unwrap_err().to_string()
}
