//! What a system reads and writes.

use std::fmt;

use super::{Filter, TypeKey};

/// Something that systems can conflict over.
///
/// A claim on one component or resource comes with a read of `AllComponents` or `AllResources`, so
/// a system that takes everything conflicts with it by the one rule: same data, and one writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Data {
    Component(TypeKey),
    Resource(TypeKey),
    Events(TypeKey),
    /// A component together with a library's copy of it. Only writes claim it.
    Mirrored(TypeKey),
    AllComponents,
    AllResources,
    /// Which entities exist, and where they are stored. Only `&mut World` writes it.
    Entities,
    Commands,
}

impl Data {
    /// Whether the order of two systems that conflict over it is the user's concern.
    pub fn needs_declared_order(self) -> bool {
        !matches!(self, Self::Entities | Self::Commands)
    }

    pub fn is_single_type(self) -> bool {
        matches!(self, Self::Component(_) | Self::Resource(_) | Self::Events(_) | Self::Mirrored(_))
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Component(key) | Self::Mirrored(key) => write!(f, "component {key}"),
            Self::Resource(key) => write!(f, "resource {key}"),
            Self::Events(key) => write!(f, "events {key}"),
            Self::AllComponents | Self::Entities => f.write_str("the whole world"),
            Self::AllResources => f.write_str("all resources"),
            Self::Commands => f.write_str("commands"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub data: Data,
    pub writes: bool,
}

/// One parameter's claim on one component, resource or event.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub claim: Claim,
    /// The entities that it is limited to.
    pub filter: Filter,
    /// The names of the derived parameters that hold it, outermost first.
    pub via: Vec<&'static str>,
}

impl Use {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.claim.data == other.claim.data && self.filter.overlaps(&other.filter)
    }

    pub fn conflicts_with(&self, other: &Self) -> bool {
        (self.claim.writes || other.claim.writes) && self.overlaps(other)
    }

    pub fn is_event(&self) -> bool {
        matches!(self.claim.data, Data::Events(_))
    }

    pub fn type_name(&self) -> &'static str {
        match self.claim.data {
            Data::Component(key) | Data::Resource(key) | Data::Events(key) => key.name,
            _ => "",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Access {
    /// At most one for each piece of data.
    pub claims: Vec<Claim>,
    /// The claims on single types again, each as its parameter made it.
    pub uses: Vec<Use>,
    pub queries: Vec<Filter>,
    /// The derived parameters that are being declared right now.
    pub open_params: Vec<&'static str>,
    /// Data that two parameters of this one system conflict over.
    pub clashes: Vec<Data>,
    /// Resources that must exist.
    pub needs: Vec<TypeKey>,
    pub needs_calling_thread: bool,
}

impl Access {
    pub fn read(&mut self, data: Data) {
        self.claim(data, false, Filter::ANY);
    }

    pub fn write(&mut self, data: Data) {
        self.claim(data, true, Filter::ANY);
    }

    pub fn claim(&mut self, data: Data, writes: bool, filter: &Filter) {
        if matches!(data, Data::Resource(_) | Data::Events(_)) {
            self.read(Data::AllResources);
        }
        let claim = Claim { data, writes };
        let mut clashes = self.conflicts_with(claim);
        if data.is_single_type() {
            let used = Use { claim, filter: filter.clone(), via: self.open_params.clone() };
            clashes &= self.uses.iter().any(|held| held.conflicts_with(&used));
            self.uses.push(used);
        }
        if clashes && !self.clashes.contains(&data) {
            self.clashes.push(data);
        }
        self.include(claim);
    }

    /// The sum of several, as far as it calls for a declared order.
    pub fn to_order<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut sum = Self::default();
        for part in parts {
            let claims = part.claims.iter().filter(|claim| claim.data.needs_declared_order());
            claims.for_each(|&claim| sum.include(claim));
            sum.uses.extend_from_slice(&part.uses);
        }
        sum
    }

    /// Each claim, with the entities that it is limited to.
    pub fn filtered(&self) -> impl Iterator<Item = (Claim, &Filter)> {
        let wholes = self.claims.iter().filter(|claim| !claim.data.is_single_type());
        wholes
            .map(|&claim| (claim, Filter::ANY))
            .chain(self.uses.iter().map(|it| (it.claim, &it.filter)))
    }

    /// Whether one writes what the other uses, on entities that both can reach.
    pub fn conflicts(&self, other: &Self) -> bool {
        self.filtered().any(|(a, ours)| {
            other.conflicts_with(a)
                && other.filtered().any(|(b, theirs)| {
                    a.data == b.data && (a.writes || b.writes) && ours.overlaps(theirs)
                })
        })
    }

    fn include(&mut self, claim: Claim) {
        match self.claims.iter_mut().find(|held| held.data == claim.data) {
            Some(held) => held.writes |= claim.writes,
            None => self.claims.push(claim),
        }
    }

    pub fn uses(&self, data: Data) -> bool {
        self.claims.iter().any(|claim| claim.data == data)
    }

    pub fn writes(&self, data: Data) -> bool {
        self.claims.contains(&Claim { data, writes: true })
    }

    pub fn conflicts_with(&self, other: Claim) -> bool {
        self.claims.iter().any(|held| held.data == other.data && (held.writes || other.writes))
    }

    /// The claims a reader cares about, without the reads that merely accompany them.
    pub fn visible(&self) -> impl Iterator<Item = Claim> {
        let visible = |claim: &Claim| {
            claim.data.is_single_type() || claim.writes && claim.data != Data::Entities
        };
        self.claims.iter().copied().filter(visible)
    }

    /// Says what is wrong with the parameters, if they conflict.
    pub fn describe_clash(&self) -> Option<String> {
        let whole_world = self.clashes.iter().find(|&&data| data == Data::AllComponents);
        Some(match whole_world.or(self.clashes.first())? {
            Data::AllComponents => "the whole world is taken beside a query, or twice".into(),
            Data::AllResources => "all resources are taken beside one of them, or twice".into(),
            Data::Entities => "`Commands` cannot reserve entities while `&mut World` is held; \
                take `&World`, or take `Deferred` in place of `Commands`"
                .into(),
            Data::Commands => "the commands are taken twice".into(),
            _ => {
                let all: Vec<_> = self.clashes.iter().map(Data::to_string).collect();
                format!("{} is borrowed twice, at least once mutably", all.join(", "))
            }
        })
    }
}
