//! Named collision layers, and the matrix that says which of them meet.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use serde::{Deserialize, Serialize};

use crate::config::{At, ConfigError, Mistake};

/// One bit of a mask for each.
const MAX_LAYERS: usize = u64::BITS as usize;

/// One collision layer. [`Layers::layer`] finds it by name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "u8", into = "u8")]
pub struct Layer(u8);

impl Layer {
    /// The first layer, which a collider is on unless it names another.
    pub const DEFAULT: Self = Self(0);

    /// Its place among the names, from 0 to 63.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        Self((index % MAX_LAYERS) as u8)
    }
}

impl TryFrom<u8> for Layer {
    type Error = ConfigError;

    fn try_from(index: u8) -> Result<Self, ConfigError> {
        if usize::from(index) < MAX_LAYERS {
            return Ok(Self(index));
        }
        Err(Mistake::must_be(format_args!("below {MAX_LAYERS}")).found(index).at("layer").into())
    }
}

impl From<Layer> for u8 {
    fn from(layer: Layer) -> Self {
        layer.0
    }
}

/// A set of layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LayerMask(u64);

impl LayerMask {
    /// Every layer.
    pub const ALL: Self = Self(u64::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);

    /// Whether `layer` is in the set.
    #[inline]
    pub const fn contains(self, layer: Layer) -> bool {
        self.0 >> layer.0 & 1 == 1
    }

    /// The set as bits, the first layer lowest.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }
}

impl From<Layer> for LayerMask {
    #[inline]
    fn from(layer: Layer) -> Self {
        Self(1 << layer.0)
    }
}

impl<M: Into<LayerMask>> BitOr<M> for LayerMask {
    type Output = Self;

    fn bitor(self, other: M) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<M: Into<LayerMask>> BitOr<M> for Layer {
    type Output = LayerMask;

    fn bitor(self, other: M) -> LayerMask {
        LayerMask::from(self) | other
    }
}

impl<M: Into<LayerMask>> BitOrAssign<M> for LayerMask {
    fn bitor_assign(&mut self, other: M) {
        *self = *self | other;
    }
}

impl<M: Into<LayerMask>> BitAnd<M> for LayerMask {
    type Output = Self;

    fn bitand(self, other: M) -> Self {
        Self(self.0 & other.into().0)
    }
}

impl Not for LayerMask {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

/// Up to 64 named layers, which all collide until a pair is ignored. Names match in any letter
/// case.
///
/// ```
/// # use scree_physics::Layers;
/// let mut layers = Layers::new(["Default", "Player", "Bullet"])?;
/// let (player, bullet) = (layers.layer("Player")?, layers.layer("Bullet")?);
/// layers.ignore(bullet, player);
/// assert!(!layers.collides(player, bullet));
/// # Ok::<(), scree_physics::ConfigError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredLayers", into = "StoredLayers")]
pub struct Layers {
    names: Vec<String>,
    /// Only ever written a pair at a time, which keeps it symmetric.
    partners: Box<[LayerMask; MAX_LAYERS]>,
}

impl Layers {
    /// Layers with these names, which must differ. The first is [`Layer::DEFAULT`].
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, ConfigError> {
        Ok(Self::named(names.into_iter().map(Into::into).collect()).at("names").at("layers")?)
    }

    /// The layer with this name. The error for an unknown name suggests the nearest.
    pub fn layer(&self, name: &str) -> Result<Layer, ConfigError> {
        Ok(self.find(name).at("layer")?)
    }

    /// The set of the layers with these names.
    pub fn mask(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<LayerMask, ConfigError> {
        let mut layers = names.into_iter().map(|name| self.layer(name.as_ref()));
        layers.try_fold(LayerMask::NONE, |mask, layer| Ok(mask | layer?))
    }

    /// The name of a layer, if it is one of these.
    pub fn name(&self, layer: Layer) -> Option<&str> {
        self.names.get(layer.index()).map(String::as_str)
    }

    /// The names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Lets the two layers pass through each other.
    pub fn ignore(&mut self, a: Layer, b: Layer) {
        self.partners[a.index()] = self.partners(a) & !LayerMask::from(b);
        self.partners[b.index()] = self.partners(b) & !LayerMask::from(a);
    }

    /// Makes the two layers collide again.
    pub fn allow(&mut self, a: Layer, b: Layer) {
        self.partners[a.index()] |= b;
        self.partners[b.index()] |= a;
    }

    /// Whether the two layers collide.
    #[inline]
    pub fn collides(&self, a: Layer, b: Layer) -> bool {
        self.partners(a).contains(b)
    }

    /// The layers that `layer` collides with.
    #[inline]
    pub fn partners(&self, layer: Layer) -> LayerMask {
        self.partners[layer.index() % MAX_LAYERS]
    }

    pub(super) fn named(names: Vec<String>) -> Result<Self, Mistake> {
        if !(1..=MAX_LAYERS).contains(&names.len()) {
            let count = names.len();
            return Err(Mistake::says(format_args!(
                "has {count} names; it must have 1 to {MAX_LAYERS}"
            )));
        }
        for (index, name) in names.iter().enumerate() {
            if name.is_empty() || names[..index].iter().any(|other| same_name(name, other)) {
                let mistake =
                    Mistake::must_be("a name that no other layer has, in any letter case");
                return Err(mistake.found(format_args!("{name:?}")).at(index));
            }
        }
        Ok(Self { names, ..Self::default() })
    }

    pub(crate) fn find(&self, name: &str) -> Result<Layer, Mistake> {
        let index = self.names().position(|other| same_name(name, other));
        let unknown = || Mistake::not_among(name, &self.names).assuming("layers");
        index.map(Layer::from_index).ok_or_else(unknown)
    }

    /// Each ignored pair, once.
    fn ignored(&self) -> impl Iterator<Item = [Layer; 2]> {
        let pairs = (0..MAX_LAYERS).flat_map(|a| (a..MAX_LAYERS).map(move |b| [a, b]));
        pairs.map(|pair| pair.map(Layer::from_index)).filter(|&[a, b]| !self.collides(a, b))
    }

    pub(super) fn ignored_names(&self) -> impl Iterator<Item = [&str; 2]> {
        self.ignored().filter_map(|[a, b]| Some([self.name(a)?, self.name(b)?]))
    }
}

impl Default for Layers {
    /// One layer, "Default".
    fn default() -> Self {
        Self { names: vec!["Default".to_owned()], partners: Box::new([LayerMask::ALL; MAX_LAYERS]) }
    }
}

fn same_name(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// The serialised form: pairs, so that no damage can make the matrix lopsided.
#[derive(Serialize, Deserialize)]
struct StoredLayers {
    names: Vec<String>,
    ignore: Vec<[Layer; 2]>,
}

impl From<Layers> for StoredLayers {
    fn from(layers: Layers) -> Self {
        Self { ignore: layers.ignored().collect(), names: layers.names }
    }
}

impl TryFrom<StoredLayers> for Layers {
    type Error = ConfigError;

    fn try_from(stored: StoredLayers) -> Result<Self, ConfigError> {
        let mut layers = Self::new(stored.names)?;
        stored.ignore.into_iter().for_each(|[a, b]| layers.ignore(a, b));
        Ok(layers)
    }
}
