//! Letting the solver move the characters that have a mass.
//!
//! The controller has chosen each one's move. If it is on a joint, or a dynamic body is about to push
//! it where it has room to go, it is dynamic for as long as the solver runs, and meets only dynamic
//! bodies. What the solver changes of its velocity becomes momentum, and what it changes of its move
//! slides along the level. Otherwise it stays immovable, and so bears any load.

use std::sync::Arc;

use hecs::Entity;
use scree_scheduler::Query;

use super::CharacterDigest;
use super::obstacles::{Environment, Obstacle, ObstacleKind, ObstacleSearch};
use super::pass::Outcome;
use super::planes::Planes;
use super::walker::{CastHit, STOP, Walker};
use crate::bodies::{BitSet, BodyProperties, Flags, Geometry, Motion, StepParams};
use crate::components::{Character, LEVEL};
use crate::contacts::{CollisionContext, ContactManifold};
use crate::math::{Aabb, Coordinates, F32x8, Quad, max};
use crate::shapes::Dim;
use crate::solver::{Simulation, Suspects};

/// A character is braced against a push of which it could follow less than this share.
const BRACED: f32 = 0.5;
/// How many kinds of character keep their dynamic properties at hand.
const RECENT_TWINS: usize = 16;

/// A character with a mass, in one pass.
struct Heavy<D: Dim> {
    body: usize,
    mass: f32,
    /// The mean velocity that the controller gave it, and what gravity adds if it is in the air.
    velocity: D::Vector,
    pull: D::Vector,
    ground: Option<usize>,
    supports: Planes<D::Vector>,
    /// The acceleration that its feet can hold it against.
    grip: f32,
    is_wanted: bool,
    /// Its own properties and flags, while it is lent.
    lent: Option<(Arc<BodyProperties<D>>, Flags)>,
}

/// The characters with a mass in this pass. A resource.
#[derive(Default)]
pub struct Masses<D: Dim> {
    heavies: Vec<Heavy<D>>,
    /// The dynamic bodies that push them.
    pushers: Vec<u32>,
    /// Properties, each with its dynamic twin.
    twins: Vec<[Arc<BodyProperties<D>>; 2]>,
    bodies: Vec<u32>,
    obstacles: Vec<Obstacle<D>>,
    hits: Vec<CastHit<D>>,
}

impl<D: Dim> Masses<D> {
    pub fn is_empty(&self) -> bool {
        self.heavies.is_empty()
    }

    pub(super) fn add(
        &mut self,
        geometry: &Geometry<D>,
        body: usize,
        character: &Character<D>,
        outcome: &Outcome<D>,
    ) {
        let Some(mass) = character.mass else { return };
        let ground = character.ground.and_then(|ground| geometry.index_of(ground.entity));
        let stands_firm = ground.is_some() && character.momentum == D::Vector::ZERO;
        self.heavies.push(Heavy {
            body,
            mass,
            velocity: outcome.velocity,
            pull: if ground.is_some() { D::Vector::ZERO } else { outcome.pull },
            ground,
            supports: outcome.supports,
            grip: if stands_firm { character.braking } else { 0.0 },
            is_wanted: false,
            lent: None,
        });
    }

    /// Makes those dynamic that the solver may move.
    pub fn lend(&mut self, simulation: &mut Simulation<D>) {
        self.choose(simulation);
        let Simulation { geometry, motion, params, .. } = simulation;
        for heavy in self.heavies.iter_mut().filter(|it| it.is_wanted) {
            let (body, flags) = (heavy.body, geometry.flags[heavy.body]);
            let twin = twin(&mut self.twins, &geometry.properties[body], heavy.mass);
            geometry.flags[body] = flags | Flags::DYNAMIC | Flags::LENT_MASS;
            geometry.flags[body].set(Flags::KINEMATIC | Flags::PLAIN, false);
            motion.linear[body].inv_mass = twin.inverse_mass;
            motion.linear[body].velocity.set(heavy.start_velocity(params));
            motion.linear_acceleration[body].value.set(heavy.pull / params.seconds);
            heavy.lent = Some((std::mem::replace(&mut geometry.properties[body], twin), flags));
        }
    }

