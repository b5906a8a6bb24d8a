//! What level each contact and joint needs.

use std::ops::Range;

use super::crowds::vote_for;
use super::demand::{Demand, HYSTERESIS, Plan, Request};
use crate::bodies::{Flags, Geometry, Motion, StepParams};
use crate::contacts::{ContactManifold, ContactPoint, Contacts, Path, SphereContact};
use crate::math::{Coordinates, max, min, prefetch_all};
use crate::shapes::Dim;
use crate::solver::joints::{Joints, shortening_for_blow};
use crate::solver::softness::hard_angle;
use crate::solver::solver_bodies::AHEAD;

/// How far a contact may sag under a steady load, over the inner radius of the thinner body: a
/// hundredth of its thickness.
const SAG: f32 = 0.02;
/// How far a heavy body may drive a light one into what is behind it, or the bodies of a crowd each
/// other, likewise.
const CRUSH: f32 = 0.25;
/// How fast a body may turn, in radians a second, and still be standing in a column.
const STANDING_SPIN: f32 = 0.1;
/// How far a turning point may stray from its straight line, over the two inner radii.
const STRAYING: f32 = 0.05;
/// A contact off the centre of mass is up to this many times as soft as the two masses suggest.
const OFF_CENTRE: f32 = 4.0;
/// Up to this ratio of masses, sweeps pass a blow on as fast as it comes.
const EVEN_MASSES: f32 = 8.0;
/// A column of n bodies, each `height` tall and `width` across, buckles under its own weight once
/// its lowest contact sags by 2 width² / (height n²) (after Greenhill, 1881). This share is allowed.
const BUCKLING: f32 = 0.25;
/// No lower column buckles before it sags too far.
const TALL: f32 = 6.0;
/// The cosine of the steepest lean, from the pull on it, of a contact that bears a column.
const UPRIGHT: f32 = 0.97;
/// A centre is over some points if they reach past it by this share of the way to their middle.
const BALANCED: f32 = 0.25;

/// One contact of either kind.
struct Contact<'a, D: Dim> {
    bodies: [usize; 2],
    normal: D::Vector,
    gap: f32,
    /// The normal impulse of a sub-step, in the last pass.
    load: f32,
    /// Empty for a round body.
    points: &'a [ContactPoint],
}

impl<D: Dim> Contact<'_, D> {
    /// What stands on less than a face is held by something else too.
    #[inline]
    fn is_face(&self) -> bool {
        self.points.len() >= D::AXES
    }

    /// The most that it may sag without its column buckling, if it bore one body; and whether it
    /// is that body's only support.
    fn stable_sag(&self) -> Option<(f32, bool)> {
        let first = self.points.first().filter(|_| self.is_face())?;
        let height = 2.0 * first.arm.get::<D::Vector>().dot(self.normal).abs();
        let arms = self.points.iter().map(|point| point.arm.get::<D::Vector>());
        let mut middle =
            arms.clone().fold(D::Vector::ZERO, |sum, arm| sum + arm) / arms.len() as f32;
        middle -= self.normal * middle.dot(self.normal);
        // A body whose centre is not over the points has another support beside them, as a brick has
        // in a wall. It can only buckle the other way.
        let mut squared_width = f32::MAX;
        let is_alone =
            arms.clone().any(|arm| arm.dot(middle) <= -BALANCED * middle.length_squared());
        if is_alone {
            for arm in arms.skip(1) {
                squared_width = min(squared_width, (arm - first.arm.get()).length_squared());
            }
        } else if D::AXES == 3 {
            let across = D::spin_at(D::about(self.normal), middle);
            let reaches = arms.map(|arm| arm.dot(across));
            let width = reaches.clone().fold(f32::MIN, max) - reaches.fold(f32::MAX, min);
            squared_width = width * width / across.length_squared();
        }
        Some((2.0 * BUCKLING * (squared_width / height), is_alone))
    }
}

/// The spring of a contact that is not refined.
#[derive(Clone, Copy)]
struct Spring {
    inv_masses: [f32; 2],
    /// Whether the second body cannot move.
    grounded: bool,
    /// The smaller inner radius of the bodies that can.
    thinnest: f32,
    /// How far it gives, for each unit of impulse in a sub-step.
    sag: f32,
}

/// Judges the contacts and joints of a pass.
pub struct Judge<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub joints: &'a Joints<D>,
    pub params: &'a StepParams,
    /// Whether this pass looks at recycled contacts too. Those are slow, and so are their loads.
    pub is_thorough: bool,
}

