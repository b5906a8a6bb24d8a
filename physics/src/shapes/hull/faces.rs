//! What a search for the hull works with, and finds.

/// A point or direction while a hull is built. In 2D the third coordinate is zero.
pub type Point = glam::DVec3;

/// A face: its outward unit normal, and its corners as indices of the given points.
pub type Polygon = (Point, Vec<u32>);

/// What a search for the hull finds.
pub struct HullFaces {
    pub faces: Vec<Polygon>,
    /// The surface as triangles, or in 2D segments. Unlike merged faces, these never overlap.
    pub simplices: Vec<[u32; 3]>,
}
