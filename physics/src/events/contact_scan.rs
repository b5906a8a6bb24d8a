//! Which of the solver's contacts really touch, pair by pair.
//!
//! The solver also holds speculative contacts, and several for a pair of
//! compounds or on a mesh.

use itertools::izip;
use scree_scheduler::Pool;

use super::pairs::{ContactPair, Detection, Pair};
use super::start_velocities::StartVelocities;
use crate::bodies::{Flags, Geometry, Motion};
use crate::contacts::{CollisionContext, ContactManifold, Contacts, SphereContact};
use crate::math::{Coordinates, Quad, max, min};
use crate::shapes::Dim;

/// A contact lasts until its gap is this many times the slop.
const EXIT_SLOPS: f32 = 2.0;

type ContactDetection<D> = Detection<ContactPair<D>>;

#[derive(Default)]
pub struct ContactScan<D: Dim> {
    /// By block of contacts.
    blocks: Vec<Vec<ContactDetection<D>>>,
    /// Each with its place in the order of detection, which breaks ties.
    all: Vec<(ContactDetection<D>, usize)>,
    pub start_velocities: StartVelocities,
}

impl<D: Dim> ContactScan<D> {
    /// Adds this pass's contacts of the bodies that report.
    pub fn gather(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        contacts: &Contacts<D>,
        pool: Pool,
    ) {
        let test = TouchTest { context, motion, start_velocities: &self.start_velocities };
        let Contacts { round, sphere_static, general, .. } = contacts;
        self.blocks.resize_with(self.blocks.len().max(round.lists().len()), Vec::new);
        let blocks = izip!(&mut self.blocks, round.lists(), sphere_static.lists(), general.lists());
        context.geometry.select_pool(pool).for_each(
            blocks,
            |(found, round, sphere_static, general)| {
                test.all(round.iter().chain(sphere_static.iter()), general.iter(), |it| {
                    found.push(it)
                });
            },
        );
        for found in self.blocks.iter_mut().flat_map(|block| block.drain(..)) {
            self.all.push((found, self.all.len()));
        }
    }

    /// Adds the contacts with which they, or what they hold up, fell asleep.
    pub fn scan_sleepers(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        contacts: &Contacts<D>,
    ) {
        let Contacts { round, sphere_static, general, .. } = contacts;
        let spheres = round.sleeping().chain(sphere_static.sleeping());
        let add = |found| self.all.push((found, self.all.len()));
        TouchTest { context, motion, start_velocities: &self.start_velocities }.all(
            spheres,
            general.sleeping(),
            add,
        );
    }

    /// Gives one detection for each pair that reports, `blocks` included, in order. First gives each
    /// pair's `impact`, if it has one.
    pub fn finish(
        &mut self,
        geometry: &Geometry<D>,
        [blocks, near_misses]: [&[ContactPair<D>]; 2],
        impact: impl FnMut(ContactPair<D>),
    ) -> std::vec::Drain<'_, (ContactDetection<D>, usize)> {
        for (pairs, begins) in [(blocks, true), (near_misses, false)] {
            for &pair in pairs {
                self.all.push((Detection { pair, begins, lasts: true }, self.all.len()));
            }
        }
        // Of one pair's contacts, the one that pushed hardest comes first, and gives the point and normal.
        self.all.sort_unstable_by(|(a, first), (b, second)| {
            (a.pair.key().cmp(&b.pair.key()))
                .then(b.pair.impulse.total_cmp(&a.pair.impulse))
                .then((b.begins, first).cmp(&(a.begins, second)))
        });
        let pairs = self.all.chunk_by(|(a, _), (b, _)| a.pair.key() == b.pair.key());
        pairs.filter_map(|found| impact_of(geometry, found)).for_each(impact);
        self.all.retain(|(found, _)| {
            found.pair.blocking || flags_of(geometry, &found.pair).has(Flags::REPORTS)
        });
        self.all.dedup_by(|(next, _), (kept, _)| {
            let same = next.pair.key() == kept.pair.key();
            if same {
                kept.pair.impulse += next.pair.impulse;
                kept.pair.speed = max(kept.pair.speed, next.pair.speed);
                kept.pair.blocking &= next.pair.blocking;
                (kept.begins, kept.lasts) = (kept.begins | next.begins, kept.lasts | next.lasts);
            }
            same
        });
        self.all.drain(..)
    }
}

fn flags_of<D: Dim>(geometry: &Geometry<D>, pair: &ContactPair<D>) -> Flags {
    geometry.flags[pair.bodies[0].index as usize] | geometry.flags[pair.bodies[1].index as usize]
}

/// The speed above which two bodies have an impact.
fn impact_speed<D: Dim>(geometry: &Geometry<D>, bodies: [usize; 2]) -> f32 {
    let asks = bodies.into_iter().filter(|&body| geometry.flags[body].has(Flags::IMPACTS));
    asks.filter_map(|body| geometry.properties[body].collider_def.impact_speed).fold(f32::MAX, min)
}

/// The fastest of one pair's contacts, with the impulse of all that are fast enough.
fn impact_of<D: Dim>(
    geometry: &Geometry<D>,
    found: &[(ContactDetection<D>, usize)],
) -> Option<ContactPair<D>> {
    let least = impact_speed(geometry, found[0].0.pair.bodies.map(|body| body.index as usize));
    found.iter().map(|(found, _)| found.pair).filter(|pair| pair.speed > least).reduce(|a, b| {
        ContactPair { impulse: a.impulse + b.impulse, ..if b.speed > a.speed { b } else { a } }
    })
}

