//! Geometric stiffness, for a mechanism that is solved directly.
//!
//! A force F on an arm r turns a body back like a spring of stiffness F r, and so it does a rod of
//! that length (Tournier, Nesme, Gilles and Faure, 2015). Where that would swing it faster than the
//! sub-steps, it gets just enough damping to be stable (Andrews, Teichmann and Kry, 2017). A damper
//! to the world would also stop the slow swing of the load. So this one acts on a flywheel, which
//! keeps up with such a swing and no more.

/// The most that the square of the angle of a swing in a sub-step may be. It is stable up to 4, and
/// the force may grow.
const MAX_SWING: f64 = 0.5;
/// A solve is made again if it finds a swing of this many times that.
const OVERLOAD: f64 = 2.0;
/// The share of its lag that a flywheel makes up in a sub-step.
const CATCH_UP: f64 = 0.5;
/// The share of its size that it keeps in a sub-step, once the force has gone.
const RETENTION: f64 = 0.8;
/// The most that the square of its speed may be, over that of the mechanism's swing.
const FASTEST: f64 = 2.0;

/// What must be added to an `inertia`, which has a spring of `stiffness` for each sub-step squared.
pub fn size(stiffness: f64, inertia: f64, last: f64) -> f64 {
    let (needed, kept) = (stiffness / MAX_SWING - inertia, last * RETENTION);
    if needed > kept { needed } else { kept }
}

pub fn is_overloaded(stiffness: f64, inertia: f64) -> bool {
    stiffness > inertia * OVERLOAD * MAX_SWING
}

/// Has a flywheel's speed follow its body's. A flywheel that grows brings its energy from nowhere,
/// so it is kept to about the speed of the whole mechanism's swing, whose square is `swing_squared`.
pub fn follow(flywheel: &mut [f64], body: &[f64], swing_squared: f64) {
    for (own, speed) in flywheel.iter_mut().zip(body) {
        *own += (speed - *own) * CATCH_UP;
    }
    let (squared, most) = (flywheel.iter().map(|it| it * it).sum::<f64>(), swing_squared * FASTEST);
    if squared > most {
        flywheel.iter_mut().for_each(|own| *own *= (most / squared).sqrt());
    }
}
