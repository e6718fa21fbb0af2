//! Chooses the algorithm, and the routes that the config's VCs can carry.

use super::{Routing, dimension_order, table, tags};
use crate::{
    ConfigError,
    config::{
        Resolver, Value,
        keys::{self, Key, MAX_TABLE_ROUTERS, MAX_VCS},
    },
    proof::Trace,
    talks::Talks,
    topology::{Axis, Topology},
};

/// Shortest routes get up to this many VCs unasked.
const MOST_DEFAULT_CLASSES: u8 = 4;

/// How routes are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// One dimension of a grid after another.
    DimensionOrder,
    /// Each stage of an indirect network reads a digit of the header.
    DestinationTag,
    /// Each router looks the destination up.
    Table,
}

impl Algorithm {
    /// As a config has it.
    pub fn name(self) -> &'static str {
        match self {
            Algorithm::DimensionOrder => "dimension-order",
            Algorithm::DestinationTag => "destination-tag",
            Algorithm::Table => "table",
        }
    }
}

/// Routes, and what packets do on them.
pub(crate) struct Plan {
    pub routing: Routing,
    pub trace: Trace,
    /// The VCs that routes without a cycle need. With fewer than that, these have one.
    pub needed: u8,
}

/// The routing keys of a config.
pub(crate) struct Planner<'a> {
    topology: &'a Topology,
    pub algorithm: Algorithm,
    /// Whether the header carries the path that the algorithm finds.
    pub is_source_routed: bool,
    axes: Vec<Axis>,
    permutation: Option<Vec<u32>>,
}

impl<'a> Planner<'a> {
    pub fn read(
        topology: &'a Topology,
        in_order: bool,
        resolver: &mut Resolver,
    ) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let best = match () {
            _ if config.get(keys::NEXT).is_some() || !topology.is_whole() => Algorithm::Table,
            _ if topology.grid().is_some() => Algorithm::DimensionOrder,
            _ if topology.staged().is_some() => Algorithm::DestinationTag,
            _ => Algorithm::Table,
        };
        let word = resolver.text(keys::ALGORITHM, Some(best.name().into()))?;
        let (algorithm, is_source_routed) =
            (if word == "table" { Algorithm::Table } else { best }, word == "source");
        if word != algorithm.name() && !is_source_routed {
            let cause = match config.get(keys::NEXT) {
                Some(_) => format!("`{word}` routing cannot go with a route table"),
                None => format!("`{word}` routing does not suit a {}", topology.title()),
            };
            let hint = format!("leave the key out, for `{}`", best.name());
            return Err(config.error(keys::ALGORITHM, &cause, Some(&hint)));
        }
        if algorithm == Algorithm::Table || is_source_routed {
            let keys = [keys::ALGORITHM, keys::NEXT, keys::FAILED_LINKS, keys::FAILED_ROUTERS];
            let key = keys
                .into_iter()
                .find(|key| config.get(key).is_some())
                .unwrap_or(topology.size_key());
            let routers = Some(topology.routers() as u32);
            resolver.within(
                key,
                routers,
                MAX_TABLE_ROUTERS,
                "routers with table or source routing",
            )?;
        }
        let stray = |key: &Key, needs: &str| match config.get(key) {
            Some(_) => Err(config.error(
                key,
                &format!("`{}` needs {needs}", key.name),
                Some("leave the key out"),
            )),
            None => Ok(()),
        };
        let axes = match topology.grid().filter(|_| algorithm == Algorithm::DimensionOrder) {
            Some(grid) => dimension_order::read_order(grid, in_order, resolver)?,
            None => stray(keys::DIMENSION_ORDER, "dimension-order routing").map(|()| Vec::new())?,
        };
        if algorithm != Algorithm::DestinationTag
            || !topology.staged().is_some_and(|own| own.can_rearrange())
        {
            stray(
                keys::PERMUTATION,
                "a benes, clos or fat-tree network with destination-tag routing",
            )?;
        }
        let permutation = read_permutation(topology.attachments.len(), resolver)?;
        Ok(Planner { topology, algorithm, is_source_routed, axes, permutation })
    }

    /// `given` is the config's number of VCs.
    pub fn plan(
        &self,
        talks: &Talks,
        given: Option<u8>,
        resolver: &mut Resolver,
    ) -> Result<Plan, ConfigError> {
        let topology = self.topology;
        let traced = |routing, needed| Plan {
            trace: Trace::new(topology, &routing, talks),
            routing,
            needed,
        };
        match (self.algorithm, topology.staged()) {
            (Algorithm::DestinationTag, Some(staged)) => {
                Ok(traced(tags::routing(topology, staged, self.permutation.as_deref()), 1))
            }
            (Algorithm::DimensionOrder, _) => {
                let plain = traced(dimension_order::routing(topology, &self.axes, &[]), 1);
                let cyclic =
                    Vec::from_iter(plain.trace.cycles(topology).map(|cycle| cycle[0].output));
                Ok(match given {
                    _ if cyclic.is_empty() => plain,
                    Some(1) => Plan { needed: 2, ..plain },
                    _ => traced(dimension_order::routing(topology, &self.axes, &cyclic), 2),
                })
            }
            _ => {
                let room = MAX_VCS as u8 / topology.classes;
                let has_own_table = resolver.config.get(keys::NEXT).is_some();
                let allowed = given.unwrap_or(if has_own_table {
                    room
                } else {
                    room.min(MOST_DEFAULT_CLASSES)
                });
                let (routing, needed) = table::routing(topology, talks, allowed, resolver)?;
                Ok(traced(routing, needed))
            }
        }
    }
}

fn read_permutation(
    endpoints: usize,
    resolver: &mut Resolver,
) -> Result<Option<Vec<u32>>, ConfigError> {
    let Value::Numbers(listed) = resolver.option(keys::PERMUTATION, Value::Flag(false)) else {
        return Ok(None);
    };
    let mut sorted = listed.clone();
    sorted.sort_unstable();
    let is_permutation = sorted.into_iter().eq(0..endpoints as u32);
    resolver.require(
        keys::PERMUTATION,
        is_permutation,
        &format!("a list that has each of the {endpoints} endpoints once"),
    )?;
    Ok(Some(listed))
}
