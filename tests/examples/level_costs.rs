//! What large levels cost, on one thread: `cargo run --release -p scree-tests --example level_costs`.

use std::hint::black_box;
use std::time::Instant;

use scree_tests::{d2, d3};

const ONE_THREAD: &str = "world.threads = 1 \n world.sleep = false";

fn main() {
    height_field();
    scaled_copies();
    compound_rays();
    motionless_kinematics();
    tile_rollback();
}

/// The least of several timings, in milliseconds.
fn least_ms(rounds: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        1e3 * start.elapsed().as_secs_f64()
    };
    (0..rounds).map(time).fold(f64::MAX, f64::min)
}

/// The megabytes that `work` leaves allocated.
fn kept_mb(work: impl FnOnce()) -> f64 {
    allocation_counter::measure(work).bytes_current as f64 / 1e6
}

fn height_field() {
    use d3::*;
    let heights: Vec<_> = (0..1025 * 1025).map(|at| (0.01 * at as f32).sin()).collect();
    let build = || Collider::height_field(&heights, 1025, 1025, Vec2::splat(1024.0)).unwrap();
    let mut game = Game::new(ONE_THREAD);
    game.ticks(1);
    let memory = kept_mb(|| {
        game.spawn((build(),));
        game.ticks(1);
    });
    let mut snapshot = Snapshot::default();
    Rollback::new().save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap();
    let stored = postcard::to_stdvec(&snapshot).unwrap().len() as f64 / (4 * heights.len()) as f64;
    let time = least_ms(5, || drop(black_box(build())));
    println!(
        "1025² height field: {memory:.1} MB, {time:.0} ms, a snapshot of {stored:.4} times its heights"
    );
}

fn scaled_copies() {
    use d3::*;
    let field = landscape(&(0..1700).map(|at| (at as f32).sin()).collect::<Vec<_>>(), 50.0);
    let Some(PartShape::Mesh(faces)) = field.parts().next().map(|part| part.shape()) else {
        return;
    };
    let triangles: Vec<_> = faces.iter().map(|face| [face[0], face[1], face[2]]).collect();
    let (mesh, mut game) =
        (Collider::mesh(faces.vertices(), &triangles).unwrap(), Game::new(ONE_THREAD));
    game.ticks(1);
    let memory = kept_mb(|| {
        for nth in (0..200).map(|nth| nth as f32) {
            game.spawn((at(0.0, 9.0 * nth), mesh.scaled(xyz(1.0 + 0.01 * nth, 2.0, 1.0)).unwrap()));
        }
        game.ticks(1);
    });
    println!("200 scaled copies of {} triangles: {memory:.2} MB", triangles.len());
}

fn compound_rays() {
    use d3::*;
    let [few, many] = [10_usize, 5000].map(|count| {
        let side = count.isqrt();
        let place = |nth: usize| xyz((nth % side) as f32, 0.0, (nth / side) as f32);
        let parts =
            (0..count).map(|nth| cube(1.0).with_offset(Transform::from_position(place(nth))));
        let mut game = Game::new(ONE_THREAD);
        game.spawn((Collider::compound(parts).unwrap(),));
        game.ticks(1);
        let cast = |queries: Queries| {
            least_ms(20, || {
                for above in (0..2000).map(|nth| place(nth * 7919 % count) + xy(-0.5, 5.0)) {
                    black_box(queries.raycast(above, xy(0.1, -1.0), 20.0, QueryFilter::SOLID))
                        .unwrap();
                }
            })
        };
        game.schedule.run(&mut game.world, cast).unwrap() * 500.0
    });
    println!(
        "a ray at a compound: {few:.0} ns at 10 parts, {many:.0} ns at 5,000: {:.1} times",
        many / few
    );
}

fn motionless_kinematics() {
    use d3::*;
    let [statics, kinematics] = [BodyKind::Static, BodyKind::Kinematic].map(|kind| {
        let (mut game, block) = (Game::new("world.threads = 1"), cube(1.0));
        for nth in 0..100_000 {
            let place = Transform::at(2.0 * (nth % 316) as f32, 0.0, 2.0 * (nth / 316) as f32);
            game.spawn((place, RigidBody::new(kind), block.clone()));
        }
        game.dynamic(at(-9.0, 0.0), ball(0.5));
        let mut frame = || game.schedule.update(&mut game.world, TICK).unwrap();
        (0..60).for_each(|_| frame());
        least_ms(30, frame)
    });
    println!(
        "a frame of 100,000: {statics:.2} ms static, {kinematics:.2} ms kinematic: {:.1} times",
        kinematics / statics
    );
}

fn tile_rollback() {
    use d2::*;
    let [without, with] = [false, true].map(|has_tiles| {
        let mut game = Game::new(&format!("{ONE_THREAD} \n world.gravity = [0, 0]"));
        for nth in 0..20_000 {
            game.dynamic(at((nth % 200) as f32, 1.0 + (nth / 200) as f32), ball(0.4));
        }
        let tiles = Collider::tiles(&[1; 512 * 512], [512; 2], Vec2::ONE).unwrap();
        let level = has_tiles.then(|| game.spawn((at(0.0, -512.0), tiles)));
        let (mut rollback, mut snapshot) = (Rollback::new(), Snapshot::default());
        let round = |nth: usize| {
            let edit = |game: &mut Game, y| {
                level.inspect(|&level| game.edit::<Collider>(level).set_cell([nth, y], 0).unwrap());
                game.schedule.run_ticks(&mut game.world, 1).unwrap();
            };
            edit(&mut game, 0);
            let save = least_ms(1, || {
                rollback.save(&mut game.schedule, &mut game.world, &mut snapshot).unwrap()
            });
            edit(&mut game, 99);
            save + least_ms(1, || {
                _ = rollback.restore(&mut game.schedule, &mut game.world, &snapshot).unwrap()
            })
        };
        (0..100).map(round).fold(f64::MAX, f64::min)
    });
    println!(
        "saving and restoring 20,000 bodies: {without:.2} ms, and {with:.2} ms with 512² tiles: {:+.1}%",
        100.0 * (with / without - 1.0)
    );
}
