//! Every kind of topology that a config can name. A new one is a file here, and a name in [`KINDS`].

mod benes;
mod bus;
mod butterfly;
mod circulant;
mod clos;
mod complete;
mod cube_connected_cycles;
mod custom;
mod de_bruijn;
mod delta;
mod fat_tree;
mod gamma;
mod hex_mesh;
mod manhattan;
mod mesh;
mod omega;
mod pancake;
mod product;
mod shuffle;
mod tree;

use std::fmt;

use super::{Channel, Graph};
use crate::{
    ConfigError,
    config::{
        Config, Resolver, choice_hint,
        keys::{self, Key},
    },
};

/// A kind of topology.
#[derive(Debug)]
pub struct Kind {
    /// The value of `topology.kind`.
    pub name: &'static str,
    /// The keys that give its size, each with an example.
    pub sizes: &'static [(&'static Key, &'static str)],
    /// Its other keys.
    pub options: &'static [&'static Key],
    /// Whether endpoints sit on its routers, and not at the edge of stages.
    pub is_direct: bool,
    read: Read,
}

type Read = fn(&mut Resolver) -> Result<Graph, ConfigError>;

/// Every kind of topology.
pub const KINDS: &[Kind] = &[
    mesh::LINE,
    mesh::RING,
    mesh::MESH,
    mesh::TORUS,
    mesh::HYPERCUBE,
    product::PRODUCT,
    complete::COMPLETE,
    complete::STAR,
    tree::TREE,
    circulant::CHORDAL_RING,
    circulant::CIRCULANT,
    circulant::ILLIAC,
    circulant::BARREL_SHIFTER,
    manhattan::MANHATTAN,
    hex_mesh::HEX_MESH,
    pancake::STAR_GRAPH,
    pancake::PANCAKE,
    cube_connected_cycles::CUBE_CONNECTED_CYCLES,
    shuffle::SHUFFLE_EXCHANGE,
    shuffle::SHUFFLE_SHIFT,
    de_bruijn::DE_BRUIJN,
    de_bruijn::KAUTZ,
    custom::CUSTOM,
    bus::BUS,
    bus::CROSSBAR,
    omega::OMEGA,
    omega::FLIP,
    butterfly::INDIRECT_CUBE,
    omega::BASELINE,
    butterfly::BUTTERFLY,
    delta::DELTA,
    gamma::GAMMA,
    clos::CLOS,
    benes::BENES,
    fat_tree::FAT_TREE,
];

/// The keys that place endpoints on routers.
const OF_DIRECT: [&Key; 2] = [keys::CONCENTRATION, keys::ENDPOINT_ROUTERS];

impl Kind {
    const fn direct(name: &'static str, sizes: &'static [(&Key, &str)], read: Read) -> Self {
        Kind { name, sizes, options: &[], is_direct: true, read }
    }

    const fn indirect(name: &'static str, sizes: &'static [(&Key, &str)], read: Read) -> Self {
        Kind { is_direct: false, ..Kind::direct(name, sizes, read) }
    }

    const fn with(self, options: &'static [&'static Key]) -> Self {
        Kind { options, ..self }
    }

    pub(crate) fn size_key(&self) -> &'static Key {
        self.sizes[0].0
    }

    /// The keys that belong to it.
    pub fn keys(&self) -> impl Iterator<Item = &'static Key> {
        self.sizes.iter().map(|size| size.0).chain(self.options.iter().copied())
    }

    /// Whether a key is only for other kinds.
    pub fn refuses(&self, key: &Key) -> bool {
        let has_key = |kind: &Kind| {
            let is_key = |known: &Key| known.name == key.name;
            kind.keys().any(is_key) || kind.is_direct && OF_DIRECT.into_iter().any(is_key)
        };
        !has_key(self) && KINDS.iter().any(has_key)
    }

    /// The routers and the channels that a config's kind makes, before any fails.
    pub fn graph_of(config: &Config) -> Result<(usize, Vec<Channel>), ConfigError> {
        let (_, graph) = Kind::read(&mut Resolver::new(config))?;
        Ok((graph.routers, graph.channels))
    }

    /// The kind that a config names, and its graph.
    pub(crate) fn read(resolver: &mut Resolver) -> Result<(&'static Kind, Graph), ConfigError> {
        let name = resolver.text(keys::KIND, None)?;
        let Some(kind) = KINDS.iter().find(|kind| kind.name == name) else {
            let hint = choice_hint(&name, &Vec::from_iter(KINDS.iter().map(|kind| kind.name)));
            return Err(resolver.config.error(
                keys::KIND,
                "`topology.kind` has an unknown value",
                Some(&hint),
            ));
        };
        resolver.examples = kind.sizes;
        let is_stray = |key: &Key| resolver.config.get(key).is_some() && kind.refuses(key);
        if let Some(key) = keys::ALL.iter().find(|key| is_stray(key)) {
            let its_keys: Vec<_> = kind.keys().map(|key| key.parts().1).collect();
            let hint = format!("{kind} takes `{}`", its_keys.join("` and `"));
            let cause = format!("`{}` does not apply to {kind}", key.name);
            return Err(resolver.config.error(key, &cause, Some(&hint)));
        }
        Ok((kind, (kind.read)(resolver)?))
    }
}

/// With its article, as in `an omega`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", if self.name.starts_with(['i', 'o']) { "an" } else { "a" }, self.name)
    }
}
