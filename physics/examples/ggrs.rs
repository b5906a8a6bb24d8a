//! Rollback with `ggrs`: its three requests are a save, a restore and a tick.
//!
//! This is its sync test, which goes back in every frame and fails if a checksum changes. A
//! `P2PSession` makes the same requests.

use ggrs::{GgrsRequest, SessionBuilder};
use scree_physics::d2::prelude::*;

struct Netcode;

impl ggrs::Config for Netcode {
    /// From -1 (left) to 1.
    type Input = i8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Snapshot;
    type Address = std::net::SocketAddr;
}

/// Each player's input for this tick.
struct Inputs([i8; 2]);

#[derive(Clone)]
struct Player(usize);

#[system(group = FixedStep)]
fn push(inputs: Res<Inputs>, mut players: Query<(&Player, &mut Velocity)>) {
    for (player, velocity) in &mut players {
        velocity.linear.x += 0.3 * f32::from(inputs.0[player.0]);
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new();
    world.spawn((Transform::at(0.0, 4.5), Surface::inside_cuboid(Vec2::splat(10.0))));
    for (player, x) in [(0, -2.0), (1, 2.0)] {
        let ball = Collider::circle(0.5).with_restitution(0.8);
        world.spawn((Transform::at(x, 0.0), RigidBody::dynamic(), ball, Player(player)));
    }
    let mut schedule = Schedule::builder()
        .add((Physics::new(Settings::default()), push))
        .insert_resource(Inputs([0; 2]))
        .build()?;
    // Register all of the game's own state that a tick can change, spawn or despawn.
    let mut rollback = Rollback::new().with_unstored_component::<Player>();

    let builder = SessionBuilder::<Netcode>::new().with_num_players(2)?.with_check_distance(4);
    let mut session = builder.start_synctest_session()?;
    let mut rollbacks = 0;
    for frame in 0..100 {
        let charge = if frame % 60 < 45 { 1 } else { -1 };
        session.add_local_input(0, charge)?;
        session.add_local_input(1, -charge)?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let mut snapshot = Snapshot::default();
                    rollback.save(&mut schedule, &mut world, &mut snapshot)?;
                    let hash = schedule.run(&mut world, |bodies: Bodies| bodies.state_hash())?;
                    cell.save(frame, Some(snapshot), Some(hash.into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let snapshot = cell.data().ok_or("ggrs loads only what it has saved")?;
                    rollback.restore(&mut schedule, &mut world, &snapshot)?;
                    rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    schedule.resource_mut::<Inputs>().0 = [inputs[0].0, inputs[1].0];
                    schedule.run_ticks(&mut world, 1)?;
                }
            }
        }
    }
    println!("{rollbacks} rollbacks, and no checksum changed");
    assert!(rollbacks > 0);
    Ok(())
}
