//! Two peers play one game over a slow link, and end with one hash.
//!
//! Neither waits for the other's input. Each guesses it, and when the real one proves the guess
//! wrong, goes back to that tick and plays forward again. One of them also draws sparks, which are
//! no part of the simulation.
//!
//! Run with `cargo run -p scree-physics --example rollback`.

use std::error::Error;

use scree_physics::d2::prelude::*;
use scree_physics::{Random, StateHashes};
use serde::{Deserialize, Serialize};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const TICKS: usize = 400;
/// How many ticks late the other's input reaches each peer.
const DELAYS: [usize; 2] = [3, 7];
/// How many ticks back a peer can go: more than any delay.
const HISTORY: usize = 8;

// The game. It has ticks, and knows nothing of peers.

#[derive(Clone, Copy, Default, PartialEq)]
struct Input {
    thrust: Vec2,
    fire: bool,
}

/// What both players do in this tick.
#[derive(Default)]
struct Inputs([Input; 2]);

#[derive(Clone, Serialize, Deserialize)]
struct Ship {
    player: usize,
    /// Ticks until it can fire.
    reload: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Shell {
    player: usize,
}

/// The hits that a crate can still take.
#[derive(Clone, Serialize, Deserialize)]
struct Health(u32);

/// The crates that each player has destroyed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Scores([u32; 2]);

/// All of the game's own state that a tick can change.
fn rollback() -> Rollback {
    Rollback::new()
        .with_component::<Ship>("ship")
        .with_component::<Shell>("shell")
        .with_component::<Health>("health")
        .with_resource::<Scores>("scores")
}

fn spawn_level(world: &mut World) {
    world.spawn((Surface::inside_cuboid(Vec2::new(24.0, 12.0)),));
    for (player, x) in [-9.0, 9.0].into_iter().enumerate() {
        let body = RigidBody::dynamic().with_linear_damping(1.0);
        world.spawn((
            Transform::at(x, 0.0),
            body,
            Collider::circle(0.6),
            Ship { player, reload: 0 },
        ));
    }
    for nth in 0..30 {
        let place = Transform::at((nth % 3 - 1) as f32, (nth / 3) as f32 - 4.5);
        world.spawn((place, RigidBody::dynamic(), Collider::cuboid(Vec2::splat(0.9)), Health(2)));
    }
}

#[system(group = FixedStep)]
fn fly(
    inputs: Res<Inputs>,
    mut ships: Query<(&mut Ship, &Transform, &mut Velocity)>,
    mut commands: Commands,
) {
    for (ship, transform, velocity) in ships.iter_mut() {
        let (player, input) = (ship.player, inputs.0[ship.player]);
        velocity.linear += 0.2 * input.thrust;
        ship.reload = ship.reload.saturating_sub(1);
        if input.fire && ship.reload == 0 {
            ship.reload = 8;
            let ahead = [Vec2::X, Vec2::NEG_X][player];
            commands.spawn((
                Transform::from_position(transform.position + ahead),
                Velocity::from_linear(40.0 * ahead),
                RigidBody::dynamic(),
                Collider::circle(0.1),
                ContactHandler::new().on_collision_enter(strike),
                Shell { player },
            ));
        }
    }
}

fn strike(
    hit: Collision,
    (shells, mut crates): (Query<&Shell>, Query<&mut Health>),
    mut scores: ResMut<Scores>,
    mut commands: Commands,
) {
    commands.despawn(hit.entity());
    let target = hit.other().and_then(|other| crates.get_mut(other));
    let Some((shell, health)) = shells.get(hit.entity()).zip(target) else { return };
    health.0 -= 1;
    if health.0 == 0 {
        scores.0[shell.player] += 1;
        commands.despawn(hit.other_id());
    }
}

/// For the eye only, and so not registered. It goes out at this tick.
struct Spark(u64);

/// Spawns a spark for each new hit. A replayed one carries a tick that has been shown already.
fn show_sparks(
    mut hits: Events<CollisionEnter>,
    (time, mut shown): (Res<Time>, Local<u64>),
    sparks: Query<(Entity, &Spark)>,
    mut commands: Commands,
) {
    for hit in hits.read().filter(|hit| hit.tick() > *shown) {
        commands.spawn((Transform::from_position(hit.point()), Spark(time.tick() + 20)));
    }
    *shown = time.tick();
    for (entity, _) in sparks.iter().filter(|(_, spark)| spark.0 <= time.tick()) {
        commands.despawn(entity);
    }
}

// The peers.

struct Peer {
    player: usize,
    world: World,
    schedule: Schedule,
    rollback: Rollback,
    /// The state before each of the last ticks, at its number modulo [`HISTORY`].
    history: [Snapshot; HISTORY],
    /// Each player's inputs by tick, as far as they are known here.
    known: [Vec<Input>; 2],
    rollbacks: usize,
    /// How often a spark had taken the id of something that came back.
    moved: usize,
}

impl Peer {
    fn new(player: usize) -> Outcome<Self> {
        let mut settings = Settings::default();
        settings.world.gravity.y = 0.0;
        let schedule = Schedule::builder()
            .add((Physics::new(settings), fly))
            .insert_resource(Inputs::default())
            .insert_resource(Scores::default())
            .build()?;
        let mut world = World::new();
        spawn_level(&mut world);
        let (history, known) = Default::default();
        Ok(Self {
            player,
            world,
            schedule,
            rollback: rollback(),
            history,
            known,
            rollbacks: 0,
            moved: 0,
        })
    }