    /// Makes them kinematic again, and takes over what the solver has done to them.
    pub fn recall(
        &mut self,
        simulation: &mut Simulation<D>,
        characters: &mut Query<(Entity, &mut Character<D>)>,
        suspects: &mut Suspects,
        digest: &mut CharacterDigest,
    ) {
        let Simulation { geometry, motion, map, params, filter, .. } = simulation;
        for heavy in &mut self.heavies {
            let Some((properties, flags)) = heavy.lent.take() else { continue };
            (geometry.properties[heavy.body], geometry.flags[heavy.body]) = (properties, flags);
            motion.linear[heavy.body].inv_mass = 0.0;
            motion.linear_acceleration[heavy.body].value.set(D::Vector::ZERO);
            suspects.far.set(heavy.body, false);
            suspects.deflected.set(heavy.body, false);
        }
        let context = CollisionContext { geometry, map, params, filter };
        let (mut heavies, mut any_stopped) = (std::mem::take(&mut self.heavies), false);
        for heavy in heavies.drain(..).filter(|it| it.is_wanted) {
            if let Some((_, character)) = characters.get_mut(geometry.entities[heavy.body]) {
                any_stopped |= self.take_over(&heavy, character, context, motion);
                digest.add(geometry, character);
            }
        }
        self.heavies = heavies;
        // They have counted on a character's going further than it can.
        for pusher in self.pushers.drain(..).filter(|_| any_stopped) {
            suspects.deflected.set(pusher as usize, true);
        }
    }

    fn choose(&mut self, simulation: &Simulation<D>) {
        let Simulation { geometry, motion, contacts, joints, params, .. } = simulation;
        let Self { heavies, pushers, .. } = self;
        heavies.sort_unstable_by_key(|heavy| heavy.body);
        let is_kinematic = |body: u32| geometry.flags[body as usize].has(Flags::KINEMATIC);
        let find = |heavies: &[Heavy<D>], body: u32| {
            heavies.binary_search_by_key(&(body as usize), |it| it.body).ok()
        };
        for end in joints
            .sims
            .iter()
            .filter(|it| !it.broken)
            .flat_map(|it| it.bodies)
            .filter(|&it| is_kinematic(it))
        {
            if let Some(at) = find(heavies, end) {
                heavies[at].is_wanted = true;
            }
        }
        for (owner, other, manifold) in contacts.general.lists().iter().flat_map(|list| list.iter())
        {
            if (is_kinematic(owner) || is_kinematic(other))
                && let Some(at) = find(heavies, manifold.bodies[1])
                && heavies[at].yields_to(manifold, motion, params)
            {
                heavies[at].is_wanted = true;
                pushers.push(manifold.bodies[0]);
            }
        }
    }

