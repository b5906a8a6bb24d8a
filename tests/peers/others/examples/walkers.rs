//! The walkers of `tests/examples/gameplay_costs.rs` under Rapier's character controller, on one
//! thread. The controller climbs steps, as Scree's does. Rapier's step is not timed.

use std::error::Error;
use std::time::Instant;

use rapier3d::control::{CharacterAutostep, KinematicCharacterController};
use rapier3d::parry::shape::HeightFieldFlags;
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, Vector};

const COUNT: usize = 2000;
const TICK: f32 = 1.0 / 60.0;

fn main() -> Result<(), Box<dyn Error>> {
    let mut world = PhysicsWorld::new();
    world.configure_thread_pool(1)?;
    let height =
        |at: usize| 0.5 * ((at / 201) as f32 * 0.4).sin() + 0.5 * ((at % 201) as f32 * 0.3).cos();
    let heights = Array2::new(201, 201, (0..201 * 201).map(height).collect());
    let (scale, flags) = (Vector::new(200.0, 1.0, 200.0), HeightFieldFlags::FIX_INTERNAL_EDGES);
    let terrain = ColliderBuilder::heightfield_with_flags(heights, scale, flags);
    world.insert(RigidBodyBuilder::fixed(), terrain);

    let side = COUNT.isqrt() + 1;
    let along = |at: usize| (at as f32 - 0.5 * side as f32) * 3.1;
    let spawn = |nth: usize| {
        let place = Vector::new(along(nth % side), 2.0, along(nth / side));
        let body = RigidBodyBuilder::kinematic_position_based().translation(place);
        (world.insert(body, ColliderBuilder::capsule_y(0.6, 0.3)), 0.0_f32)
    };
    let mut walkers: Vec<_> = (0..COUNT).map(spawn).collect();
    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep::default()),
        ..<_>::default()
    };

    let mut least = f64::MAX;
    for tick in 0..100 {
        world.step();
        let start = Instant::now();
        for ((body, collider), fall) in &mut walkers {
            *fall += 9.81 * TICK;
            let others = QueryFilter::default().exclude_rigid_body(*body);
            let (queries, pose) =
                (world.query_pipeline_with_filter(others), *world.bodies[*body].position());
            let (shape, wish) = (world.colliders[*collider].shape(), Vector::new(3.0, -*fall, 1.0));
            let moved = controller.move_shape(TICK, &queries, shape, &pose, wish * TICK, |_| {});
            if moved.grounded {
                *fall = 0.0;
            }
            world.bodies[*body]
                .set_next_kinematic_translation(pose.translation + moved.translation);
        }
        if tick >= 60 {
            least = least.min(1e3 * start.elapsed().as_secs_f64());
        }
    }
    println!("2,000 walking on 1 m terrain: {least:.2} ms");
    Ok(())
}