    /// A player's input at a tick. Until it is known, the guess is that nothing has changed.
    fn input(&self, player: usize, tick: usize) -> Input {
        self.known[player].get(tick).or(self.known[player].last()).copied().unwrap_or_default()
    }

    /// Takes the local player's next input, and plays that tick.
    fn act(&mut self, input: Input) -> Outcome {
        self.known[self.player].push(input);
        self.catch_up()
    }

    /// Takes the other player's next input. If it was guessed wrong, plays again from there.
    fn receive(&mut self, input: Input) -> Outcome {
        let other = 1 - self.player;
        let tick = self.known[other].len();
        let guess = self.input(other, tick);
        self.known[other].push(input);
        if input != guess && tick < self.tick() {
            let Self { rollback, schedule, world, history, .. } = self;
            self.moved += rollback.restore(schedule, world, &history[tick % HISTORY])?.len();
            self.rollbacks += 1;
        }
        self.catch_up()
    }

    fn catch_up(&mut self) -> Outcome {
        for tick in self.tick()..self.known[self.player].len() {
            let snapshot = &mut self.history[tick % HISTORY];
            self.rollback.save(&mut self.schedule, &mut self.world, snapshot)?;
            let inputs = [0, 1].map(|player| self.input(player, tick));
            self.schedule.resource_mut::<Inputs>().0 = inputs;
            self.schedule.run_ticks(&mut self.world, 1)?;
        }
        Ok(())
    }

    fn tick(&self) -> usize {
        self.schedule.resource::<Time>().tick() as usize
    }

    fn result(&mut self) -> Outcome<(StateHashes, Scores)> {
        let hashes = self.schedule.run(&mut self.world, |bodies: Bodies| bodies.state_hashes())?;
        Ok((hashes, self.schedule.resource::<Scores>().clone()))
    }
}

/// Stands in for a player, who changes their mind about once in ten ticks.
fn play(seed: u64) -> Vec<Input> {
    let (mut random, mut input) = (Random::new(seed), Input::default());
    let next = |_| {
        if random.next_f32() < 0.1 {
            input.thrust = Vec2::new(random.between(-0.5, 0.5), random.between(-1.0, 1.0));
            input.fire = random.next_f32() < 0.7;
        }
        input
    };
    (0..TICKS).map(next).collect()
}

/// Plays the match, and checks it against one in which no input is late.
pub fn main() -> Outcome {
    let inputs = [1, 2].map(play);
    let mut peers = [Peer::new(0)?, Peer::new(1)?];
    for now in 0..TICKS + HISTORY {
        for (peer, delay) in peers.iter_mut().zip(DELAYS) {
            if let Some(&own) = inputs[peer.player].get(now) {
                peer.act(own)?;
            }
            let sent = now.checked_sub(delay);
            if let Some(&late) = sent.and_then(|sent| inputs[1 - peer.player].get(sent)) {
                peer.receive(late)?;
            }
        }
        let Peer { schedule, world, .. } = &mut peers[0];
        schedule.run(world, show_sparks)?;
    }

    let mut referee = Peer::new(0)?;
    referee.known = inputs;
    referee.catch_up()?;
    let (hashes, scores) = referee.result()?;
    println!("with no delay: hash {:016x}, scores {:?}", hashes.whole(), scores.0);
    for peer in &mut peers {
        let (found, Peer { player, rollbacks, moved, .. }) = (peer.result()?, &*peer);
        let hash = found.0.whole();
        println!(
            "peer {player}:        hash {hash:016x}, {rollbacks} rollbacks, {moved} sparks moved"
        );
        assert_eq!(found.0.first_difference(&hashes), None);
        assert_eq!(found.1, scores);
        assert!(*rollbacks > 0 && scores.0[*player] > 0, "the match was too dull to show anything");
    }
    Ok(())
}
