//! Bodies of random size, shape, speed, spin and mass, flown at each other. The reference follows
//! their free paths in fine steps, and asks a query whether they overlap.

use scree_physics::QueryFilter;

use super::*;

const CASES: u64 = 150;

/// Something that turns about z, along which its inertia has a principal axis.
#[derive(Clone, Debug)]
struct Flyer {
    /// Full extents; with none along y, a ball.
    size: Vector,
    position: Vector,
    angle: f32,
    velocity: Vector,
    spin: f32,
    body: RigidBody,
}

impl Flyer {
    fn random(random: &mut Random, scale: f32) -> Self {
        let mut extent = || scale * log_between(random, 0.1, 1.0);
        let mut size = xyz(extent(), extent(), scale);
        size.y *= f32::from(random.next_f32() > 0.3);
        let mut flyer = Self {
            size,
            position: Vector::ZERO,
            angle: random.between(0.0, 6.3),
            velocity: Vector::ZERO,
            spin: 0.0,
            body: RigidBody::dynamic(),
        };
        if random.next_f32() < 0.5 {
            flyer.spin = log_between(random, 1.0, 200.0).min(100.0 / scale)
                * random.between(-1.0, 1.0).signum();
        }
        flyer
    }

    fn collider(&self, grown: f32) -> Collider {
        match self.size.y {
            0.0 => ball(0.5 * self.size.x + grown),
            _ => Collider::cuboid(self.size + Vector::splat(2.0 * grown)),
        }
    }

    fn thickness(&self) -> f32 {
        if self.size.y == 0.0 { self.size.x } else { self.size.min_element() }
    }

    fn at(&self, seconds: f32) -> Transform {
        Transform::from_position(self.position + self.velocity * seconds)
            .with_rotation(turn(self.angle + self.spin * seconds))
    }

    fn motion(&self) -> Velocity {
        Velocity { linear: self.velocity, angular: about_z(self.spin) }
    }

    fn energy(&self, velocity: Velocity) -> f32 {
        let gyration = match self.size.y {
            0.0 => 0.25 * self.size.x * self.size.x * if AXES == 2 { 0.5 } else { 0.4 },
            _ => (self.size.x * self.size.x + self.size.y * self.size.y) / 12.0,
        };
        let spin = z_of(velocity.angular);
        0.5 * self.body.mass().unwrap()
            * (velocity.linear.length_squared() + gyration * spin * spin)
    }
}

/// Two that start apart, and come near each other within three ticks.
fn encounter(seed: u64) -> [Flyer; 2] {
    let random = &mut Random::new(seed);
    let scale = log_between(random, 0.02, 20.0);
    let [mut a, mut b] =
        [1.0, log_between(random, 0.3, 3.0)].map(|factor| Flyer::random(random, scale * factor));
    let reach = 0.5 * (a.size.length() + b.size.length());
    let speed = log_between(random, 20.0 * reach, 500.0_f32.max(21.0 * reach)).min(500.0);
    a.position = xy(
        -1.05 * reach - speed * random.next_f32() / 60.0,
        if AXES == 2 { 1.2 } else { 0.7 } * reach * random.between(-1.0, 1.0),
    );
    (a.velocity, a.body) = (xy(speed, 0.0), weighing(1.0));
    b.body = match seed % 4 {
        0 => RigidBody::new(BodyKind::Static),
        1 => RigidBody::kinematic(),
        _ => weighing(log_between(random, 0.001, 1000.0)),
    };
    b.spin *= f32::from(!seed.is_multiple_of(4));
    [a, b]
}

const TICKS: u32 = 8;

/// Whether the two would overlap in free flight, with the first `grown` on every side.
fn would_overlap([a, b]: &[Flyer; 2], grown: f32) -> bool {
    let mut game = Game::new(WEIGHTLESS);
    game.spawn((at(0.0, 0.0), b.collider(0.0)));
    game.ticks(1);
    let (shape, reach) =
        (a.collider(grown), 0.5 * (a.size.length() + b.size.length()) + 2.0 * grown.abs());
    let pace = a.velocity.x + reach * (a.spin.abs() + b.spin.abs());
    let step = 0.5 * grown.abs() / pace;
    let from = ((-reach - a.position.x) / a.velocity.x).max(0.0);
    let until = ((reach - a.position.x) / a.velocity.x).min(TICKS as f32 * TICK as f32);
    let overlaps = |queries: Queries| {
        (0..((until - from) / step) as u32).any(|nth| {
            let seconds = from + nth as f32 * step;
            let (own, back) = (a.at(seconds), b.at(seconds).rotation.inverse());
            let place =
                Transform::from_position(back * own.position).with_rotation(back * own.rotation);
            queries.overlap_collider(place, &shape, QueryFilter::default(), &mut []) > 0
        })
    };
    game.schedule.run(&mut game.world, overlaps).unwrap()
}

fn fly(flyers: &[Flyer; 2], restitution: f32, friction: f32) -> [Velocity; 2] {
    let mut game = Game::new(WEIGHTLESS);
    let bodies = flyers.each_ref().map(|it| {
        game.spawn((
            it.at(0.0),
            it.motion(),
            it.body.clone(),
            it.collider(0.0).with_restitution(restitution).with_friction(friction),
        ))
    });
    game.ticks(TICKS);
    bodies.map(|body| game.get::<Velocity>(body))
}

#[test]
fn what_would_overlap_collides_and_what_would_miss_flies_on() {
    let mut counts = [0; 2];
    for seed in 0..CASES {
        let flyers = encounter(seed);
        let grace = 0.2 * flyers[0].thickness().min(flyers[1].thickness());
        let ends = fly(&flyers, 0.0, 0.5);
        let change = |nth: usize| ends[nth].linear.distance(flyers[nth].velocity);
        let collided = change(0) + change(1) > 0.0;
        if collided {
            assert!(would_overlap(&flyers, grace), "{seed} hits nothing: {flyers:?}");
        } else {
            assert!(!would_overlap(&flyers, -grace), "{seed} passes through: {flyers:?}");
        }
        counts[usize::from(collided)] += 1;
    }
    assert!(counts.iter().all(|&count| count > CASES / 10), "{counts:?}");
}

#[test]
fn no_collision_gains_energy_or_loses_momentum() {
    for seed in (0..4 * CASES).filter(|seed| seed % 4 != 1) {
        let flyers = encounter(seed);
        // Newton's law of restitution can itself add a little to a perfect bounce whose slip
        // reverses under friction (Kane, 1984).
        let materials = [
            (0.0, 0.5, 1.005),
            (0.5, 0.5, 1.005),
            (1.0, 0.5, 1.01),
            (1.0, 0.0, 1.005),
            (0.9, 1.0, 1.005),
        ];
        let (restitution, friction, most) = materials[seed as usize % 5];
        let ends = fly(&flyers, restitution, friction);
        let dynamic = || flyers.iter().zip(ends).filter(|(it, _)| it.body.mass().is_some());
        let before: f32 = dynamic().map(|(it, _)| it.energy(it.motion())).sum();
        let after: f32 = dynamic().map(|(it, end)| it.energy(end)).sum();
        assert!(after < most * before, "{seed}: from {before} to {after}: {flyers:?}");
        if let Some(mass) = flyers[1].body.mass() {
            let gained = ends[0].linear - flyers[0].velocity + ends[1].linear * mass;
            assert!(gained.length() < 1e-3 * flyers[0].velocity.x, "{seed}: {gained}");
        }
    }
}