/// Tests contacts that have been solved, before their bodies move.
struct TouchTest<'a, D: Dim> {
    context: &'a CollisionContext<'a, D>,
    motion: &'a Motion<D>,
    start_velocities: &'a StartVelocities,
}

impl<D: Dim> TouchTest<'_, D> {
    fn all<'c>(
        &self,
        spheres: impl Iterator<Item = (u32, u32, &'c SphereContact)>,
        manifolds: impl Iterator<Item = (u32, u32, &'c ContactManifold)>,
        found: impl FnMut(ContactDetection<D>),
    ) {
        let flags = &self.context.geometry.flags;
        let reports = |a: u32, b: u32| {
            (flags[a as usize] | flags[b as usize]).has(Flags::REPORTS | Flags::IMPACTS)
        };
        let spheres = spheres.filter(|&(a, b, _)| reports(a, b));
        let manifolds = manifolds.filter(|&(a, b, manifold)| reports(a, b) && manifold.is_solid());
        let spheres = spheres.filter_map(|(a, b, contact)| self.sphere([a, b], contact));
        spheres
            .chain(manifolds.filter_map(|(.., manifold)| self.manifold(manifold)))
            .for_each(found);
    }

    fn sphere(&self, bodies: [u32; 2], contact: &SphereContact) -> Option<ContactDetection<D>> {
        let normal = contact.normal.get::<D::Vector>();
        let arm = normal * self.context.geometry.radius(bodies[0] as usize);
        self.detection(bodies, normal, contact.total_impulse, [(arm, contact.gap)].into_iter())
    }

    fn manifold(&self, manifold: &ContactManifold) -> Option<ContactDetection<D>> {
        let points = manifold.points().iter().map(|point| (point.arm.get(), point.gap));
        self.detection(manifold.bodies, manifold.normal.get(), manifold.total_impulse, points)
    }

    /// Each of `points` is an arm from the first body's centre, and the gap there before the pass.
    fn detection(
        &self,
        bodies: [u32; 2],
        normal: D::Vector,
        impulse: f32,
        points: impl Iterator<Item = (D::Vector, f32)> + Clone,
    ) -> Option<ContactDetection<D>> {
        let (geometry, [a, b]) = (self.context.geometry, bodies.map(|body| body as usize));
        let slop = self.context.slop(a, b);
        let before = points.clone().map(|(_, gap)| gap).fold(f32::MAX, min);
        let ends = points.map(|(arm, gap)| {
            let point = geometry.centre(a) + arm;
            let opened = (self.travel(b, point) - self.travel(a, point)).dot(normal);
            (point, gap, gap + opened)
        });
        let after = ends.clone().map(|(.., gap)| gap).fold(f32::MAX, min);

        // A body that ends a pass just short of another has yet to hit it. It enters in the next,
        // with the impulse of that hit.
        let begins = impulse > 0.0 || before <= slop;
        let lasts = impulse > 0.0 || after <= EXIT_SLOPS * slop;
        if !(begins || lasts) {
            return None;
        }
        let nearest = ends.filter(|&(_, start, end)| start <= before + slop || end <= slop);
        let speeds =
            nearest.clone().map(|(point, start, _)| self.speed([a, b], normal, point, start));
        let speed = if impulse > 0.0 { speeds.fold(0.0, max) } else { 0.0 };
        if !(geometry.flags[a] | geometry.flags[b]).has(Flags::REPORTS)
            && speed <= impact_speed(geometry, [a, b])
        {
            return None;
        }
        let (sum, count) = nearest
            .fold((D::Vector::ZERO, 0.0), |(sum, count), (point, ..)| (sum + point, count + 1.0));
        let on_a = sum / max(count, 1.0);
        let point = on_a + self.moved(&self.motion.delta_position, a);
        let parts = [geometry.part_at(a, on_a), geometry.part_at(b, point - self.travel(b, point))];
        let pair = ContactPair::new(geometry, [a, b], parts, normal, point);
        Some(Detection { pair: ContactPair { impulse, speed, ..pair }, begins, lasts })
    }

    /// How fast two bodies approach at a point of the first, once they have closed the `gap` there.
    fn speed(&self, [a, b]: [usize; 2], normal: D::Vector, point: D::Vector, gap: f32) -> f32 {
        let geometry = self.context.geometry;
        let velocity = |body| self.start_velocities.at(geometry, body, point);
        let acceleration = |body: usize| match geometry.awake.contains(body) {
            true => self.motion.linear_acceleration[body].value.get(),
            false => D::Vector::ZERO,
        };
        let speed = (velocity(a) - velocity(b)).dot(normal);
        let gain = max((acceleration(a) - acceleration(b)).dot(normal), 0.0);
        let fallen = (speed * speed + 2.0 * gain * max(gap, 0.0)).sqrt();
        min(fallen, speed + gain * self.context.params.seconds)
    }

    /// How far this pass moves the point of a body that is now at `point`.
    fn travel(&self, body: usize, point: D::Vector) -> D::Vector {
        let arm = point - self.context.geometry.centre(body);
        D::spin_at(self.moved(&self.motion.delta_rotation, body), arm)
            + self.moved(&self.motion.delta_position, body)
    }

    /// A body's change of position or rotation in this pass. The solver writes them only for those that are awake.
    fn moved<C: Coordinates>(&self, column: &[Quad], body: usize) -> C {
        if self.context.geometry.awake.contains(body) { column[body].get() } else { C::ZERO }
    }
}
