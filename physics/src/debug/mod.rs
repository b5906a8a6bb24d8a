//! The simulation as coloured lines, for any renderer.

mod contacts;
mod joints;
mod line;
mod queries;
mod vehicles;
mod world;

use hecs::Entity;
use scree_scheduler::{Query, Res, SystemParam};

use self::contacts::ContactPoints;
pub use self::contacts::DebugContact;
use self::line::Pen;
pub use self::line::{DebugLine, DebugView};
use crate::bodies::{Geometry, StepParams};
use crate::contacts::Contacts;
use crate::map::Map;
use crate::queries::QueryRecorder;
use crate::shapes::Dim;
use crate::solver::Joints;
use crate::vehicles::Vehicle;

/// The length of a drawn normal, in metres.
const MARK: f32 = 0.25;

/// Draws what the simulation sees. A system parameter.
///
/// Bodies are drawn at their true poses, which a `RenderTransform` trails by up to a tick.
///
/// ```
/// # use scree_physics::d3::prelude::*;
/// # fn draw_line(_: Vec3, _: Vec3, _: [u8; 3]) {}
/// #[system(group = Presentation)]
/// fn draw_physics(debug: DebugDraw, mut lines: Local<Vec<DebugLine>>) {
///     debug.lines(DebugView::ALL, &mut lines);
///     for line in lines.iter() {
///         draw_line(line.from, line.to, line.colour);
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct DebugDraw<'a, D: Dim> {
    geometry: Res<'a, Geometry<D>>,
    map: Res<'a, Map<D>>,
    contacts: Res<'a, Contacts<D>>,
    joints: Res<'a, Joints<D>>,
    vehicles: Query<'a, (Entity, &'static Vehicle<D>)>,
    answers: Res<'a, QueryRecorder<D>>,
    params: Res<'a, StepParams>,
}

impl<D: Dim> DebugDraw<'_, D> {
    /// Replaces what is in `lines` with a drawing of what `view` asks for. With a buffer that is
    /// kept from frame to frame, it allocates only when the drawing grows.
    pub fn lines(&self, view: DebugView, lines: &mut Vec<DebugLine<D>>) {
        lines.clear();
        let pen = &mut Pen { lines, colour: [0; 3], mark: MARK * self.params.metre };
        if view.cells {
            world::cells(pen, &self.map);
        }
        if view.colliders {
            world::colliders(pen, &self.geometry);
        }
        if view.pairs {
            world::pairs(pen, &self.geometry, &self.contacts);
        }
        if view.contacts {
            world::contacts(pen, self.contact_points());
        }
        if view.joints {
            joints::joints(pen, &self.geometry, &self.joints);
            for (entity, vehicle) in self.vehicles.iter() {
                if let Some(body) = self.geometry.index_of(entity) {
                    vehicles::vehicle(pen, &self.geometry.origin(body), vehicle);
                }
            }
        }
        if view.queries {
            queries::queries(pen, &self.answers.record.lock(), self.params.limit);
        }
    }

    /// Every point at which an entity's body touches another, awake or asleep, whether or not it
    /// reports contacts. It searches all contacts, so it is for tools; a game uses `Touching`.
    pub fn contacts_of(&self, entity: Entity) -> Vec<DebugContact<D>> {
        self.geometry.index_of(entity).map_or(Vec::new(), |body| self.contact_points().of(body))
    }

    fn contact_points(&self) -> ContactPoints<'_, D> {
        let near = self.params.widest_margin();
        ContactPoints { geometry: &self.geometry, contacts: &self.contacts, near }
    }
}
