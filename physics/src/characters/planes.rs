//! The surfaces that one move has met, and what they leave of it.

use crate::math::Coordinates;

/// The most surfaces that one move slides along. It ends at the next.
pub const MOST_PLANES: usize = 6;
/// A slide leans away from its surfaces by this share of its length, which is above the rounding
/// of their normals.
const LEAN: f32 = 1e-3;
/// A move that leads into a surface by less than this share of its length runs along it.
const ALONG: f32 = 1e-4;

/// Unit normals, each out of a surface.
#[derive(Clone, Copy, Default)]
pub struct Planes<V> {
    normals: [V; MOST_PLANES],
    len: usize,
}

impl<V: Coordinates> Planes<V> {
    pub fn push(&mut self, normal: V) {
        if let Some(slot) = self.normals.get_mut(self.len) {
            *slot = normal;
            self.len += 1;
        }
    }

    pub fn normals(&self) -> &[V] {
        &self.normals[..self.len]
    }

    /// The nearest move to `wish` that leads into no surface: along one, along the crease of two,
    /// or none.
    pub fn clip(&self, wish: V) -> V {
        self.nearest(wish).0
    }

    /// Like [`Self::clip`], leaning a little away from the surfaces that it runs along.
    pub fn slide(&self, wish: V) -> V {
        let (clipped, away) = self.nearest(wish);
        clipped + away * (LEAN * clipped.length())
    }

    fn nearest(&self, wish: V) -> (V, V) {
        let (normals, tolerance) = (self.normals(), -ALONG * wish.length());
        let is_free = |way: V| normals.iter().all(|&normal| way.dot(normal) >= tolerance);
        if normals.iter().all(|&normal| wish.dot(normal) >= 0.0) {
            return (wish, V::ZERO);
        }
        let mut best = (V::ZERO, V::ZERO);
        let mut consider = |way: V, away: V| {
            if way.length_squared() > best.0.length_squared() && is_free(way) {
                best = (way, away);
            }
        };
        for (nth, &first) in normals.iter().enumerate() {
            let along = wish - first * wish.dot(first);
            consider(along, first);
            for &second in &normals[..nth] {
                let across = second - first * second.dot(first);
                if across.length_squared() > ALONG * ALONG {
                    let crease = along - across * (along.dot(across) / across.length_squared());
                    consider(crease, (first + second).direction().unwrap_or_default());
                }
            }
        }
        best
    }
}
