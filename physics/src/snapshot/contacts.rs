//! The contacts that the last pass left, and those that are kept for sleepers.
//!
//! Only what outlives a pass is kept: where they touch, and how hard. The next pass works out
//! their materials again.

use super::encoding::{Encode, record};
use super::slot::is_sane;
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::BodySet;
use crate::ccd::SurfaceTouches;
use crate::contacts::{
    ContactCache, ContactManifold, ContactPoint, Contacts, SphereContact, SphereImpulse,
};
use crate::math::{Coordinates, Quad, Xyz};
use crate::shapes::Dim;

#[derive(Clone, Copy, Debug)]
pub struct CachedContact<C> {
    /// The body whose search found it, and the other.
    pub pair: [u32; 2],
    /// Tells apart the contacts of one pair.
    pub key: u32,
    pub shape: C,
}

/// The contacts of one kind, those of each owner together.
#[derive(Clone, Debug)]
pub struct ContactLists<C> {
    pub active: Vec<CachedContact<C>>,
    pub sleeping: Vec<CachedContact<C>>,
}

/// The one point at which a ball touches. The impulses are those of the last sub-step.
#[derive(Clone, Copy, Debug)]
pub struct SavedSphereContact<D: Dim> {
    pub normal: D::Vector,
    pub gap: f32,
    pub normal_impulse: f32,
    pub friction_impulse: D::Vector,
    /// Along the normal, over the whole pass.
    pub total_impulse: f32,
}

/// Up to four points that share a normal. With none, the pair is passing through a platform.
#[derive(Clone, Copy, Debug)]
pub struct SavedManifold<D: Dim> {
    /// Whether the normal points from the other body to the owner.
    pub reversed: bool,
    /// Whether it is passing through because it was asked to drop.
    pub dropping: bool,
    pub normal: D::Vector,
    /// From the centre of the body that the normal leaves, with the gap there.
    pub points: [Option<(D::Vector, f32)>; 4],
    pub normal_impulses: [f32; 4],
    pub friction_impulse: D::Vector,
    pub twist_impulse: f32,
    pub rolling_impulse: D::Angular,
    /// From the first centre to the second, and the numbers of both rotations, when it was solved.
    pub offset: D::Vector,
    pub rotations: [[f32; 4]; 2],
    /// How far the points have slipped since they were worked out.
    pub drift: f32,
    pub total_impulse: f32,
}

#[derive(Clone, Debug, Default)]
pub struct SavedContacts<D: Dim> {
    /// Between two balls.
    pub round: ContactLists<SavedSphereContact<D>>,
    /// Between a ball and a plain static body.
    pub sphere_static: ContactLists<SavedSphereContact<D>>,
    pub general: ContactLists<SavedManifold<D>>,
}

/// The saved form of one kind of contact.
pub trait SavedContact: Copy {
    type Live: Copy;

    fn of(owner: u32, live: &Self::Live) -> Self;
    fn live(&self, pair: [u32; 2]) -> Self::Live;
    fn is_sane(&self) -> bool;
}

impl<D: Dim> SavedContact for SavedSphereContact<D> {
    type Live = SphereContact;

    #[inline]
    fn of(_: u32, contact: &SphereContact) -> Self {
        Self {
            normal: contact.normal.get(),
            gap: contact.gap,
            normal_impulse: contact.impulse.normal,
            friction_impulse: contact.impulse.friction.get(),
            total_impulse: contact.total_impulse,
        }
    }

    #[inline]
    fn live(&self, _: [u32; 2]) -> SphereContact {
        SphereContact {
            normal: Xyz::new(self.normal),
            gap: self.gap,
            impulse: SphereImpulse {
                friction: Xyz::new(self.friction_impulse),
                normal: self.normal_impulse,
            },
            total_impulse: self.total_impulse,
            ..SphereContact::NONE
        }
    }

    fn is_sane(&self) -> bool {
        is_unit(self.normal)
            && self.normal_impulse >= 0.0
            && is_sane(self.friction_impulse)
            && [self.gap, self.normal_impulse, self.total_impulse].into_iter().all(is_sane)
    }
}

impl<D: Dim> SavedContact for SavedManifold<D> {
    type Live = ContactManifold;

    fn of(owner: u32, manifold: &ContactManifold) -> Self {
        Self {
            reversed: manifold.bodies[0] != owner,
            dropping: manifold.is_dropping(),
            normal: manifold.normal.get(),
            points: std::array::from_fn(|at| {
                manifold.points().get(at).map(|it| (it.arm.get(), it.gap))
            }),
            normal_impulses: manifold.normal_impulses,
            friction_impulse: manifold.friction_impulse.get(),
            twist_impulse: manifold.twist_impulse,
            rolling_impulse: manifold.rolling_impulse.get(),
            offset: manifold.offset.get(),
            rotations: manifold.rotations.map(|rotation| rotation.0),
            drift: manifold.drift,
            total_impulse: manifold.total_impulse,
        }
    }