impl<D: Dim> Judge<'_, D> {
    /// Adds what the contacts of one block ask for.
    pub fn block(&self, contacts: &Contacts<D>, block: usize, requests: &mut Vec<Request>) {
        for cache in [&contacts.round, &contacts.sphere_static] {
            for (owner, other, contact) in cache.lists()[block].iter() {
                if self.may_refine([owner, other]) && contact.softness == 0.0 {
                    self.sphere([owner, other], contact, requests);
                }
            }
        }
        for (owner, other, manifold) in contacts.general.lists()[block].iter() {
            prefetch_all(&manifold.drift, AHEAD * size_of::<ContactManifold>());
            let is_due = self.is_thorough || !manifold.is_recycled();
            if is_due
                && self.may_refine([owner, other])
                && manifold.is_solid()
                && manifold.softness == 0.0
            {
                self.manifold(manifold, requests);
            }
        }
    }

    /// Adds what some joints ask for.
    pub fn joints(&self, joints: Range<usize>, requests: &mut Vec<Request>) {
        for (joint, moved) in joints.clone().zip(&self.joints.moved()[joints]) {
            let Some([body, _]) = moved.filter(|&it| self.may_refine(it)) else { continue };
            let (sim, is_direct) = (&self.joints.sims[joint], self.joints.direct(joint).is_some());
            let effort = sim.effort(is_direct, self.geometry, self.motion, self.params);
            let demand = Demand {
                passing: Plan::shorter(effort.shortening),
                optional: Plan::shorter(effort.polish),
                ..Demand::stiffer(effort.excess_sag)
            };
            let demand = demand.max(Demand::turning(effort.turning, effort.short_passes));
            let vote =
                vote_for(effort.excess_stretch, self.motion.refinement(body as usize).level());
            self.ask(Request { vote, ..Request::new(body, demand) }, requests);
        }
    }

    /// Adds what the joints of a body that is about to be hit ask for.
    #[inline(always)]
    fn blow(&self, contact: &Contact<D>, requests: &mut Vec<Request>) {
        let (&Contact { bodies: [a, b], normal, gap, .. }, motion) = (contact, self.motion);
        for (body, other) in [(a, b), (b, a)] {
            if !self.joints.is_jointed(body) || !self.geometry.is_awake_dynamic(body as u32) {
                continue;
            }
            let closing = (motion.velocity(a) - motion.velocity(b)).dot(normal);
            if closing * self.params.seconds > gap {
                let [own, its] = [body, other].map(|body| motion.linear[body].inv_mass);
                let optional =
                    Plan::shorter(shortening_for_blow(closing * own / (own + its), self.params));
                self.ask(
                    Request::new(body as u32, Demand { optional, ..Demand::default() }),
                    requests,
                );
            }
        }
    }

    #[inline(always)]
    fn may_refine(&self, bodies: [u32; 2]) -> bool {
        let may = |body: usize| {
            !self.motion.refinement(body).is_crowded() && !self.motion.easing.contains(body)
        };
        may(bodies[0] as usize)
            && may(bodies[1] as usize)
            && !self.geometry.long_steps.is_active(bodies[0] as usize)
    }

    fn sphere(&self, bodies: [u32; 2], contact: &SphereContact, requests: &mut Vec<Request>) {
        let SphereContact { normal, gap, impulse, .. } = *contact;
        let bodies = bodies.map(|body| body as usize);
        let contact =
            Contact { bodies, normal: normal.get(), gap, load: impulse.normal, points: &[] };
        self.stiffness(&contact, requests);
    }

    fn manifold(&self, manifold: &ContactManifold, requests: &mut Vec<Request>) {
        let (bodies, normal) =
            (manifold.bodies.map(|body| body as usize), manifold.normal.get::<D::Vector>());
        let (gap, load) = (manifold.deepest(), manifold.normal_impulses.iter().sum());
        self.stiffness(&Contact { bodies, normal, gap, load, points: manifold.points() }, requests);
        self.turning(manifold, requests);
    }

    #[inline(always)]
    fn ask(&self, request: Request, requests: &mut Vec<Request>) {
        let Request { body, demand, vote, .. } = request;
        let kept = demand.kept.min(self.motion.refinement(body as usize).level());
        if demand.level().max(vote).max(kept) > 0 {
            requests.push(request);
        }
    }

    #[inline(always)]
    fn stiffness(&self, contact: &Contact<D>, requests: &mut Vec<Request>) {
        let [a, b] = contact.bodies;
        let inv_masses = [a, b].map(|body| self.motion.linear[body].inv_mass);
        let grounded = inv_masses[1] == 0.0;
        let (inner, angle) =
            (|body: usize| self.geometry.materials[body].inner_radius, hard_angle(grounded));
        let spring = Spring {
            inv_masses,
            grounded,
            thinnest: if grounded { inner(a) } else { min(inner(a), inner(b)) },
            sag: (inv_masses[0] + inv_masses[1]) * self.params.sub_step() / (angle * angle),
        };
        self.blow(contact, requests);
        let weight = self.own_bodies(contact, spring, requests);
        self.load(contact, spring, weight, requests);
    }

    /// Each body's weight, and its blow, are known before the contact has given way to them. Gives the
    /// impulse of the weight of the one that stands upright on it, or zero.
    #[inline(always)]
    fn own_bodies(&self, contact: &Contact<D>, spring: Spring, requests: &mut Vec<Request>) -> f32 {
        let (&Contact { bodies: [a, b], normal, gap, .. }, motion) = (contact, self.motion);
        let Spring { inv_masses, grounded, thinnest, sag } = spring;
        let (sub_step, mut weight) = (self.params.sub_step(), 0.0);
        for (body, side, towards) in
            [(a, 0, normal), (b, 1, -normal)].into_iter().take(2 - usize::from(grounded))
        {
            let (mass, pressed) =
                (1.0 / inv_masses[side], if grounded || side == 1 { a } else { b });
            let pull = motion.linear_acceleration[body].value.get::<D::Vector>();
            let own = pull.dot(towards) * sub_step * mass;
            if pull.dot(towards) * pull.dot(towards) > UPRIGHT * UPRIGHT * pull.length_squared() {
                weight = max(weight, own);
            }
            let mut demand = Demand::default();
            if own * sag > HYSTERESIS * SAG * thinnest {
                demand = Demand::stiffer(own * sag / (SAG * thinnest)).lasting();
            }
            let ratio = mass * inv_masses[1 - side];
            if ratio > EVEN_MASSES {
                let closing = (motion.velocity(a) - motion.velocity(b)).dot(normal);
                let speed = min(motion.velocity(body).dot(towards), closing);
                if closing * self.params.seconds > gap {
                    demand.passing =
                        Plan::shorter(speed * sub_step * (2.0 * ratio).sqrt() / (CRUSH * thinnest));
                }
            }
            self.ask(
                Request { if_backed: !grounded, ..Request::new(pressed as u32, demand) },
                requests,
            );
        }
        weight
    }

    /// What it asks for the load that it has borne, of which one body's is `weight`.
    #[inline(always)]
    fn load(&self, contact: &Contact<D>, spring: Spring, weight: f32, requests: &mut Vec<Request>) {
        let (&Contact { bodies: [a, b], normal, gap, load, .. }, motion) = (contact, self.motion);
        let (Spring { thinnest, sag, .. }, level) = (spring, motion.refinement(a).level());
        let request = |demand: Demand| Request::new(a as u32, demand);
        // An impact is a load with no depth, and a body spawned in another a depth with no load.
        let depth = -gap * f32::from(1_u16 << (2 * level));
        let sagged = min(depth, OFF_CENTRE * load * sag);
        if sagged > HYSTERESIS * SAG * thinnest {
            let demand = Demand::stiffer(sagged / (SAG * thinnest));
            let is_stacked = weight > 0.0 && contact.is_face() && !demand.is_mild();
            let column = is_stacked.then(|| (load / weight) as u16);
            self.ask(Request { column, ..request(demand) }, requests);
        }
        if self.is_thorough && depth > HYSTERESIS * CRUSH * thinnest {
            // In a crowd that is being crushed, bounces keep taking the loads away.
            let closing = (motion.velocity(a) - motion.velocity(b)).dot(normal);
            let is_moving = closing.abs() * self.params.seconds > SAG * thinnest;
            let vote = vote_for(if is_moving { depth } else { sagged } / (CRUSH * thinnest), level);
            self.ask(Request { vote, ..request(Demand::default()) }, requests);
        }
        if weight > 0.0
            && load > TALL * weight
            && sagged > 0.0
            && let Some((stable, is_alone)) = contact.stable_sag()
            && let excess = sagged / (stable * (weight / load) * (weight / load))
            && excess > HYSTERESIS
        {
            // What is bonded to its neighbours has more to hold it than this reckons with.
            let vote = match motion.spin(a).length_squared() < STANDING_SPIN * STANDING_SPIN {
                true => vote_for(if is_alone { excess } else { BUCKLING * excess }, level),
                false => 0,
            };
            let column = Some((load / weight) as u16);
            self.ask(Request { column, vote, ..request(Demand::stiffer(excess)) }, requests);
        }
    }

    /// A point that turns by θ on an arm r strays from its tangent by θ² r / 2.
    #[inline(always)]
    fn turning(&self, manifold: &ContactManifold, requests: &mut Vec<Request>) {
        let (geometry, bodies) = (self.geometry, manifold.bodies.map(|body| body as usize));
        let [own, other] = bodies.map(|body| geometry.materials[body].inner_radius);
        let is_static = geometry.flags[bodies[1]].has(Flags::STATIC);
        let allowed = STRAYING * (own + if is_static { own } else { min(other, own) });
        let (arm, normal) =
            (manifold.points[0].arm.get::<D::Vector>(), manifold.normal.get::<D::Vector>());
        let mut straying = 0.0;
        for (body, arm) in bodies.into_iter().zip([arm, arm - manifold.offset.get()]) {
            let turn = self.motion.spin(body) * self.params.seconds;
            if turn.length_squared() * geometry.radius(body) > allowed {
                let path = Path::new(geometry, body, D::Vector::ZERO, turn);
                let tipping = D::spin_at(path.turn, normal).length_squared();
                straying += 0.5 * tipping * min(arm.length(), path.swing_radius);
            }
        }
        if straying > allowed {
            let demand = Demand::turning((straying / allowed).sqrt(), true);
            requests.push(Request::new(manifold.bodies[0], demand));
        }
    }
}
