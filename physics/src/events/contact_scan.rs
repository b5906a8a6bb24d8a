//! Which of the solver's contacts really touch, pair by pair.
//!
//! The solver also holds speculative contacts, and several for a pair of
//! compounds or on a mesh.

use itertools::izip;
use scree_scheduler::Pool;

use super::pairs::{ContactPair, Detection, Pair};
use crate::bodies::{Flags, Motion};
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
        let test = TouchTest { context, motion };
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
        TouchTest { context, motion }.all(spheres, general.sleeping(), add);
    }

    /// Gives one detection for each pair, `blocks` included, in order.
    pub fn finish(
        &mut self,
        blocks: &[ContactPair<D>],
    ) -> impl Iterator<Item = ContactDetection<D>> {
        for &pair in blocks {
            self.all.push((Detection { pair, begins: true, lasts: true }, self.all.len()));
        }
        // Of one pair's contacts, the one that pushed hardest comes first, and gives the point and normal.
        self.all.sort_unstable_by(|(a, first), (b, second)| {
            (a.pair.key().cmp(&b.pair.key()))
                .then(b.pair.impulse.total_cmp(&a.pair.impulse))
                .then((b.begins, first).cmp(&(a.begins, second)))
        });
        self.all.dedup_by(|(next, _), (kept, _)| {
            let same = next.pair.key() == kept.pair.key();
            if same {
                kept.pair.impulse += next.pair.impulse;
                kept.pair.blocking &= next.pair.blocking;
                (kept.begins, kept.lasts) = (kept.begins | next.begins, kept.lasts | next.lasts);
            }
            same
        });
        self.all.drain(..).map(|(found, _)| found)
    }
}

/// Tests contacts that have been solved, before their bodies move.
struct TouchTest<'a, D: Dim> {
    context: &'a CollisionContext<'a, D>,
    motion: &'a Motion<D>,
}

impl<D: Dim> TouchTest<'_, D> {
    fn all<'c>(
        &self,
        spheres: impl Iterator<Item = (u32, u32, &'c SphereContact)>,
        manifolds: impl Iterator<Item = (u32, u32, &'c ContactManifold)>,
        found: impl FnMut(ContactDetection<D>),
    ) {
        let flags = &self.context.geometry.flags;
        let reports = |a: u32, b: u32| (flags[a as usize] | flags[b as usize]).has(Flags::REPORTS);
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
        let (sum, count) = nearest
            .fold((D::Vector::ZERO, 0.0), |(sum, count), (point, ..)| (sum + point, count + 1.0));
        let on_a = sum / max(count, 1.0);
        let point = on_a + self.moved(&self.motion.delta_position, a);
        let skins = [on_a, point - self.travel(b, point)];
        Some(Detection {
            pair: ContactPair::new(geometry, [a, b], normal, point, skins, impulse),
            begins,
            lasts,
        })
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
