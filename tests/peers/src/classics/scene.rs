//! Writes a scene file. `keys` are further lines of TOML, each with its newline.

use std::fmt::Debug;

pub const STATIC: &str = "kind = \"static\"\n";
pub const AWAKE: &str = "sleep = false\n";

pub struct Scene {
    pub text: String,
}

impl Scene {
    /// At 60 ticks a second. `world` is keys of `settings.world`.
    pub fn new(about: &str, ticks: usize, dimension: usize, world: &str) -> Self {
        let settings = format!("[settings.time]\ntick_rate = 60\n[settings.world]\n{world}");
        Self { text: format!("# {about} {ticks} ticks.\ndimension = {dimension}\n{settings}") }
    }

    pub fn body<const N: usize>(&mut self, name: &str, shape: &str, at: [f64; N], keys: &str) {
        self.text +=
            &format!("\n[[body]]\nname = {name:?}\nshape.{shape}\nposition = {at:?}\n{keys}");
    }

    pub fn joint<const N: usize>(&mut self, kind: &str, bodies: [&str; 2], anchor: [f64; N]) {
        self.text +=
            &format!("\n[[joint]]\nkind = {kind:?}\nbodies = {bodies:?}\nanchor = {anchor:?}\n");
    }

    /// A square slab in 3D, with its top at y = 0.
    pub fn floor(&mut self, width: f64, keys: &str) {
        self.body(
            "floor",
            &cuboid([width, 2.0, width]),
            [0.0, -1.0, 0.0],
            &[STATIC, keys].concat(),
        );
    }

    /// Names the last body "top", so that the structure's drift is measured.
    pub fn should_stand(mut self) -> Self {
        let start = self.text.rfind("name = ").expect("a structure has a body");
        let length = self.text[start..].find('\n').expect("a shape follows a name");
        self.text.replace_range(start..start + length, "name = \"top\"");
        self
    }
}

pub fn circle(radius: f64) -> String {
    format!("circle.radius = {radius:?}")
}

pub fn sphere(radius: f64) -> String {
    format!("sphere.radius = {radius:?}")
}

/// `size` is the full extents.
pub fn cuboid<const N: usize>(size: [f64; N]) -> String {
    format!("box.size = {size:?}")
}

/// `length` is between the centres of the caps, as the sources give it.
pub fn capsule(radius: f64, length: f64) -> String {
    format!("capsule = {{ radius = {radius:?}, height = {:?} }}", length + 2.0 * radius)
}

pub fn hull(points: impl Debug) -> String {
    format!("hull.points = {points:?}")
}

/// Every place of a grid. The last number varies fastest.
pub fn grid<const N: usize>(counts: [u32; N]) -> impl Iterator<Item = [f64; N]> {
    let stride = move |axis: usize| counts[axis..].iter().product::<u32>();
    let place =
        move |nth: u32| std::array::from_fn(|axis| (nth / stride(axis + 1) % counts[axis]).into());
    (0..stride(0)).map(place)
}
