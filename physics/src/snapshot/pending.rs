//! What is about to act on bodies: forces, targets, gravity, and faults.

use hecs::Entity;

use super::encoding::{Encode, record};
use super::slot::{check_pose, is_sane};
use super::{Corrupt, Restoring, Saving, Section, Stored, ValidationContext, require};
use crate::bodies::{
    BadValue, BodyKind, ForceDuration, ForceFields, Geometry, Motion, Quarantine, RadialSource,
    Rechecked,
};
use crate::math::{Pose, Quad};
use crate::shapes::Dim;

/// The fields in which a fault can be found between two imports.
const FAULTY_FIELDS: [&str; 9] = [
    "Transform.position",
    "Transform.rotation",
    "Velocity.linear",
    "Velocity.angular",
    "force",
    "torque",
    "impulse",
    "angular impulse",
    "teleport",
];

#[derive(Clone, Copy, Debug)]
pub struct Load<D: Dim> {
    pub body: u32,
    pub force: D::Vector,
    pub torque: D::Angular,
}

#[derive(Clone, Copy, Debug)]
pub struct Pull<D: Dim> {
    pub position: D::Vector,
    pub radius: f32,
    pub surface_gravity: f32,
}

/// A body that the next tick sets aside.
#[derive(Clone, Debug)]
pub struct Doomed {
    pub body: u32,
    pub field: String,
    pub problem: String,
}

#[derive(Clone, Debug, Default)]
pub struct Pending<D: Dim> {
    /// The forces that are held for a pass, for a tick and for a frame.
    pub loads: [Vec<Load<D>>; 3],
    /// The poses that kinematic bodies are to reach.
    pub targets: Vec<(u32, Pose<D>)>,
    /// The radial sources as the last pass had them. If the next finds others, sleepers wake.
    pub sources: Vec<Pull<D>>,
    /// The sources with a bad value, which have been reported.
    pub reported: Vec<Entity>,
    pub faults: Vec<Doomed>,
}

impl<D: Dim> Section for Pending<D> {
    fn save(&mut self, from: &Saving) {
        let (geometry, motion) = (from.get::<Geometry<D>>(), from.get::<Motion<D>>());
        for (saved, duration) in self.loads.iter_mut().zip(ForceDuration::ALL) {
            saved.clear();
            saved.extend(motion.forces.iter(duration).map(|(body, [force, torque])| Load {
                body: body as u32,
                force: force.get(),
                torque: torque.get(),
            }));
        }
        self.targets.clear();
        self.targets.extend(motion.targeted.iter().map(|body| (body as u32, motion.targets[body])));
        self.sources.clear();
        self.sources.extend(from.get::<ForceFields<D>>().sources.iter().map(|source| {
            let RadialSource { position, radius, surface_gravity, .. } = *source;
            Pull { position, radius, surface_gravity }
        }));
        let quarantine = from.get::<Quarantine>();
        quarantine.rejected(Rechecked::GravitySource).clone_into(&mut self.reported);
        self.faults.clear();
        self.faults.extend(quarantine.deferred.lock().iter().filter_map(|(entity, fault)| {
            let body = geometry.index_of(*entity)? as u32;
            Some(Doomed { body, field: fault.field.into(), problem: fault.problem.clone() })
        }));
    }

    fn restore(&self, to: &mut Restoring) {
        let (geometry, mut motion) = (to.get::<Geometry<D>>(), to.get::<Motion<D>>());
        for (duration, loads) in ForceDuration::ALL.into_iter().zip(&self.loads) {
            for &Load { body, force, torque } in loads {
                motion.open_forces(duration);
                motion.forces.cell(body as usize).set([Quad::new(force), Quad::new(torque)]);
            }
        }
        if !motion.target_driven.is_empty() {
            // Without this column, nothing is steered, nor stopped after it was.
            motion.targets.resize(geometry.len(), Pose::IDENTITY);
        }
        self.targets.iter().for_each(|&(body, pose)| motion.set_target(body as usize, pose));

        let mut quarantine = to.get::<Quarantine>();
        quarantine.restore_rejected(Rechecked::GravitySource, &self.reported);
        let faults = quarantine.deferred.get_mut();
        faults.clear();
        faults.extend(self.faults.iter().map(|Doomed { body, field, problem }| {
            let field = FAULTY_FIELDS.into_iter().find(|known| known == field).unwrap_or("a value");
            // The stored form has no flag: only leaving the world is deferred under this name.
            let out_of_bounds = field == "Transform.position";
            (
                geometry.entities[*body as usize],
                BadValue { field, problem: problem.clone(), out_of_bounds },
            )
        }));

        let mut fields = to.get::<ForceFields<D>>();
        fields.sources.clear();
        fields.sources.extend(self.sources.iter().map(|pull| {
            let Pull { position, radius, surface_gravity } = *pull;
            RadialSource { entity: Entity::DANGLING, position, radius, surface_gravity }
        }));
    }
}

impl<D: Dim> Stored for Pending<D> {
    fn validate(&mut self, context: &mut ValidationContext) -> Result<(), Corrupt> {
        for Load { body, force, torque } in self.loads.iter().flatten() {
            context.body(*body)?;
            require(is_sane(*force) && is_sane(*torque), "a force is not a number")?;
        }
        for (body, pose) in &self.targets {
            let kinematic = context.body(*body)?.kind == BodyKind::Kinematic;
            require(kinematic, "a body has a target, and is not kinematic")?;
            check_pose(pose)?;
        }
        for fault in &self.faults {
            context.body(fault.body)?;
            context.bodies[fault.body as usize].iter_mut().for_each(|body| body.doomed = true);
        }
        let sane = context.bodies.iter().flatten().all(|body| body.sane || body.doomed);
        require(sane, "a body has an impossible pose or velocity, and no fault")
    }
}

record!(Pending<D: Dim> { loads, targets, sources, reported, faults });
record!(Load<D: Dim> { body, force, torque });
record!(Pull<D: Dim> { position, radius, surface_gravity });
record!(Doomed { body, field, problem });
