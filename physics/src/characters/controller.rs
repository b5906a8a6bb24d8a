//! Moving all characters, cell by cell.

use hecs::Entity;
use scree_scheduler::{Pool, Query};

use super::CharacterDigest;
use super::blocks::{Block, push};
use super::lending::Masses;
use super::neighbours::{Cell, Neighbours, cell_of, sharing};
use super::obstacles::Environment;
use super::pass::{MoveBuffers, Outcome};
use super::plan::Plan;
use super::weight::weigh;
use crate::bodies::{BitSet, Flags, ForceFields, Motion};
use crate::components::Character;
use crate::contacts::CollisionContext;
use crate::events::ActivePairs;
use crate::math::Aabb;
use crate::shapes::Dim;

/// Whole cells go into one piece of parallel work until it has this many characters.
const CHARACTERS_PER_TASK: usize = 32;

/// One character in one pass.
struct CharacterMove<D: Dim> {
    cell: Cell,
    body: usize,
    character: Character<D>,
    outcome: Outcome<D>,
}

/// What one task works with, kept so that a pass allocates nothing.
#[derive(Default)]
struct Task<D: Dim> {
    plans: Vec<Plan<D>>,
    neighbours: Neighbours<D>,
    buffers: MoveBuffers<D>,
}

/// Moves all characters. It keeps only buffers between passes.
#[derive(Default)]
pub struct Controller<D: Dim> {
    order: Vec<(Cell, u32)>,
    /// In that order.
    moves: Vec<CharacterMove<D>>,
    bodies: BitSet,
    tasks: Vec<Task<D>>,
}

impl<D: Dim> Controller<D> {
    /// Gives each character its velocity for this pass, and pushes what is in its way.
    pub fn run(
        &mut self,
        characters: &mut Query<(Entity, &mut Character<D>)>,
        context: CollisionContext<D>,
        (motion, fields): (&mut Motion<D>, &ForceFields<D>),
        (active_pairs, masses): (&mut ActivePairs<D>, &mut Masses<D>),
        pool: Pool,
    ) -> CharacterDigest {
        let geometry = context.geometry;
        self.collect(characters, &context, motion);
        let environment = Environment { context, motion, characters: &self.bodies };
        let mut rest = &mut self.moves[..];
        let count = rest.len().div_ceil(CHARACTERS_PER_TASK);
        let tasks = self.tasks[..count].iter_mut().map(move |task| {
            let least = rest.len().min(CHARACTERS_PER_TASK);
            let more =
                rest[least..].iter().take_while(|it| it.cell == rest[least - 1].cell).count();
            (task, rest.split_off_mut(..least + more).unwrap_or_default())
        });
        pool.for_each(tasks, |(task, mut moves)| {
            while let count @ 1.. = sharing(moves.iter().map(|it| it.cell)) {
                task.move_cells(
                    &environment,
                    fields,
                    moves.split_off_mut(..count).unwrap_or_default(),
                );
            }
        });

        for Block { mut pair, begins, push: pushing } in
            self.tasks.iter_mut().flat_map(|it| it.buffers.blocks.drain(..))
        {
            pair.impulse += pushing.map_or(0.0, |it| push(geometry, motion, it));
            (if begins { &mut active_pairs.blocks } else { &mut active_pairs.near_misses })
                .push(pair);
        }
        let mut digest = CharacterDigest::default();
        for CharacterMove { body, mut character, outcome, .. } in self.moves.drain(..) {
            motion.linear[body].velocity.set(outcome.velocity);
            motion.angular[body].velocity.set(outcome.spin);
            motion.unpark(geometry, body);
            if character.mass.is_some() {
                weigh(&mut character, outcome.pull, &context, motion);
                masses.add(geometry, body, &character, &outcome);
            }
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
        let (geometry, up) = (context.geometry, context.params.up::<D>());
        self.order.drain(..).for_each(|(_, body)| self.bodies.set(body as usize, false));
        for (entity, character) in characters.iter_mut() {
            let Some(body) = geometry.index_of(entity) else { continue };
            // A mid-pass system may have spoilt it. The next tick sets it aside.
            if character.check(context.params).is_err() {
                motion.stop(body);
            } else if geometry.flags[body].has(Flags::KINEMATIC) {
                character.orient(up);
                self.bodies.set(body, true);
                self.order.push((cell_of(geometry, body), body as u32));
            }
        }
        self.order.sort_unstable();
        self.moves.extend(self.order.iter().filter_map(|&(cell, body)| {
            let character = characters.get_mut(geometry.entities[body as usize])?.1.clone();
            Some(CharacterMove {
                cell,
                body: body as usize,
                character,
                outcome: Outcome::default(),
            })
        }));
        let count = self.moves.len().div_ceil(CHARACTERS_PER_TASK);
        self.tasks.resize_with(count.max(self.tasks.len()), Task::default);
    }
}

impl<D: Dim> Task<D> {
    fn move_cells(
        &mut self,
        environment: &Environment<D>,
        fields: &ForceFields<D>,
        moves: &mut [CharacterMove<D>],
    ) {
        self.plans.clear();
        self.plans.extend(
            moves.iter_mut().map(|it| environment.plan(it.body, &mut it.character, fields)),
        );
        let region = self.plans.iter().fold(Aabb::empty(), |all, plan| all.union(&plan.region));
        self.neighbours.find(environment, &region);
        for (CharacterMove { character, outcome, .. }, plan) in
            moves.iter_mut().zip(&mut self.plans)
        {
            self.neighbours.gather(environment, plan, &mut self.buffers.obstacles);
            *outcome = environment.move_character(plan, character, &mut self.buffers);
        }
    }
}
