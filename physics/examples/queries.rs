//! A ray, a moving ball and an overlap ask what is where.

use scree_physics::d3::prelude::*;

/// Any system can take `Queries`.
fn look(queries: Queries) {
    let ray = queries.raycast(Vec3::ZERO, Vec3::X, 100.0, QueryFilter::SOLID);
    let ray = ray.expect("a crate is in the way");
    println!("a ray hits {:?} at {}", ray.entity, ray.point);

    let cast = queries.cast_ball(Vec3::ZERO, 1.0, Vec3::X, 100.0, QueryFilter::SOLID);
    let cast = cast.expect("the same crate is in the way");
    println!("a ball of radius 1 stops after {:.2} m", cast.distance);
    assert!((ray.distance - cast.distance - 1.0).abs() < 0.01);

    // The nearest come first. The total may be more than the buffer holds.
    let mut hits = [QueryHit::BLANK; 8];
    let total = queries.overlap_ball(Vec3::ZERO, 7.0, QueryFilter::SOLID, &mut hits);
    for hit in hits.iter().take(total) {
        println!("{:?} is {:.2} m away", hit.entity, hit.distance);
    }
    assert_eq!(total, 2);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    for x in [3.0, 6.0, 9.0] {
        world.spawn((Transform::at(x, 0.0, 0.0), Collider::cuboid(Vec3::ONE)));
    }
    let mut schedule = Schedule::builder().add(Physics::new(Settings::default())).build()?;
    // Queries see what physics has imported. This imports, and runs no tick.
    schedule.run_ticks(&mut world, 0)?;
    Ok(schedule.run(&mut world, look)?)
}