    fn live(&self, [owner, other]: [u32; 2]) -> ContactManifold {
        let mut manifold = ContactManifold {
            bodies: if self.reversed { [other, owner] } else { [owner, other] },
            normal: Xyz::new(self.normal),
            dropping: self.dropping.into(),
            total_impulse: self.total_impulse,
            normal_impulses: self.normal_impulses,
            friction_impulse: Xyz::new(self.friction_impulse),
            twist_impulse: self.twist_impulse,
            rolling_impulse: Quad::new(self.rolling_impulse),
            offset: Xyz::new(self.offset),
            drift: self.drift,
            rotations: self.rotations.map(Quad),
            ..ContactManifold::NONE
        };
        for &(arm, gap) in self.points.iter().flatten() {
            manifold.points[manifold.len as usize] = ContactPoint { arm: Xyz::new(arm), gap };
            manifold.len += 1;
        }
        manifold
    }

    fn is_sane(&self) -> bool {
        let pushes = is_unit(self.normal) && self.normal_impulses.iter().all(|&it| it >= 0.0);
        (pushes || self.points.iter().all(Option::is_none))
            && [self.normal, self.friction_impulse, self.offset].into_iter().all(is_sane)
            && self.rotations.into_iter().flatten().chain([self.drift]).all(is_sane)
            && self.points.iter().flatten().all(|&(arm, gap)| is_sane(arm) && is_sane(gap))
            && self.normal_impulses.into_iter().all(is_sane)
            && [self.twist_impulse, self.total_impulse].into_iter().all(is_sane)
            && is_sane(self.rolling_impulse)
    }
}

fn is_unit(normal: impl Coordinates) -> bool {
    (normal.length() - 1.0).abs() < 1e-3
}

impl<C> Default for ContactLists<C> {
    fn default() -> Self {
        Self { active: Vec::new(), sleeping: Vec::new() }
    }
}

impl<C: SavedContact> ContactLists<C> {
    fn save(&mut self, cache: &ContactCache<C::Live>) {
        let saved = |(pair, key, live): ([u32; 2], u32, &C::Live)| CachedContact {
            pair,
            key,
            shape: C::of(pair[0], live),
        };
        self.active.clear();
        cache.lists().iter().for_each(|list| self.active.extend(list.keyed().map(saved)));
        self.sleeping.clear();
        self.sleeping.extend(cache.sleeping_keyed().map(saved));
    }

    fn restore(&self, cache: &mut ContactCache<C::Live>, bodies: usize) {
        let live = |it: &CachedContact<C>| (it.pair, it.key, it.shape.live(it.pair));
        cache.reinstate(self.active.iter().map(live), self.sleeping.iter().map(live), bodies);
    }

    fn check(&self, context: &ValidationContext) -> Result<(), Corrupt> {
        for CachedContact { pair, shape, .. } in self.active.iter().chain(&self.sleeping) {
            pair.iter().try_for_each(|&body| context.check_settled(body))?;
            require(pair[0] != pair[1], "a body touches itself")?;
            // Whatever wrecked a body may have wrecked its contacts, which are never read again.
            let is_going = |body: &u32| context.bodies[*body as usize].is_none_or(|it| it.doomed);
            require(
                shape.is_sane() || pair.iter().any(is_going),
                "a contact has an impossible normal or impulse",
            )?;
        }
        let mut has_contacts = vec![false; context.bodies.len()];
        for own in self.sleeping.chunk_by(|a, b| a.pair[0] == b.pair[0]) {
            let is_split = std::mem::replace(&mut has_contacts[own[0].pair[0] as usize], true);
            require(!is_split, "a sleeper's contacts are not together")?;
        }
        Ok(())
    }
}

impl<D: Dim> Section for SavedContacts<D> {
    fn save(&mut self, from: &Saving) {
        let contacts = from.get::<Contacts<D>>();
        self.round.save(&contacts.round);
        self.sphere_static.save(&contacts.sphere_static);
        self.general.save(&contacts.general);
    }

    fn restore(&self, to: &mut Restoring) {
        let (mut contacts, bodies) = (to.get::<Contacts<D>>(), to.get::<BodySet<D>>().committed);
        contacts.forget_blocks();
        self.round.restore(&mut contacts.round, bodies);
        self.sphere_static.restore(&mut contacts.sphere_static, bodies);
        self.general.restore(&mut contacts.general, bodies);
        to.get::<SurfaceTouches<D>>().0.iter_mut().for_each(Vec::clear);
    }
}

impl<D: Dim> Stored for SavedContacts<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        self.round.check(context)?;
        self.sphere_static.check(context)?;
        self.general.check(context)
    }
}

record!(SavedContacts<D: Dim> { round, sphere_static, general });
record!(ContactLists<C: Encode> { active, sleeping });
record!(CachedContact<C: Encode> { pair, key, shape });
record!(SavedSphereContact<D: Dim> { normal, gap, normal_impulse, friction_impulse, total_impulse });
record!(SavedManifold<D: Dim> {
    reversed, dropping, normal, points, normal_impulses, friction_impulse, twist_impulse,
    rolling_impulse, offset, rotations, drift, total_impulse,
});
