//! A body has one velocity and one pose, through components and through bodies.

use scree_physics::Random;

use super::*;

#[system(group = FixedStep)]
fn walk(mut velocities: Query<&mut Velocity>) {
    velocities.iter_mut().for_each(|velocity| velocity.linear.x = 2.0);
}

#[system(group = FixedStep)]
fn kick(mut bodies: BodiesMut, time: Res<Time>) {
    if time.tick() == 3 {
        bodies.par_for_each(|mut body| body.apply_impulse(xy(1.0, 5.0) * body.mass()));
    }
}

#[test]
fn an_impulse_survives_steering_and_order_decides_on_the_same_axis() {
    for (walks_first, speed) in [(true, 3.0), (false, 2.0)] {
        let walk = if walks_first { walk().before(kick) } else { walk().after(kick) };
        let mut game = Game::with(WEIGHTLESS, (walk, kick));
        let report = game.schedule.graph().report();
        assert!(report.is_empty(), "{report}");
        let body = game.dynamic(at(0.0, 0.0), ball(0.5));
        while game.velocity(body).y == 0.0 && tick(&game) < 9 {
            game.ticks(1);
        }
        assert_near(game.velocity(body).distance(xy(speed, 5.0)), 0.0, 1e-5);
    }
}

#[test]
fn writing_a_component_and_its_body_in_no_order_is_a_conflict() {
    let moves = SystemDef::new("moves", |_: Query<&mut Transform>| {});
    let teleports = SystemDef::new("teleports", |_: Teleports| {});
    let builder = || Schedule::builder().add(Physics::new(settings(""))).strict(true);
    let refusal = |builder: ScheduleBuilder| builder.build().map(drop).unwrap_err().to_string();
    assert!(refusal(builder().add((walk, kick))).contains("conflict over component Velocity"));
    let text = refusal(builder().add((moves, teleports)));
    assert!(text.contains("conflict over component Transform"), "{text}");
    assert!(builder().add((walk().ambiguous_with(kick), kick)).build().is_ok());
}

#[test]
fn one_system_that_writes_both_loses_neither_coordinate() {
    let both = |mut velocities: Query<&mut Velocity>, mut bodies: BodiesMut| {
        bodies.par_for_each(|mut body| body.apply_impulse(xy(0.0, body.mass())));
        velocities.iter_mut().for_each(|velocity| velocity.linear.x += 1.0);
    };
    let mut game = Game::with(WEIGHTLESS, SystemDef::new("both", both).group(FixedStep));
    let body = game.dynamic(at(0.0, 0.0), ball(0.5));
    game.ticks(10);
    assert_near(game.velocity(body).distance(xy(10.0, 10.0)), 0.0, 1e-4);
}

/// The one position and velocity that a lone body in free flight should have.
struct Model {
    entity: Entity,
    position: Vector,
    velocity: Vector,
    random: Random,
    checks: u32,
}

impl Model {
    fn check(&mut self, position: Vector, velocity: Vector) {
        assert_near(position.distance(self.position), 0.0, 1e-3);
        assert_near(velocity.distance(self.velocity), 0.0, 1e-3);
        self.checks += 1;
    }

    /// One of a few values, so that a write often puts back what was there before an impulse.
    fn value(&mut self) -> f32 {
        self.random.between(-1.0, 2.0).floor()
    }

    fn pick(&mut self, count: usize) -> usize {
        (self.random.next_f32() * count as f32) as usize
    }

    fn write_components(&mut self, transform: &mut Transform, velocity: &mut Velocity) {
        self.check(transform.position, velocity.linear);
        let (axis, value) = (self.pick(AXES), self.value());
        match self.pick(4) {
            0 => (velocity.linear[axis], self.velocity[axis]) = (value, value),
            1 => (transform.position[axis], self.position[axis]) = (value, value),
            2 => {
                velocity.linear *= 0.5;
                self.velocity *= 0.5;
            }
            _ => {}
        }
    }

