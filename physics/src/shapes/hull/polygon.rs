//! The convex outline of points in a plane, by Andrew's monotone chain (1979).

use super::faces::{HullFaces, Point, Polygon};

/// The sides of the convex polygon round points in the plane z = 0, unless they lie on one line.
pub(super) fn hull_of(points: &[Point], tolerance: f64) -> Option<HullFaces> {
    let corners = outline(points, (0..points.len() as u32).collect(), Point::Z, tolerance)?;
    let side = |corner: usize| {
        let (from, to) = (corners[corner], corners[(corner + 1) % corners.len()]);
        let outward = (points[to as usize] - points[from as usize]).cross(Point::Z);
        (outward / outward.length(), vec![from, to])
    };
    let faces: Vec<Polygon> = (0..corners.len()).map(side).collect();
    let simplices = faces.iter().map(|(_, ends)| [ends[0], ends[1], ends[1]]).collect();
    Some(HullFaces { faces, simplices })
}

/// Those of `chosen` that are corners of their outline, anticlockwise about `normal`, and stand
/// out from it by more than `tolerance`. `None` if fewer than three do.
pub(super) fn outline(
    points: &[Point],
    mut chosen: Vec<u32>,
    normal: Point,
    tolerance: f64,
) -> Option<Vec<u32>> {
    // Seen along the nearest axis, the coordinates that are left need no rounding.
    let size = normal.abs();
    let axis = if size.z >= size.x && size.z >= size.y { 2 } else { usize::from(size.y > size.x) };
    let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
    let flat = |index: u32| (points[index as usize][x] + 0.0, points[index as usize][y] + 0.0);
    chosen.sort_by(|&a, &b| flat(a).0.total_cmp(&flat(b).0).then(flat(a).1.total_cmp(&flat(b).1)));
    chosen.dedup_by_key(|index| flat(*index));
    // Twice the area of a triangle, and the length of the side opposite its middle corner.
    let turn = |[a, b, c]: [u32; 3]| {
        let (a, b, c) = (flat(a), flat(b), flat(c));
        let (across, up) = (c.0 - a.0, c.1 - a.1);
        ((b.0 - a.0) * up - (b.1 - a.1) * across, (across * across + up * up).sqrt())
    };

    let mut corners: Vec<u32> = Vec::new();
    for _lower_then_upper in 0..2 {
        let floor = corners.len();
        for &next in &chosen {
            while matches!(corners[floor..], [.., a, b] if turn([a, b, next]).0 <= 0.0) {
                corners.pop();
            }
            corners.push(next);
        }
        corners.pop();
        chosen.reverse();
    }

    // Blunt corners go, but never two neighbours in one round: a fine curve must not melt away.
    while corners.len() >= 3 {
        let count = corners.len();
        let mut keep = vec![true; count];
        for corner in 0..count {
            let (before, after) = ((corner + count - 1) % count, (corner + 1) % count);
            let (area, base) = turn([corners[before], corners[corner], corners[after]]);
            keep[corner] = !(keep[before] && keep[after] && area <= tolerance * base);
        }
        let mut keep = keep.into_iter();
        corners.retain(|_| keep.next() == Some(true));
        if corners.len() == count {
            break;
        }
    }
    if normal[axis] < 0.0 {
        corners.reverse();
    }
    (corners.len() >= 3).then_some(corners)
}
