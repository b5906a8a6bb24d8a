//! Bodies, contacts and events for a snapshot to hold, each exhibit under its `Name`.

use super::*;

/// The ticks that have run when it is handed over.
pub const TICKS: u32 = 60;

const SETTINGS: &str = "
    world = { seed = 42, threads = 1 }
    solver.iterations = 5
    layers.names = ['Default', 'Ghost']
    lod = [{ range = 100 }, { pairs_per_body = 4 }]
";

/// A game with something in most parts of a snapshot. The floor's top is at y = 0.
pub fn museum() -> Game {
    let mut game = Game::new(SETTINGS);
    let coin = "name = 'coin', kind = 'static', sensor = true, shape.sphere.radius = 0.1";
    let scene = format!("dimension = {AXES} \n body = [{{ {coin}, extra.worth = 10 }}]");
    game.schedule.resource_mut::<SceneLoader>().load_toml(scene);
    game.schedule.resources_mut().insert(Score(7));
    game.frame(0.0);

    add_fixtures(&mut game);
    add_bodies(&mut game);
    game.ticks(TICKS);
    leave_business_unfinished(&mut game);
    game
}

/// The entity with this name.
pub fn exhibit(game: &Game, name: &str) -> Entity {
    let mut all = game.world.query::<(Entity, &Name)>();
    all.iter().find(|(_, its)| its.as_str() == name).unwrap_or_else(|| panic!("no {name}")).0
}

pub fn add(game: &mut Game, name: &str, components: impl hecs::DynamicBundle) -> Entity {
    let entity = game.spawn(components);
    game.world.insert_one(entity, Name::new(name)).unwrap();
    entity
}

fn add_fixtures(game: &mut Game) {
    add(game, "floor", (at(0.0, 0.0), Surface::plane(xy(0.0, 1.0))));
    add(game, "valley", (at(30.0, 1.0), landscape(&[2.0, 0.0, 0.0, 2.0], 9.0)));
    add(game, "zone", (at(5.0, 0.5), cube(2.0).with_sensor(true)));
    add(game, "platform", (at(10.0, 0.5), slab(2.0, 0.2, 2.0).with_one_way(true)));
    add(game, "lift", (at(15.0, 1.0), RigidBody::kinematic(), cube(1.0)));
    add(game, "star", (at(0.0, 1000.0), GravitySource::new(1.0, 1.0)));
    add(game, "camera", (LodCamera::perspective(xy(0.0, 5.0), Vector::ZERO),));
}

fn add_bodies(game: &mut Game) {
    let (free, restless) = (RigidBody::dynamic, || RigidBody::dynamic().with_can_sleep(false));
    for (name, y) in [("lower sleeper", 0.5), ("upper sleeper", 1.5)] {
        add(game, name, (at(-10.0, y), free(), cube(1.0).with_report_contacts(true)));
    }
    for (name, y) in [("lower crate", 0.5), ("upper crate", 1.5)] {
        add(game, name, (at(-15.0, y), restless(), cube(1.0)));
    }
    for x in [-20.0, -20.995] {
        add(game, "marble", (at(x, 0.5), restless(), ball(0.5)));
    }
    add(game, "guest", (at(5.0, 0.5), free(), cube(1.0).with_report_contacts(true), Health(3)));
    add(game, "visitor", (at(10.0, 0.5), free(), ball(0.5)));
    let corners = [(-0.5, 0.0, -0.5), (0.5, 0.0, -0.5), (0.0, 0.0, 0.5), (0.0, 0.8, 0.0)];
    add(game, "rock", (at(30.0, 1.1), free(), convex(&corners.map(|(x, y, z)| xyz(x, y, z)))));
    let ends = [-0.5, 0.5].map(|x| ball(0.3).with_offset(at(x, 0.0)));
    add(game, "dumbbell", (at(20.0, 0.3), restless(), Collider::compound(ends).unwrap()));
    let weightless = free().with_gravity_scale(0.0).with_mass(2.0);
    let ghost = game.schedule.resource::<Settings>().layers.layer("Ghost").unwrap();
    add(game, "glider", (at(0.0, 20.0), moving(1.0, 0.0), weightless, ball(0.5).with_layer(ghost)));
    add(game, "misshapen", (at(0.0, 30.0), free(), ball(-1.0)));
    add(game, "gone", (at(-5.0, 0.5), free(), cube(1.0)));

    let (walker, figure) =
        (Character::new().with_desired_velocity(xy(-1.0, 0.0)), Collider::capsule(0.3, 1.8));
    add(game, "walker", (at(-25.0, 0.92), RigidBody::kinematic(), figure, walker));
}

/// Does what takes effect only in the next tick.
fn leave_business_unfinished(game: &mut Game) {
    let [glider, lift, gone] = ["glider", "lift", "gone"].map(|name| exhibit(game, name));
    game.push(glider, |body| body.apply_force(xy(120.0, 0.0)));
    *game.edit::<Transform>(lift) = at(15.0, 1.5);
    add(game, "newcomer", (at(0.0, 10.0), RigidBody::dynamic(), ball(0.5)));
    game.world.despawn(gone).unwrap();
}
