//! What is shown of the engine's own state: colours that tell something, debug lines, and order.

use scree_physics::DebugView;
use scree_physics::generic::{DebugDraw, DebugLine};
use scree_physics::scheduler::{Local, SystemParam};

use super::dimension::ViewDim;
use super::picture::Instance;
use super::picture::palette::Colouring;

const LINE_OPACITY: u8 = 210;

pub struct Overlay {
    pub colouring: Colouring,
    pub lines: DebugView,
    pub shows_order: bool,
    pub shows_editor: bool,
}

#[derive(SystemParam)]
pub struct Lines<'a, D: ViewDim> {
    debug: DebugDraw<'a, D>,
    buffer: Local<'a, Vec<DebugLine<D>>>,
}

impl Overlay {
    pub fn new(colouring: Colouring, shows_order: bool, shows_editor: bool) -> Self {
        let mut lines = DebugView::NONE;
        // A rope has no other shape, and queries are only recorded when the settings ask.
        (lines.joints, lines.queries) = (true, true);
        Self { colouring, lines, shows_order, shows_editor }
    }

    pub fn draw<D: ViewDim>(&self, mut lines: Lines<D>, onto: &mut Vec<Instance>) {
        lines.debug.lines(self.lines, &mut lines.buffer);
        onto.extend(lines.buffer.iter().map(
            |&DebugLine { from, to, colour: [r, g, b], .. }| {
                Instance::line(D::lift(from), D::lift(to), [r, g, b, LINE_OPACITY])
            },
        ));
    }
}
