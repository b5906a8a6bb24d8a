//! What may be in one character's way in this pass.

use crate::bodies::{BitSet, Flags, Motion};
use crate::contacts::{CollisionContext, LANDING_COSINE, PlacedPart};
use crate::math::{Aabb, Coordinates, Pose, clamp, max};
use crate::shapes::{Dim, Placed, separation};

/// The world at the start of a pass.
#[derive(Clone, Copy)]
pub struct Environment<'a, D: Dim> {
    pub context: CollisionContext<'a, D>,
    pub motion: &'a Motion<D>,
    /// The bodies that are characters.
    pub characters: &'a BitSet,
}

/// How an obstacle and a character give way to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObstacleKind {
    /// Static, or kinematic and at rest. Nothing ever puts a character into one of these.
    Fixed,
    /// Kinematic and moving. It shoves the character.
    Moving,
    /// Another character. Each gives way by half.
    Peer,
    /// Dynamic. The solver keeps it out of the character.
    Loose,
}

/// A part of another body that one part of the character cannot enter.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<D: Dim> {
    pub body: usize,
    pub part: usize,
    pub own_part: usize,
    pub kind: ObstacleKind,
    /// Where the part is expected to be at the end of the pass.
    pub pose: Pose<D>,
    /// The box round it there.
    pub aabb: Aabb<D>,
    /// The side that is solid, if it is a one-way platform.
    pub one_way: Option<D::Vector>,
}

impl<D: Dim> Obstacle<D> {
    /// Whether the obstacle is solid where `normal` points out of it.
    pub fn is_solid_towards(&self, normal: D::Vector) -> bool {
        self.one_way.is_none_or(|up| normal.dot(up) > LANDING_COSINE)
    }
}

/// Where to look for one character's obstacles.
#[derive(Clone, Copy)]
pub struct ObstacleSearch<D: Dim> {
    pub body: usize,
    /// All that it can reach in this pass.
    pub region: Aabb<D>,
    /// The body that it stands on, and how far that carries it.
    pub ride: Option<(usize, D::Vector)>,
    /// The gap that it keeps.
    pub gap: f32,
}

impl<'a, D: Dim> Environment<'a, D> {
    /// The obstacle's shape, where it is expected to be.
    pub fn placed(&self, obstacle: &Obstacle<D>) -> Placed<'a, D> {
        let part =
            &self.context.geometry.properties[obstacle.body].collider_def.parts[obstacle.part];
        Placed { shape: &part.shape, pose: obstacle.pose }
    }

    /// How far this pass takes the point of a body that is now at `point`, if nothing stops it.
    pub fn travel(&self, body: usize, point: D::Vector) -> D::Vector {
        let (geometry, seconds) = (self.context.geometry, self.context.params.seconds);
        let (shift, turn) =
            (self.motion.velocity(body) * seconds, self.motion.spin(body) * seconds);
        if turn == D::Angular::ZERO {
            return shift;
        }
        let arm = point - geometry.centre(body);
        shift + (D::rotate(D::turned(D::NO_ROTATION, turn), arm) - arm)
    }

    /// Adds the parts of `body` that may be in a character's way.
    pub fn add_obstacles(
        &self,
        search: &ObstacleSearch<D>,
        body: usize,
        found: &mut Vec<Obstacle<D>>,
    ) {
        let (geometry, region) = (self.context.geometry, &search.region);
        if geometry.ignore_each_other(search.body, body)
            || geometry.joint_disables_collision(search.body, body)
                && geometry.flags[body].has(Flags::DYNAMIC)
        {
            return;
        }
        let origin = geometry.origin(body);
        geometry.properties[body].parts_near(
            &origin,
            || *region,
            |index, part| {
                let other = PlacedPart { body, index, part, placed: part.placed(&origin) };
                if !part.sensor && other.placed.shape.aabb(&other.placed.pose).meets(region) {
                    found.extend(
                        self.pieces(search.body).filter_map(|own| self.judge(search, &own, &other)),
                    );
                }
            },
        );
    }

    pub fn pieces(&self, body: usize) -> impl Iterator<Item = PlacedPart<'a, D>> + use<'a, D> {
        let origin = self.context.geometry.origin(body);
        let parts = self.context.geometry.properties[body].solid_parts();
        parts.map(move |(index, part)| PlacedPart {
            body,
            index,
            part,
            placed: part.placed(&origin),
        })
    }

    fn judge(
        &self,
        search: &ObstacleSearch<D>,
        own: &PlacedPart<D>,
        other: &PlacedPart<D>,
    ) -> Option<Obstacle<D>> {
        let CollisionContext { geometry, params, .. } = self.context;
        if !params.collides(own.part.layer.index(), other.part.layer.index()) {
            return None;
        }
        let gap = || separation(own.placed, other.placed, 2.0 * search.region.half_size().length());
        // Once a character is in a one-way platform, it passes until it is clear of it.
        let passes = other.part.one_way
            && (geometry.is_dropping(own.body) || gap().is_some_and(|gap| gap.distance < 0.0));
        let filters =
            |piece: &PlacedPart<D>| geometry.properties[piece.body].collider_def.filter_contacts;
        let dropped = (filters(own) || filters(other))
            && gap().is_some_and(|gap| {
                self.context.material(own, other, gap.normal, gap.point).is_none()
            });
        if passes || dropped {
            return None;
        }

        let (kind, mut pose) = (self.kind(other.body), other.placed.pose);
        let travel = self.travel(other.body, pose.position);
        if kind == ObstacleKind::Moving
            || search.ride.is_some_and(|(ground, _)| ground == other.body)
        {
            let turn = self.motion.spin(other.body) * params.seconds;
            if turn != D::Angular::ZERO {
                pose.rotation = D::turned(pose.rotation, turn);
            }
            pose.position += travel;
        } else if kind != ObstacleKind::Fixed {
            // What keeps up with the character's ground is taken to ride along.
            let carry = search.ride.map_or(D::Vector::ZERO, |(_, carry)| carry);
            let share = travel.dot(carry) / max(carry.length_squared(), f32::MIN_POSITIVE);
            let along = carry * clamp(share, 0.0, 1.0);
            pose.position += along;
            // Two characters that approach each other may each close half of the gap.
            if let Some(gap) = (kind == ObstacleKind::Peer).then(gap).flatten() {
                let half = max(0.5 * (gap.distance - search.gap), 0.0);
                pose.position -= gap.normal * clamp((along - travel).dot(gap.normal), 0.0, half);
            }
        }
        Some(Obstacle {
            body: other.body,
            part: other.index,
            own_part: own.index,
            kind,
            pose,
            aabb: other.placed.shape.aabb(&pose),
            one_way: other.part.one_way.then(|| params.top::<D>(other.placed.pose.rotation)),
        })
    }

    pub fn kind(&self, body: usize) -> ObstacleKind {
        let flags = self.context.geometry.flags[body];
        if flags.has(Flags::DYNAMIC) {
            ObstacleKind::Loose
        } else if self.characters.contains(body) {
            ObstacleKind::Peer
        } else if flags.has(Flags::KINEMATIC) && self.motion.is_moving(body) {
            ObstacleKind::Moving
        } else {
            ObstacleKind::Fixed
        }
    }
}
