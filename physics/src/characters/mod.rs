//! The character controller.
//!
//! At the start of each pass every character works out, against the world as it stands, where it
//! will end the pass, and takes the velocity that leads there. From then on it is a kinematic body
//! like any other, to the solver, to sensors and to queries. No character reads what another has
//! decided, so all of them can move at once.

mod digest;
mod ground;
mod moves;
mod obstacles;
mod pass;
mod planes;
mod walker;

use hecs::Entity;
use scree_scheduler::{Pool, Query};

pub use self::digest::CharacterDigest;
use self::obstacles::Environment;
use self::pass::{MoveBuffers, Push};
use crate::bodies::{Flags, ForceFields, Geometry, Motion};
use crate::components::Character;
use crate::contacts::CollisionContext;
use crate::events::ActivePairs;
use crate::math::{Coordinates, min};
use crate::shapes::Dim;

/// The characters in one piece of parallel work: some tens of microseconds.
const CHARACTERS_PER_CHUNK: usize = 16;

/// One character in one pass.
struct CharacterMove<D: Dim> {
    body: usize,
    character: Character<D>,
    velocity: D::Vector,
    spin: D::Angular,
}

/// Moves all characters. It keeps only buffers between passes.
#[derive(Default)]
pub struct Controller<D: Dim> {
    /// In the order of their bodies.
    moves: Vec<CharacterMove<D>>,
    bodies: Vec<u32>,
    scratch: Vec<MoveBuffers<D>>,
}

impl<D: Dim> Controller<D> {
    /// Gives each character its velocity for this pass, and pushes what is in its way.
    pub fn run(
        &mut self,
        characters: &mut Query<(Entity, &mut Character<D>)>,
        context: CollisionContext<D>,
        motion: &mut Motion<D>,
        fields: &ForceFields<D>,
        active_pairs: &mut ActivePairs<D>,
        pool: Pool,
    ) -> CharacterDigest {
        let geometry = context.geometry;
        self.collect(characters, &context, motion);
        let environment = Environment { context, motion, characters: &self.bodies };
        let chunks = self.moves.chunks_mut(CHARACTERS_PER_CHUNK).zip(&mut self.scratch);
        pool.for_each(chunks, |(moves, scratch)| {
            for CharacterMove { body, character, velocity, spin } in moves {
                (*velocity, *spin) = environment.move_character(*body, character, fields, scratch);
            }
        });

        for block in self.scratch.iter_mut().flat_map(|scratch| scratch.blocks.drain(..)) {
            let impulse = block.push.map_or(0.0, |it| push(geometry, motion, block.bodies[1], it));
            active_pairs.block(geometry, block.bodies, block.normal, block.point, impulse);
        }
        let mut digest = CharacterDigest::default();
        for CharacterMove { body, character, velocity, spin } in self.moves.drain(..) {
            motion.linear[body].velocity.set(velocity);
            motion.angular[body].velocity.set(spin);
            motion.unpark(geometry, body);
            digest.add(geometry, &character);
            if let Some((_, component)) = characters.get_mut(geometry.entities[body]) {
                *component = character;
            }
        }
        digest
    }

    fn collect(
        &mut self,
        characters: &mut Query<(Entity, &mut Character<D>)>,
        context: &CollisionContext<D>,
        motion: &mut Motion<D>,
    ) {
        let ((velocity, spin), up) = (Default::default(), context.params.up::<D>());
        for (entity, character) in characters.iter_mut() {
            let Some(body) = context.geometry.index_of(entity) else { continue };
            // A mid-pass system may have spoilt it. The next tick sets it aside.
            if character.check(context.params).is_err() {
                motion.stop(body);
            } else if context.geometry.flags[body].has(Flags::KINEMATIC) {
                character.orient(up);
                self.moves.push(CharacterMove {
                    body,
                    character: character.clone(),
                    velocity,
                    spin,
                });
            }
        }
        self.moves.sort_unstable_by_key(|turn| turn.body);
        self.bodies.clear();
        self.bodies.extend(self.moves.iter().map(|turn| turn.body as u32));
        let chunks = self.moves.len().div_ceil(CHARACTERS_PER_CHUNK);
        self.scratch.resize_with(chunks.max(self.scratch.len()), MoveBuffers::default);
    }
}

/// Speeds a body up through its centre of mass, so that a crate slides and does not topple. Gives
/// the impulse.
fn push<D: Dim>(geometry: &Geometry<D>, motion: &mut Motion<D>, body: usize, push: Push<D>) -> f32 {
    let response = geometry.properties[body].inverse_masses().times(push.direction);
    let (lag, yields) =
        (push.speed - motion.velocity(body).dot(push.direction), response.dot(push.direction));
    if lag <= 0.0 || yields <= 0.0 || push.most_impulse == 0.0 {
        return 0.0;
    }
    // Against a lock that nearly faces it, a push would send the body sideways at any speed.
    let impulse = min(lag / response.length(), push.most_impulse);
    let velocity = motion.velocity(body) + response * impulse;
    motion.linear[body].velocity.set(velocity);
    motion.mark_written(body);
    impulse
}
