//! What level each contact and joint needs.

use std::ops::Range;

use crate::bodies::{Flags, Geometry, Motion, Refinement, StepParams};
use crate::contacts::{ContactManifold, Contacts, Path, SphereContact};
use crate::math::{Coordinates, max, min};
use crate::shapes::Dim;
use crate::solver::joints::{Joints, shortening_for_blow};
use crate::solver::softness::hard_angle;

/// How far a contact may sag under a steady load, over the inner radius of the thinner body: a
/// hundredth of its thickness.
const SAG: f32 = 0.02;
/// How far a heavy body may drive a light one into what is behind it, likewise.
const CRUSH: f32 = 0.25;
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
/// A level is kept until the load has fallen to this share of what it takes to reach it.
const HYSTERESIS: f32 = 0.4;

/// The levels that a constraint asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demand {
    /// For a load that lasts. It is remembered, since each change of stiffness stirs the island.
    pub steady: u8,
    /// The steady level that it would be too soon to give up.
    pub kept: u8,
    /// For this pass alone.
    pub passing: u8,
    /// Whether the island needs short passes.
    pub short_passes: bool,
}

impl Demand {
    pub fn max(self, other: Self) -> Self {
        Self {
            steady: self.steady.max(other.steady),
            kept: self.kept.max(other.kept),
            passing: self.passing.max(other.passing),
            short_passes: self.short_passes | other.short_passes,
        }
    }

    /// For a steady load under which a constraint that is not refined would give `excess` times as
    /// much as it may.
    #[inline]
    pub fn stiffer(excess: f32) -> Self {
        let level = |excess: f32| level_for(excess.sqrt());
        Self { steady: level(excess), kept: level(excess / HYSTERESIS), ..Self::default() }
    }
}

/// The level whose sub-steps are at least `factor` times as short.
#[inline]
pub fn level_for(factor: f32) -> u8 {
    (0..Refinement::HIGHEST).take_while(|&level| factor > f32::from(1_u8 << level)).count() as u8
}

/// A demand, and the body for whose island it is.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub body: u32,
    pub demand: Demand,
    /// Whether it only counts if the body has another constraint to be pressed against.
    pub if_backed: bool,
}

/// One contact of either kind.
struct Contact<D: Dim> {
    bodies: [usize; 2],
    normal: D::Vector,
    gap: f32,
    /// The normal impulse of a sub-step, in the last pass.
    load: f32,
    /// The most that it may sag without its column buckling, if it bore one body.
    stable_sag: f32,
}

