//! What a game is made of: sleepers, bullets, handlers, sensors, platforms, layers and mistakes.

use super::*;

pub const SCENE: Scene = Scene {
    name: "level",
    settings: "layers = { names = ['Default', 'Ghost'], ignore = [['Ghost', 'Ghost']] }",
    ticks: 120,
    systems: |physics| {
        let physics = physics.with_contact_filter(|contact| contact.set_restitution(0.7));
        schedule(physics, (direct, arm_shells, sabotage))
    },
    populate,
    verify,
};

fn populate(game: &mut Game) {
    let (dynamic, kinematic, named) = (RigidBody::dynamic, RigidBody::kinematic, Name::new);
    let reporting = || cube(1.0).with_report_contacts(true);
    game.spawn(floor());
    for y in [0.5, 1.5, 2.5] {
        game.dynamic(at(-30.0, y), reporting());
    }
    game.spawn((at(-20.0, 2.9), slab(2.0, 0.2, 2.0), named("shelf")));
    game.spawn((at(-20.0, 3.5), dynamic(), reporting(), named("vase")));

    game.spawn((at(-10.0, 0.1), slab(10.0, 0.2, 2.0).with_surface_velocity(xy(3.0, 0.0))));
    game.spawn((at(-14.0, 0.7), dynamic(), reporting(), named("parcel")));
    for nth in 0..140 {
        let coin = ball(0.1).with_sensor(true).with_sense_statics(nth % 20 > 0);
        game.spawn((at(-13.0 + 0.04 * nth as f32, 0.7), coin.with_sense_interval(1 + nth / 137)));
    }

    game.spawn((at(0.0, 2.9), slab(6.0, 0.2, 2.0).with_one_way(true)));
    game.spawn((at(-1.5, 0.5), moving(0.0, 8.5), dynamic(), ball(0.5), named("jumper")));
    game.spawn((at(1.5, 3.5), dynamic(), reporting(), named("dropper")));

    game.spawn((at(8.0, 0.1), kinematic(), slab(2.0, 0.2, 2.0), named("lift")));
    game.dynamic(at(8.0, 0.7), reporting());
    let tip = ball(0.4).with_offset(at(1.5, 0.0)).with_sensor(true);
    let paddle = Collider::compound([slab(2.6, 0.2, 1.0), tip]).unwrap();
    game.spawn((
        at(13.0, 1.5),
        Velocity { angular: about_z(3.0), ..Velocity::ZERO },
        kinematic(),
        paddle,
    ));
    game.dynamic(at(13.0, 0.5), ball(0.5));

    let ghost = game.schedule.resource::<Settings>().layers.layer("Ghost").unwrap();
    let first = game.dynamic(at(20.0, 0.5), cube(1.0).with_layer(ghost));
    game.dynamic(at(20.3, 2.0), ball(0.5).with_layer(ghost).with_filter_contacts(true));
    game.dynamic(at(19.2, 3.0), ball(0.5).with_ignored([first]));
    game.spawn((at(30.0, 0.5), dynamic(), ball(0.5), named("victim")));
}

fn verify(game: &mut Game, witness: &Witness) {
    assert!(
        witness.most_asleep >= 5 && witness.handled >= 3 && witness.triggers > 100,
        "{witness:?}"
    );
    let y = |name| position_of(game, name).y;
    assert!(y("jumper") > 3.0 && y("dropper") < 1.0 && y("vase") < 3.0);
    assert!(position_of(game, "parcel").x > -11.0);
    let victim = find(&game.world, "victim").unwrap();
    assert!(game.bodies(|bodies| bodies.get(victim).is_none()));
}

/// Several of these come just before a checkpoint, so that a snapshot catches them half done.
#[system(group = FixedStep)]
fn direct(world: &mut World, time: Res<Time>) {
    edit(world, "lift", |lift: &mut Transform| lift.position.y = 0.1 + 2.0 * sway(&time, 100));
    match time.tick() {
        tick @ (58 | 59) => {
            edit(world, "dropper", |it: &mut RigidBody| it.set_ignore_one_way(tick == 58))
        }
        69 => edit(world, "parcel", |it: &mut Transform| it.position.y += 0.5),
        79 => world.despawn(find(world, "shelf").unwrap()).unwrap(),
        tick @ 60.. if tick % 12 == 0 => {
            let body = RigidBody::dynamic().with_bullet(true).with_mass(0.01);
            world.spawn((at(-55.0, 1.6), moving(200.0, 0.0), body, ball(0.05), Name::new("shell")));
            world.spawn((at(-40.0, 2.6), moving(0.0, -400.0), RigidBody::dynamic(), cube(0.2)));
        }
        _ => {}
    }
}

/// A stored snapshot holds no functions, so each tick starts by handing out those that are missing.
#[system(group = FixedStep, after = direct, before = PhysicsStepGroup)]
fn arm_shells(world: &mut World) {
    fn burst(hit: Collision, mut witness: ResMut<Witness>, mut commands: Commands) {
        witness.handled += 1;
        witness.note((hit.point(), hit.impulse()));
        commands.despawn(hit.entity());
    }
    let unarmed = world.query_mut::<Without<(Entity, &Name), &ContactHandler>>().into_iter();
    let shells: Vec<_> = unarmed.filter(|it| it.1.as_str() == "shell").map(|it| it.0).collect();
    for shell in shells {
        world.insert_one(shell, ContactHandler::new().on_collision_enter(burst)).unwrap();
    }
}

#[system(group = FixedStep, after = ask_queries)]
fn sabotage(names: Query<(Entity, &Name)>, time: Res<Time>, mut bodies: BodiesMut) {
    for (entity, _) in names.iter().filter(|it| time.tick() == 50 && it.1.as_str() == "victim") {
        bodies.get_mut(entity).unwrap().apply_impulse(xy(f32::NAN, 0.0));
    }
}
