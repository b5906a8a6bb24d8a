//! Eight vehicles in one pass, a lane each.

use super::tyre::Tyres;
use crate::math::{F32x8, Space, WideCoordinates};
use crate::shapes::Dim;

type Vectors<D> = <D as Space>::WideVector<F32x8>;
type Angulars<D> = <D as Space>::WideAngular<F32x8>;

pub struct Batch<D: Dim> {
    pub bodies: Bodies<D>,
    wheels: Vec<Wheels<D>>,
    /// As many as the vehicle with the most has. The lanes of those that another lacks are zero.
    used: usize,
}

/// The vehicles' bodies. Vectors are along the world's axes.
#[derive(Clone, Copy)]
pub struct Bodies<D: Dim> {
    pub forward: Vectors<D>,
    pub up: Vectors<D>,
    pub velocity: Vectors<D>,
    pub spin: Angulars<D>,
    /// What all but the wheels add to those in the pass.
    pub gain: Vectors<D>,
    pub spin_gain: Angulars<D>,
    pub inv_mass: Vectors<D>,
    /// By columns.
    pub inv_inertia: [Angulars<D>; 3],
    /// The speed of a tread at which the drive has faded.
    pub top_speed: F32x8,
    /// 1 in a vehicle's first pass, in which its wheels take up the speed that it was spawned with.
    pub is_new: F32x8,
    /// Left by the solve: the sum of the wheels' forces, and its torque.
    pub force: Vectors<D>,
    pub torque: Angulars<D>,
}

/// One wheel of each vehicle.
#[derive(Clone, Copy)]
pub struct Wheels<D: Dim> {
    pub rolling: Rolling,
    pub suspension: Suspension,
    pub contact: Contact<D>,
    pub tyres: Tyres,
    /// Along the normal, forwards, and to the left.
    pub rows: [Row<D>; 3],
}

#[derive(Clone, Copy, Default)]
pub struct Rolling {
    /// At first the angle of a wheel on the middle line, and then the wheel's own.
    pub steering: F32x8,
    /// How far it is to the left of the point that the vehicle turns by, over how far ahead.
    pub offset: F32x8,
    pub torque: F32x8,
    /// The share of the speed of travel at which slip gives all the grip.
    pub peak_slip: F32x8,
    pub spin: F32x8,
    pub angle: F32x8,
    /// Left by the solve: the sine and cosine of half of the steering, and of half of the angle.
    pub half_steering: [F32x8; 2],
    pub half_angle: [F32x8; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Suspension {
    /// It may be beyond the travel.
    pub compression: F32x8,
    pub travel: F32x8,
    pub stiffness: F32x8,
    pub damping: F32x8,
    /// Its impulse if it did not move, and what each unit of speed takes off that. They start as the
    /// anti-roll bars' part.
    pub preload: F32x8,
    pub drag: F32x8,
    /// The least speed along the normal that the end of the travel allows.
    pub least_speed: F32x8,
}

/// All zero for a wheel in the air.
#[derive(Clone, Copy)]
pub struct Contact<D: Dim> {
    pub normal: Vectors<D>,
    /// From the vehicle's centre of mass.
    pub arm: Vectors<D>,
    /// Of the ground's surface.
    pub velocity: Vectors<D>,
    /// What an impulse adds to that, by columns.
    pub response: [Vectors<D>; 3],
    /// On the vehicle: at first in the last pass, and then in this one.
    pub force: Vectors<D>,
    /// Left by the solve.
    pub load: F32x8,
    pub slips: [F32x8; 2],
}

/// One direction at one contact.
#[derive(Clone, Copy)]
pub struct Row<D: Dim> {
    pub direction: Vectors<D>,
    pub lever: Angulars<D>,
    /// What a unit of impulse adds to the body's spin.
    pub spin: Angulars<D>,
    /// The ground's speed, if the impulse were zero.
    pub ground_speed: F32x8,
    /// What a unit of impulse adds to the speed over the ground: through the body, and in all.
    pub own_inv_mass: F32x8,
    pub inv_mass: F32x8,
    pub impulse: F32x8,
}

impl<D: Dim> Batch<D> {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// The first `count` wheels, for one more vehicle.
    #[inline]
    pub fn make_room(&mut self, count: usize) -> &mut [Wheels<D>] {
        if self.used < count {
            self.wheels.resize_with(count.max(self.wheels.len()), Wheels::default);
            // The solve sets all of the rows.
            for wheel in &mut self.wheels[self.used..count] {
                let Wheels { rolling, suspension, contact, tyres, .. } = Wheels::default();
                (wheel.rolling, wheel.suspension) = (rolling, suspension);
                (wheel.contact, wheel.tyres) = (contact, tyres);
            }
            self.used = count;
        }
        &mut self.wheels[..count]
    }

    pub fn wheels(&self) -> &[Wheels<D>] {
        &self.wheels[..self.used]
    }

    #[inline(always)]
    pub fn parts_mut(&mut self) -> (&mut Bodies<D>, &mut [Wheels<D>]) {
        (&mut self.bodies, &mut self.wheels[..self.used])
    }
}

impl<D: Dim> Default for Batch<D> {
    fn default() -> Self {
        let (zero, vector, angular) = (F32x8::ZERO, Vectors::<D>::zero(), Angulars::<D>::zero());
        let bodies = Bodies {
            forward: vector,
            up: vector,
            velocity: vector,
            spin: angular,
            gain: vector,
            spin_gain: angular,
            inv_mass: vector,
            inv_inertia: [angular; 3],
            top_speed: zero,
            is_new: zero,
            force: vector,
            torque: angular,
        };
        Self { bodies, wheels: Vec::new(), used: 0 }
    }
}

impl<D: Dim> Default for Wheels<D> {
    #[inline(always)]
    fn default() -> Self {
        let (zero, vector, angular) = (F32x8::ZERO, Vectors::<D>::zero(), Angulars::<D>::zero());
        Self {
            rolling: Rolling::default(),
            suspension: Suspension::default(),
            contact: Contact {
                normal: vector,
                arm: vector,
                velocity: vector,
                response: [vector; 3],
                force: vector,
                load: zero,
                slips: [zero; 2],
            },
            tyres: Tyres::default(),
            rows: [Row {
                direction: vector,
                lever: angular,
                spin: angular,
                ground_speed: zero,
                own_inv_mass: zero,
                inv_mass: zero,
                impulse: zero,
            }; 3],
        }
    }
}
