//! What the narrow phase reads, and the rules for which parts meet.

use super::{ContactEdit, ContactFilter};
use crate::bodies::{Flags, Geometry, Motion, Part, Tuning};
use crate::map::Map;
use crate::math::{Coordinates, Pose, max, min};
use crate::shapes::{Dim, Placed, Shape, separation};

/// What counts as touching, as a share of a pair's margin.
pub const SLOP_OVER_MARGIN: f32 = 0.25;

/// The world as it stands at the start of a pass.
#[derive(Clone, Copy)]
pub struct Scene<'a, D: Dim> {
    pub geometry: &'a Geometry<D>,
    pub map: &'a Map<D>,
    pub tuning: &'a Tuning,
    pub filter: &'a ContactFilter<D>,
}

/// One part of a body, in the world.
#[derive(Clone, Copy)]
pub struct Piece<'a, D: Dim> {
    pub body: usize,
    /// Its position among the body's parts.
    pub index: usize,
    pub part: &'a Part<D>,
    pub placed: Placed<'a, D>,
}

/// How two parts rub and bounce.
#[derive(Clone, Copy, Debug)]
pub struct Material<D: Dim> {
    pub friction: f32,
    pub restitution: f32,
    /// The torque that resists rolling, over the load.
    pub rolling: f32,
    /// The velocity of the second's skin, less that of the first's.
    pub slide: D::Vector,
}

impl<'a, D: Dim> Scene<'a, D> {
    /// The distance within which two bodies at rest have a contact.
    #[inline]
    pub fn margin(&self, a: usize, b: usize) -> f32 {
        let margin = |body| self.tuning.margin(self.geometry.radius(body));
        if self.geometry.flags[b].has(Flags::STATIC) {
            2.0 * margin(a)
        } else {
            margin(a) + margin(b)
        }
    }

    /// The gap within which two bodies count as touching.
    #[inline]
    pub fn slop(&self, a: usize, b: usize) -> f32 {
        SLOP_OVER_MARGIN * self.margin(a, b)
    }

    /// How far spin can bring a body's skin nearer to something in this pass.
    #[inline]
    pub fn swing(&self, motion: &Motion<D>, body: usize) -> f32 {
        if self.geometry.flags[body].has(Flags::ROUND | Flags::STATIC) {
            return 0.0;
        }
        min(motion.spin(body).length() * self.tuning.seconds, 1.0) * self.geometry.radius(body)
    }

    /// Visits each pair of solid parts that may collide, with `a`'s `Transform` at `origin`.
    /// Parts of a compound that are further apart than `within` may be left out.
    #[inline]
    pub fn part_pairs(
        &self,
        [a, b]: [usize; 2],
        origin: &Pose<D>,
        within: f32,
        mut visit: impl FnMut(Piece<'a, D>, Piece<'a, D>),
    ) {
        let geometry = self.geometry;
        if !geometry.may_collide(a, b, self.tuning)
            || geometry.ignore_each_other(a, b)
            || geometry.are_tied(a, b)
        {
            return;
        }
        let compound = (geometry.flags[a] | geometry.flags[b]).has(Flags::COMPOUND);
        let pieces = |body: usize, origin: Pose<D>| {
            let parts = geometry.profiles[body].solid_parts();
            parts.map(move |(index, part)| Piece {
                body,
                index,
                part,
                placed: part.placed(&origin),
            })
        };
        let aabb = |piece: &Piece<D>| piece.placed.shape.aabb(&piece.placed.pose);
        for first in pieces(a, *origin) {
            let near = compound.then(|| aabb(&first).grown(within));
            for second in pieces(b, geometry.origin(b)) {
                let wanted = near.is_none_or(|near| {
                    self.tuning.collides(first.part.layer.index(), second.part.layer.index())
                        && near.meets(&aabb(&second))
                });
                if wanted {
                    visit(first, second);
                }
            }
        }
    }

    /// The material of a contact at `point`, or `None` if the game's filter drops it.
    #[inline]
    pub fn material(
        &self,
        a: &Piece<D>,
        b: &Piece<D>,
        normal: D::Vector,
        point: D::Vector,
    ) -> Option<Material<D>> {
        let mut material = Material {
            friction: a.part.friction.sqrt() * b.part.friction.sqrt(),
            restitution: max(a.part.restitution, b.part.restitution),
            rolling: 0.0,
            slide: D::Vector::ZERO,
        };
        if (self.geometry.flags[a.body] & self.geometry.flags[b.body]).has(Flags::PLAIN) {
            return Some(material);
        }
        let skin =
            |piece: &Piece<D>| D::rotate(piece.placed.pose.rotation, piece.part.surface_velocity);
        material.slide = skin(b) - skin(a);
        let radius = [a, b].into_iter().filter_map(Piece::rolling_radius).reduce(min);
        material.rolling =
            max(a.part.rolling_resistance, b.part.rolling_resistance) * radius.unwrap_or(0.0);

        if [a, b].iter().any(|piece| self.geometry.profiles[piece.body].form.filter_contacts) {
            let entities = [a, b].map(|piece| self.geometry.entities[piece.body]);
            let layers = [a.part.layer, b.part.layer];
            return self.filter.apply(ContactEdit::new(entities, layers, normal, point, material));
        }
        Some(material)
    }

    /// Whether an awake body touches a sleeper, or will within this pass.
    pub fn disturbs(&self, motion: &Motion<D>, awake: usize, sleeper: usize) -> bool {
        let travel = motion.free_travel(awake, self.tuning.seconds);
        let near = SLOP_OVER_MARGIN * self.margin(awake, sleeper) + self.swing(motion, awake);
        let within = near + travel.length();
        let mut touches = false;
        self.part_pairs([awake, sleeper], &self.geometry.origin(awake), within, |a, b| {
            touches = touches
                || separation(a.placed, b.placed, within).is_some_and(|gap| {
                    gap.distance < near + max(travel.dot(gap.normal), 0.0)
                        && self.material(&a, &b, gap.normal, gap.point).is_some()
                });
        });
        touches
    }
}

impl<D: Dim> Piece<'_, D> {
    /// The radius that the part rolls on, if it can roll.
    pub fn rolling_radius(&self) -> Option<f32> {
        match *self.placed.shape {
            Shape::Ball { radius } | Shape::Capsule { radius, .. } => Some(radius),
            _ => None,
        }
    }

    /// The part's own +y, in the world.
    pub fn up(&self) -> D::Vector {
        D::rotate(self.placed.pose.rotation, D::Vector::unit(1))
    }
}
