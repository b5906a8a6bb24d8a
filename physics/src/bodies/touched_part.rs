//! Which part of a collider, and which of its elements, a contact is on.

use super::{Geometry, Part};
use crate::math::{Aabb, Pose};
use crate::settings::Layer;
use crate::shapes::{Dim, Placed, Shape, separation};

/// The part of a collider that a contact is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TouchedPart {
    pub(crate) index: u32,
    pub(crate) element: Option<u32>,
    pub(crate) material: u8,
    pub(crate) layer: Layer,
}

impl TouchedPart {
    /// What is told where nothing is known.
    pub(crate) const FIRST: Self =
        Self { index: 0, element: None, material: 0, layer: Layer::DEFAULT };

    pub(crate) fn new<D: Dim>(index: usize, part: &Part<D>, element: Option<u32>) -> Self {
        let material = element.map_or(0, |element| part.material_number(element));
        Self { index: index as u32, element, material, layer: part.layer }
    }

    /// Its position in its compound, and otherwise 0.
    pub fn index(&self) -> usize {
        self.index as usize
    }

    /// For a mesh or chain, the position of the triangle or segment in the list that it was made
    /// from; for a height field or grid, that of the cell.
    pub fn element(&self) -> Option<usize> {
        self.element.map(|element| element as usize)
    }

    /// The number of that element's material, and otherwise 0.
    pub fn material(&self) -> u8 {
        self.material
    }

    /// The part's own layer.
    pub fn layer(&self) -> Layer {
        self.layer
    }
}

impl<D: Dim> Geometry<D> {
    /// The solid part of a body whose skin is nearest a point.
    ///
    /// Contacts do not keep their parts: few are ever asked for them, and all would pay for the room.
    pub fn part_at(&self, body: usize, point: D::Vector) -> TouchedPart {
        let (properties, origin) = (&*self.properties[body], self.origin(body));
        if properties.parts().is_empty() {
            return TouchedPart::FIRST;
        }
        let mut nearest: Option<(f32, usize)> = None;
        let dot = Placed { shape: &Shape::Ball { radius: 0.0 }, pose: Pose::at(point) };
        let reaches = [1e-3, 0.03, 4.0].map(|share| share * properties.outer_radius);
        for reach in reaches.into_iter().filter(|_| properties.parts().len() > 1) {
            properties.parts_near(
                &origin,
                || Aabb::of_ball(point, reach),
                |index, part| {
                    let gap =
                        (!part.sensor).then(|| separation(dot, part.placed(&origin), f32::MAX));
                    let found = gap.flatten().map(|gap| (gap.distance.abs(), index));
                    if found.is_some() && (nearest.is_none() || found < nearest) {
                        nearest = found;
                    }
                },
            );
            if nearest.is_some_and(|(distance, _)| distance <= reach || !properties.has_part_tree())
            {
                break;
            }
        }
        let index = nearest.map_or(0, |(_, index)| index);
        let part = &properties.parts()[index];
        TouchedPart::new(index, part, part.placed(&origin).element_near(point))
    }
}