    /// Tells whether the level has stopped the character short of where the solver put it.
    fn take_over(
        &mut self,
        heavy: &Heavy<D>,
        character: &mut Character<D>,
        context: CollisionContext<D>,
        motion: &mut Motion<D>,
    ) -> bool {
        let (body, CollisionContext { geometry, params, .. }) = (heavy.body, context);
        let environment = Environment { context, motion, characters: &BitSet::default() };
        let (limits, bounds) = (environment.limits(body, character), environment.bounds(body));
        let planned = heavy.velocity * params.seconds;
        let mut gain = motion.velocity(body) - heavy.start_velocity(params) - heavy.pull;
        let mut deviation = motion.delta_position[body].get::<D::Vector>() - planned;
        // The ground takes any push down, and any pull up that is less than the weight.
        if heavy.ground.is_some() && gain.dot(limits.up) <= params.fall() / params.seconds {
            gain -= limits.up * gain.dot(limits.up);
            deviation -= limits.up * deviation.dot(limits.up);
        }

        let end = geometry.centre(body) + planned;
        let region = Aabb::<D> { low: bounds.low + end, high: bounds.high + end }
            .grown(deviation.length() + 2.0 * limits.skin);
        self.find_obstacles(
            &environment,
            &ObstacleSearch { body, region, ride: None, gap: STOP * limits.skin },
        );
        self.hits.clear();
        let (obstacles, hits) = (&self.obstacles[..], &mut self.hits);
        let mut walker = Walker {
            environment: &environment,
            body,
            limits,
            bounds,
            obstacles,
            hits,
            plows: false,
        };
        let (position, planes) =
            walker.slide(end, deviation, |it| it.kind == ObstacleKind::Fixed, |_, _, _| false);
        let moved = planned + (position - end);

        let momentum = planes.clip(character.momentum + gain);
        let is_level = heavy.ground.is_some()
            && (character.momentum + gain).dot(limits.up) <= LEVEL * gain.length();
        character.momentum = if is_level { walker.level_part(momentum) } else { momentum };
        character.velocity += (position - end) / params.seconds;
        motion.delta_position[body] = Quad::new(moved);
        motion.linear[body].velocity.set(moved / params.seconds);
        (end + deviation - position).length() > limits.skin
    }

    fn find_obstacles(&mut self, environment: &Environment<D>, search: &ObstacleSearch<D>) {
        let map = environment.context.map;
        self.bodies.clear();
        self.bodies.extend(&map.surfaces);
        map.statics(F32x8::ZERO, &search.region, |body| self.bodies.push(body));
        map.awake(F32x8::ZERO, &search.region, |body| self.bodies.push(body));
        self.bodies.sort_unstable();
        self.obstacles.clear();
        for body in self.bodies.iter().map(|&body| body as usize) {
            if body != search.body && environment.kind(body) == ObstacleKind::Fixed {
                environment.add_obstacles(search, body, &mut self.obstacles);
            }
        }
    }
}

impl<D: Dim> Heavy<D> {
    /// The velocity from which the solver's sub-steps, left to themselves, make the planned move.
    fn start_velocity(&self, params: &StepParams) -> D::Vector {
        self.velocity - self.pull * (0.5 + 0.5 / params.sub_steps as f32)
    }

    /// Whether a contact with a dynamic body may move the character.
    fn yields_to(
        &self,
        manifold: &ContactManifold,
        motion: &Motion<D>,
        params: &StepParams,
    ) -> bool {
        let (body, normal) = (manifold.bodies[0] as usize, manifold.normal.get::<D::Vector>());
        let free = self.supports.clip(normal).length();
        let approaches = manifold.points().iter().map(|point| {
            (motion.velocity(body) + D::spin_at(motion.spin(body), point.arm.get()) - self.velocity)
                .dot(normal)
        });
        let load =
            manifold.normal_impulses.iter().sum::<f32>() * params.sub_steps as f32 / self.mass;
        let blow = approaches.fold(0.0, max) + load;
        manifold.is_solid()
            && self.ground != Some(body)
            && free >= BRACED
            && blow * free >= self.grip * params.metre * params.seconds
    }
}

/// The properties of a kinematic body while it is lent with this mass.
fn twin<D: Dim>(
    recent: &mut Vec<[Arc<BodyProperties<D>>; 2]>,
    own: &Arc<BodyProperties<D>>,
    mass: f32,
) -> Arc<BodyProperties<D>> {
    if let Some([_, twin]) =
        recent.iter().find(|[of, twin]| Arc::ptr_eq(of, own) && twin.mass == mass)
    {
        return twin.clone();
    }
    let twin = Arc::new(own.with_lent_mass(mass));
    recent.truncate(RECENT_TWINS - 1);
    recent.insert(0, [own.clone(), twin.clone()]);
    twin
}
