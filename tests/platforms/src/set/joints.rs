//! A net that is large enough to share out, and each kind of joint with each kind of drive.

use super::*;

/// The knots along each side of the net.
const KNOTS: usize = 17;

pub const SCENE: Scene = Scene {
    name: "joints",
    settings: "",
    ticks: 60,
    systems: |physics| schedule(physics, reverse_the_motor),
    populate,
    verify: |game, witness| {
        assert!(witness.broken_joints == 1 && witness.most_asleep > 0, "{witness:?}");
        assert!(position_of(game, "piston").y > 4.0);
    },
};

fn populate(game: &mut Game) {
    let ground = game.spawn(floor());
    add_net(game, ground);

    let mut hang = |name: &str, x: f32, speed: f32, joint: &dyn Fn(Entity) -> Joint| {
        let body =
            (at(x, 5.0), moving(speed, 0.0), RigidBody::dynamic(), cube(0.6), Name::new(name));
        let body = game.spawn(body);
        game.world.insert_one(body, joint(body)).unwrap();
    };
    hang("wheel", 10.0, 0.0, &|it| Joint::hinge(ground, it).with_motor(Motor::new(4.0, 2.0)));
    hang("flap", 13.0, 2.0, &|it| {
        Joint::hinge(ground, it).at(xy(12.0, 5.0)).with_limits(-0.6, 0.6)
    });
    hang("piston", 16.0, 0.0, &|it| {
        let slider = Joint::slider(ground, it, xy(0.3, 1.0)).with_limits(-0.5, 0.5);
        slider.with_spring(Spring::tuned(1.0, 0.2))
    });
    hang("bob", 19.0, 3.0, &|it| {
        Joint::rope(ground, it, 1.5).between(xy(19.0, 6.0), xy(19.0, 5.3))
    });
    hang("weight", 22.0, 1.0, &|it| {
        let spring = Joint::sprung(ground, it, Spring::linear(20.0, 0.1));
        spring.between(xy(22.0, 7.0), xy(22.0, 5.0))
    });
    hang("sign", 25.0, 0.0, &|it| Joint::fixed(ground, it));
    hang("twig", 28.0, 0.0, &|it| Joint::fixed(ground, it).with_break_force(20.0));
    game.dynamic(at(28.0, 7.0), ball(0.6).with_density(5.0));
}

fn add_net(game: &mut Game, ground: Entity) {
    let mut knots = Vec::new();
    for nth in 0..KNOTS * KNOTS {
        let (column, row) = (nth % KNOTS, nth / KNOTS);
        let place = xy(0.6 * column as f32 - 8.0, 11.0 - 0.6 * row as f32);
        let velocity = Velocity::from_linear(0.1 * row as f32 * xyz(1.0, 0.0, 0.5));
        let knot = game.launch(Transform::from_position(place), velocity, ball(0.2));
        let above = nth.checked_sub(KNOTS).map_or(ground, |above| knots[above]);
        game.spawn((SOCKET(above, knot).at(place + xy(0.0, 0.3)),));
        if column > 0 {
            game.spawn((Joint::rod(knots[nth - 1], knot),));
        }
        knots.push(knot);
    }
    game.launch(at(-11.0, 5.0), moving(15.0, 0.0), cube(1.0));
}

#[system(group = FixedStep)]
fn reverse_the_motor(world: &mut World, time: Res<Time>) {
    if time.tick() == 30 {
        edit(world, "wheel", |joint: &mut Joint| joint.set_motor(Motor::new(-4.0, 2.0)));
    }
}