/// Judges the contacts and joints of a pass.
pub struct Judge<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub motion: &'a Motion<D>,
    pub joints: &'a Joints<D>,
    pub params: &'a StepParams,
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
            if self.may_refine([owner, other]) && manifold.is_solid() && manifold.softness == 0.0 {
                self.manifold(manifold, requests);
            }
        }
    }

    /// Adds what some joints ask for.
    pub fn joints(&self, joints: Range<usize>, requests: &mut Vec<Request>) {
        for (joint, sim) in joints.clone().zip(&self.joints.sims[joints]) {
            let moved = sim.moved(|body| self.geometry.is_awake_dynamic(body));
            let Some([body, _]) = moved.filter(|_| self.may_refine(sim.bodies)) else { continue };
            let is_direct = self.joints.direct(joint).is_some();
            let effort = sim.effort(is_direct, self.geometry, self.motion, self.params);
            let demand = Demand {
                passing: level_for(effort.shortening),
                short_passes: effort.short_passes,
                ..Demand::stiffer(effort.excess_sag)
            };
            let level = self.motion.refinement(body as usize).level();
            if demand.steady.max(demand.passing) > 0 || demand.kept.min(level) > 0 {
                requests.push(Request { body, demand, if_backed: false });
            }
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
                let passing =
                    level_for(shortening_for_blow(closing * own / (own + its), self.params));
                if passing > 0 {
                    let demand = Demand { passing, ..Demand::default() };
                    requests.push(Request { body: body as u32, demand, if_backed: false });
                }
            }
        }
    }

    #[inline(always)]
    fn may_refine(&self, bodies: [u32; 2]) -> bool {
        let may = |body: usize| {
            !self.motion.refinement(body).is_crowded() && !self.motion.easing.contains(body)
        };
        may(bodies[0] as usize) && may(bodies[1] as usize)
    }

    fn sphere(&self, bodies: [u32; 2], contact: &SphereContact, requests: &mut Vec<Request>) {
        let SphereContact { normal, gap, impulse, .. } = *contact;
        let bodies = bodies.map(|body| body as usize);
        let contact = Contact {
            bodies,
            normal: normal.get(),
            gap,
            load: impulse.normal,
            stable_sag: f32::MAX,
        };
        self.stiffness(&contact, requests);
    }

    fn manifold(&self, manifold: &ContactManifold, requests: &mut Vec<Request>) {
        let (bodies, normal) =
            (manifold.bodies.map(|body| body as usize), manifold.normal.get::<D::Vector>());
        let (first, mut gap, mut width) = (manifold.points[0], manifold.points[0].gap, f32::MAX);
        for point in &manifold.points()[1..] {
            gap = min(gap, point.gap);
            width = min(width, (point.arm.get::<D::Vector>() - first.arm.get()).length_squared());
        }
        let height = 2.0 * first.arm.get::<D::Vector>().dot(normal).abs();
        let (load, stable_sag) =
            (manifold.normal_impulses.iter().sum(), 2.0 * BUCKLING * (width / height));
        self.stiffness(&Contact { bodies, normal, gap, load, stable_sag }, requests);
        self.turning(manifold, requests);
    }

    #[inline(always)]
    fn stiffness(&self, contact: &Contact<D>, requests: &mut Vec<Request>) {
        self.blow(contact, requests);
        let (&Contact { bodies: [a, b], normal, gap, load, stable_sag }, motion) =
            (contact, self.motion);
        let (inv_masses, sub_step) =
            ([a, b].map(|body| motion.linear[body].inv_mass), self.params.sub_step());
        let grounded = inv_masses[1] == 0.0;
        let inner = |body: usize| self.geometry.materials[body].inner_radius;
        let thinnest = if grounded { inner(a) } else { min(inner(a), inner(b)) };
        let angle = hard_angle(grounded);
        // The sag of a contact that is not refined, for each unit of impulse in a sub-step.
        let sag = (inv_masses[0] + inv_masses[1]) * sub_step / (angle * angle);
        let mut ask = |body: usize, demand: Demand, if_backed: bool| {
            let level = motion.refinement(body).level();
            if demand.steady.max(demand.passing) > 0 || demand.kept.min(level) > 0 {
                requests.push(Request { body: body as u32, demand, if_backed });
            }
        };

        // Each body's weight, and its blow, are known before the contact has given way to them.
        let mut weight = 0.0;
        for (body, side, towards) in
            [(a, 0, normal), (b, 1, -normal)].into_iter().take(2 - usize::from(grounded))
        {
            let (mass, pressed) =
                (1.0 / inv_masses[side], if grounded || side == 1 { a } else { b });
            let own = motion.linear_acceleration[body].value.get::<D::Vector>().dot(towards)
                * sub_step
                * mass;
            weight = max(weight, own);
            let mut demand = Demand::default();
            if own * sag > HYSTERESIS * SAG * thinnest {
                demand = Demand::stiffer(own * sag / (SAG * thinnest));
            }
            let ratio = mass * inv_masses[1 - side];
            if ratio > EVEN_MASSES {
                let closing = (motion.velocity(a) - motion.velocity(b)).dot(normal);
                let speed = min(motion.velocity(body).dot(towards), closing);
                if closing * self.params.seconds > gap {
                    demand.passing =
                        level_for(speed * sub_step * (2.0 * ratio).sqrt() / (CRUSH * thinnest));
                }
            }
            ask(pressed, demand, !grounded);
        }

        // An impact is a load with no depth, and a body spawned in another a depth with no load.
        let stiffening = f32::from(1_u16 << (2 * motion.refinement(a).level()));
        let sagged = min(-gap * stiffening, OFF_CENTRE * load * sag);
        let mut allowed = SAG * thinnest;
        if weight > 0.0 && load > TALL * weight {
            allowed = min(allowed, stable_sag * (weight / load) * (weight / load));
        }
        if sagged > HYSTERESIS * allowed {
            ask(a, Demand::stiffer(sagged / allowed), false);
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
            let demand = Demand {
                passing: level_for((straying / allowed).sqrt()),
                short_passes: true,
                ..Demand::default()
            };
            requests.push(Request { body: manifold.bodies[0], demand, if_backed: false });
        }
    }
}
