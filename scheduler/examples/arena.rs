//! The scheduler alone: turrets fire at a fixed rate, and a score is kept once a frame.
//!
//! Run with `cargo run -p scree-scheduler --example arena`.

use scree_scheduler::prelude::*;

struct Turret {
    reload: f32,
}

struct Shell {
    distance: f32,
}

struct Hit;

#[derive(Default)]
struct Score(usize);

/// Seconds between shots, metres a second, and metres to the target.
const RELOAD: f32 = 0.25;
const SHELL_SPEED: f32 = 40.0;
const RANGE: f32 = 10.0;

#[group(group = FixedStep)]
struct Combat;

#[system(group = Initialization, once)]
fn place_turrets(mut commands: Commands) {
    for turret in 0..4 {
        commands.spawn((Turret { reload: 0.05 * turret as f32 },));
    }
}

#[system(group = Combat)]
fn fire(mut turrets: Query<&mut Turret>, time: Res<Time>, mut commands: Commands) {
    for turret in &mut turrets {
        turret.reload -= time.delta();
        if turret.reload <= 0.0 {
            turret.reload += RELOAD;
            commands.spawn((Shell { distance: 0.0 },));
        }
    }
}

#[system(group = Combat)]
fn fly(mut shells: Query<&mut Shell>, time: Res<Time>) {
    shells.par_for_each(|shell| shell.distance += SHELL_SPEED * time.delta());
}

#[system(group = Combat, after = fly)]
fn land(shells: Query<(Entity, &Shell)>, mut hits: EventWriter<Hit>, mut commands: Commands) {
    for (entity, _) in shells.iter().filter(|(_, shell)| shell.distance >= RANGE) {
        hits.send(Hit);
        commands.despawn(entity);
    }
}

/// Runs once a frame, and sees each hit once however many ticks the frame held.
#[system]
fn keep_score(mut hits: Events<Hit>, mut score: ResMut<Score>) {
    score.0 += hits.read().count();
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut schedule = Schedule::builder()
        .add((keep_score, land, fly, fire, Combat, place_turrets))
        .insert_resource(Score::default())
        .strict(true)
        .build()?;
    println!("{}", schedule.graph());
    println!("{}\n", schedule.graph().why(land, keep_score));

    let mut world = World::new();
    for _ in 0..90 {
        schedule.update(&mut world, 1.0 / 30.0)?;
    }
    let (time, score) = (schedule.resource::<Time>(), schedule.resource::<Score>());
    println!("{} hits in {} frames and {} ticks", score.0, time.frame(), time.tick());
    Ok(())
}
