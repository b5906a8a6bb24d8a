//! One mechanism's joints as one linear system.
//!
//! Each row is a spring, as in a sweep, but is weighted for the whole mechanism's mass. Stepping
//! them all implicitly means solving (M + Jᵀ W J) Δv = Jᵀ λ, which has a block for each body and
//! needs no care for redundant rows. Limits and motors are [terms](super::term) with bounds, whose
//! states are found by block pivoting (Júdice and Pires, 1994).

use super::super::batch::{Batch, RowStore};
use super::link::{Link, Row, SHORTEST, Scale, Sway, of_lane};
use super::matrix::{Column, Matrix, column};
use super::mechanisms::Mechanism;
use super::node::Node;
use super::term::Term;
use crate::math::{Coordinates, F32x8, LANES, max};
use crate::shapes::Dim;
use crate::solver::colour::EMPTY;
use crate::solver::context::PrepareContext;
use crate::solver::phases::{Footprint, SolverIndices};

/// A mechanism is torn while a joint is open by this share of its span.
const TORN: f32 = 0.25;
/// The inertia that its bodies then get in all, over about that of the whole.
const BRAKE: f32 = 4.0;

pub struct DirectSystem<D: Dim> {
    pub batches: Vec<Batch<D>>,
    pub store: RowStore<D>,
    /// The nodes, eight at a time.
    pub(super) indices: Vec<SolverIndices>,
    pub(super) nodes: Vec<Node>,
    pub(super) links: Vec<Link<D>>,
    pub(super) rows: Vec<Row>,
    pub(super) terms: Vec<Term>,
    pub(super) matrix: Matrix<D>,
    pub(super) is_factored: bool,
    pub(super) changes: Vec<Column>,
    pub(super) scale: Scale,
    /// The inertia that keeps each body from turning while the mechanism is torn; otherwise zero.
    /// Being dragged shut would lift it again and again, and leave it the speed of every fall.
    pub(super) brake: f64,
}

impl<D: Dim> Default for DirectSystem<D> {
    fn default() -> Self {
        Self {
            batches: Vec::new(),
            store: RowStore::default(),
            indices: Vec::new(),
            nodes: Vec::new(),
            links: Vec::new(),
            rows: Vec::new(),
            terms: Vec::new(),
            matrix: Matrix::default(),
            is_factored: false,
            changes: Vec::new(),
            scale: Scale::default(),
            brake: 0.0,
        }
    }
}

impl<D: Dim> DirectSystem<D> {
    pub fn clear(&mut self) {
        self.batches.clear();
        self.store.clear();
        self.indices.clear();
        self.nodes.clear();
        self.links.clear();
        self.rows.clear();
        self.terms.clear();
    }

    /// Lays the system out, once it has been given the mechanism's batches.
    #[inline(never)]
    pub fn prepare(
        &mut self,
        mechanism: &Mechanism,
        dummy_index: u32,
        footprint: &mut Footprint,
        context: &PrepareContext<D>,
    ) {
        let PrepareContext { solver_bodies, geometry, motion, joints, step, .. } = *context;
        let elimination = mechanism.elimination.as_ref().expect("a direct mechanism has one");
        self.matrix.pattern.copy_from(&elimination.pattern);
        self.indices.extend(elimination.bodies.chunks(LANES).map(|bodies| {
            let index = |lane| bodies.get(lane).map(|&body| solver_bodies.index_of(body));
            footprint.claim(std::array::from_fn(|lane| index(lane).unwrap_or(dummy_index)))
        }));

        let (origin, mut span) = (geometry.centre(mechanism.root as usize), 0.0);
        let (mut mass, mut widest) = (0.0, 0.0);
        for &body in &elimination.bodies {
            let masses = &solver_bodies.inverse_masses[solver_bodies.index_of(body) as usize];
            let body = body as usize;
            let (linear, angular) = (motion.velocity(body), motion.spin(body));
            let velocity = column::<D>(|axis| linear.axis(axis), |axis| angular.axis(axis));
            self.nodes.push(Node::new::<D>(masses, velocity));
            mass += geometry.properties[body].mass;
            span = max(span, (geometry.centre(body) - origin).length() + geometry.radius(body));
        }

        for (nth, batch) in self.batches.iter().enumerate() {
            let (layout, start) = (batch.layout, batch.ends.start::<F32x8>());
            for (lane, &joint) in batch.ends.joints.iter().enumerate() {
                if joint == EMPTY {
                    continue;
                }
                let nodes = joints.sims[joint as usize].bodies.map(|it| elimination.node_of(it));
                let (first, arms) =
                    (self.rows.len(), start.arms.each_ref().map(|arm| of_lane::<D>(arm, lane)));
                let error = joints.sims[joint as usize].warm_start.errors[0];
                widest = max(
                    widest,
                    if layout.is_pinned { of_lane::<D>(&start.gap, lane).length() } else { error },
                );
                let sway = layout.is_distance().then(Sway::default);
                let driven = layout.locks()..layout.locks() + layout.drives();
                for row in 0..driven.end + D::AXES * usize::from(sway.is_some()) {
                    let start = self.terms.len();
                    self.terms
                        .resize(start + if driven.contains(&row) { 4 } else { 1 }, Term::default());
                    self.rows.push(Row { terms: start..self.terms.len(), ..Row::default() });
                }
                for side in (0..2).filter(|&side| nodes[side].is_some()) {
                    span = max(span, arms[side].length());
                }
                let (rows, inverse_inertias, seconds) =
                    (first..self.rows.len(), [0.0; 2], step.seconds.into());
                self.links.push(Link {
                    batch: nth,
                    lane,
                    nodes,
                    rows,
                    arms,
                    inverse_inertias,
                    seconds,
                    sway,
                });
            }
        }
        self.scale = Scale { mass, span: max(span, SHORTEST * step.metre) };
        let brake = BRAKE * mass * span * span / self.nodes.len() as f32;
        self.brake = if widest > TORN * self.scale.span { brake.into() } else { 0.0 };
    }
}
