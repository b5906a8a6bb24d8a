//! Contacts between any two shapes, one pair at a time.

use super::candidate::Candidate;
use super::list::Lists;
use super::previous::Previous;
use super::seams::Seams;
use super::speculative::Speculative;
use super::{CollisionContext, ContactManifold, Path, Way};
use crate::bodies::{Flags, Motion};
use crate::math::{Coordinates, F32x8, Lanes, min, mix};
use crate::shapes::Dim;

/// The manifolds of one pair, or of one body with all static bodies.
#[derive(Clone, Debug, Default)]
pub struct Candidates<D: Dim> {
    list: Vec<Candidate<D>>,
    seams: Seams,
}

impl<D: Dim> Candidates<D> {
    /// Adds the manifolds of a pair.
    pub fn add(
        &mut self,
        context: &CollisionContext<D>,
        motion: &Motion<D>,
        [owner, other]: [u32; 2],
    ) {
        let (geometry, seconds) = (context.geometry, context.params.seconds);
        let bodies @ [a, b] = context.in_order([owner, other]).map(|body| body as usize);
        // Two dynamic bodies fall alike, unless one is held up; the margin covers that.
        let both_dynamic = geometry.flags[b].has(Flags::DYNAMIC);
        let travel = |body: usize| match both_dynamic {
            true => motion.velocity(body) * seconds,
            false => motion.free_travel(body, seconds),
        };
        let (shift, turn) = match geometry.flags[b].has(Flags::STATIC) {
            true => (D::Vector::ZERO, D::Angular::ZERO),
            false => (travel(b), motion.spin(b) * seconds),
        };
        let mut paths = [
            Path::new(geometry, a, travel(a), motion.spin(a) * seconds),
            Path::new(geometry, b, shift, turn),
        ];
        if geometry.flags[b].has(Flags::LEVEL) {
            paths[1] = paths[1].near(&paths[0], geometry.radius(a));
        }
        let mut speculative = Speculative {
            paths,
            margin: context.margin(a, b),
            tolerance: context.tolerance(a, b),
            look_ahead: 0.0,
        };
        if both_dynamic {
            let travels = paths[0].travel.length() + paths[1].travel.length();
            speculative.look_ahead = min(travels, geometry.radius(a) + geometry.radius(b));
        }

        let travel = paths[0].travel - paths[1].travel;
        context.part_pairs(
            bodies,
            &geometry.origin(a),
            speculative.widest_gap(),
            |first, second| {
                let parts = (first.index as u64) << 32 | second.index as u64;
                speculative.manifolds([&first, &second], |key, impact| {
                    let (normal, point) =
                        (impact.manifold.normal, impact.manifold.points[0].position);
                    let element = || second.part.shape.as_mesh().map(|_| impact.manifold.element);
                    let Some(material) =
                        context.element_material([&first, &second], element, normal, point)
                    else {
                        return;
                    };
                    self.list.push(Candidate {
                        pair: [owner, other],
                        bodies,
                        key: if parts == 0 { key } else { mix(parts, key.into()) as u32 },
                        part: first.index,
                        rolling_radius: first.rolling_radius().filter(|_| !first.stands_on(normal)),
                        mesh_part: second.part.shape.as_mesh().map(|_| second.index as u32),
                        margin: speculative.margin,
                        impact: *impact,
                        material,
                        way: Way::of(context, [&first, &second], normal, travel),
                    });
                });
            },
        );
    }

    /// Turns the candidates into contacts, with the impulses that they had in the last pass.
    #[inline(always)]
    pub(super) fn finish<L: Lanes>(
        &mut self,
        _: L,
        context: &CollisionContext<D>,
        previous: &Previous,
        lists: &mut Lists,
        pressed: &mut Vec<u32>,
    ) {
        let geometry = context.geometry;
        let mut cursor = 0;
        self.list.retain(|candidate| {
            let mut way = candidate.way;
            if way != Way::Both {
                let before = candidate.before::<F32x8>(context, previous, &mut cursor);
                way = way.after(before, candidate.impact.manifold.deepest(), candidate.margin);
            }
            if way > Way::Landing {
                let passing =
                    ContactManifold::passing(candidate.bodies.map(|body| body as u32), way);
                lists.general.push(candidate.pair[0], candidate.pair[1], candidate.key, passing);
                lists.passing += 1;
            }
            way <= Way::Landing
        });
        if self.list.len() > 1 && !geometry.flags[self.list[0].bodies[1]].has(Flags::DYNAMIC) {
            self.seams.remove_buried(&mut self.list);
        }

        let mut cursor = 0;
        for candidate in &self.list {
            let ([owner, other], [a, b]) =
                (candidate.pair, candidate.bodies.map(|body| geometry.flags[body]));
            if context.is_pressed(candidate.bodies, candidate.impact.manifold.deepest()) {
                pressed.push(owner);
            }
            if a.has(Flags::ROUND) && b.has(Flags::STATIC) && b.has(Flags::PLAIN) {
                let before =
                    previous.sphere_static.find::<L>(owner, other, |key| key == candidate.key);
                let before = before.filter(|_| !(a | b).has(Flags::FRESH));
                lists.sphere_static.push(
                    owner,
                    other,
                    candidate.key,
                    candidate.sphere_contact(before),
                );
            } else {
                let before = candidate.before::<L>(context, previous, &mut cursor);
                let manifold = candidate.contact(context, before);
                lists.general.push(owner, other, candidate.key, manifold);
            }
        }
        self.list.clear();
    }
}
