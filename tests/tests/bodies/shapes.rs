//! The shapes and surfaces whose constructors differ between the dimensions.

pub mod d2 {
    use scree_tests::d2::*;

    /// A trapezium 1 high, wider at its foot.
    pub fn frustum() -> Collider {
        Collider::polygon(&[xy(-0.8, -0.5), xy(0.8, -0.5), xy(0.6, 0.5), xy(-0.6, 0.5)]).unwrap()
    }

    pub fn round_surface(radius: f32) -> Surface {
        Surface::circle(radius)
    }

    pub fn round_room(radius: f32) -> Surface {
        Surface::inside_circle(radius)
    }
}

pub mod d3 {
    use scree_tests::d3::*;

    /// A cut-off pyramid 1 high, wider at its foot.
    pub fn frustum() -> Collider {
        let ring = |half: f32, y| {
            [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
                .map(|(x, z)| xyz(x * half, y, z * half))
        };
        Collider::hull(&[ring(0.8, -0.5), ring(0.6, 0.5)].concat()).unwrap()
    }

    pub fn round_surface(radius: f32) -> Surface {
        Surface::sphere(radius)
    }

    pub fn round_room(radius: f32) -> Surface {
        Surface::inside_sphere(radius)
    }
}