    fn push(&mut self, bodies: &mut BodiesMut) {
        let mut body = bodies.get_mut(self.entity).unwrap();
        self.check(body.position(), body.velocity());
        let change = xyz(self.value(), self.value(), self.value());
        if self.pick(3) == 0 {
            body.set_velocity(change);
            self.velocity = change;
        } else {
            body.apply_impulse(change * body.mass());
            self.velocity += change;
        }
    }

    fn teleport(&mut self, teleports: &mut Teleports) {
        self.position = xyz(self.value(), self.value(), self.value());
        teleports.teleport(self.entity, Transform::from_position(self.position));
    }
}

#[system(group = PhysicsUserGroup)]
fn fly(mut model: ResMut<Model>, time: Res<PhysicsTime>) {
    let travel = model.velocity * time.delta();
    model.position += travel;
}

fn random_system(name: String, random: &mut Random) -> SystemDef {
    type Components<'a> = Query<'a, (&'static mut Transform, &'static mut Velocity)>;
    match (random.next_f32() * 6.0) as u32 {
        0 | 1 => SystemDef::new(name, |mut all: Components, mut model: ResMut<Model>| {
            all.iter_mut().for_each(|(pose, velocity)| model.write_components(pose, velocity));
        }),
        2 | 3 => SystemDef::new(name, |mut bodies: BodiesMut, mut model: ResMut<Model>| {
            model.push(&mut bodies);
        }),
        4 => SystemDef::new(name, |mut teleports: Teleports, mut model: ResMut<Model>| {
            model.teleport(&mut teleports);
        }),
        _ => SystemDef::new(name, |bodies: Bodies, mut model: ResMut<Model>| {
            let body = bodies.get(model.entity).unwrap();
            model.check(body.position(), body.velocity());
        }),
    }
}

/// Up to three systems in each of some places of the frame. One in four runs every other tick.
fn random_systems(random: &mut Random) -> Vec<SystemDef> {
    let places: [fn(SystemDef) -> SystemDef; 8] = [
        |system| system.group(Initialization),
        |system| system.group(LateSimulation),
        |system| system.group(PhysicsImportGroup).after(InternalImportGroup),
        |system| system.group(FixedStep),
        |system| system.group(FixedStep).after(PhysicsStepGroup),
        |system| system.group(PhysicsExportGroup).before(InternalExportGroup),
        |system| system.group(Simulation),
        |system| system.group(Presentation),
    ];
    let mut systems = Vec::new();
    for (nth, place) in places.into_iter().enumerate() {
        for rank in 0..random.between(-1.0, 4.0) as u32 {
            let mut system = place(random_system(format!("{nth}.{rank}"), random));
            if rank > 0 {
                system = system.after(format!("{nth}.{}", rank - 1));
            }
            if random.next_f32() < 0.25 {
                system = system.run_if(|time: Res<Time>| time.tick().is_multiple_of(2));
            }
            systems.push(system.requires::<Model>());
        }
    }
    systems
}

#[test]
fn writes_impulses_and_teleports_in_any_order_act_on_one_value() {
    let mut checks = 0;
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let systems = (fly().requires::<Model>(), random_systems(&mut random));
        let builder = Schedule::builder().add(Physics::new(settings(WEIGHTLESS))).add(systems);
        let mut game = Game::of(builder.always_parallel(true).threads(1 + seed as usize % 2));
        let entity = game.dynamic(at(0.0, 0.0), ball(0.5));
        game.ticks(1);
        let (position, velocity) = (Vector::ZERO, Vector::ZERO);
        let model = Model { entity, position, velocity, random: Random::new(!seed), checks: 0 };
        game.schedule.resources_mut().insert(model);

        for _ in 0..12 {
            game.frame(f64::from(random.between(0.0, 2.5)) * TICK);
            let (transform, velocity) =
                game.world.query_one_mut::<(&mut Transform, &mut Velocity)>(entity).unwrap();
            game.schedule.resource_mut::<Model>().write_components(transform, velocity);
            if random.next_f32() < 0.5 {
                let push =
                    |mut bodies: BodiesMut, mut model: ResMut<Model>| model.push(&mut bodies);
                game.schedule.run(&mut game.world, push).unwrap();
            }
        }
        checks += game.schedule.resource::<Model>().checks;
    }
    assert!(checks > 5_000, "{checks}");
}
