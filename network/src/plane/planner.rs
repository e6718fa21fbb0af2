//! Chooses the algorithm, and the routes that the config's VCs can carry.

use super::deflection::add_detours;
use crate::{
    ConfigError, Direction,
    config::{
        Resolver, Value,
        keys::{self, Key, MAX_TABLE_ROUTERS, MAX_VCS},
    },
    proof::{Safety, Trace, escape},
    router::RouterFamily,
    routing::{Algorithm, Routing, VcChoice, adaptive, deflection, dimension_order, table},
    talks::Talks,
    topology::{Axis, Channel, Topology, Wrap},
};

/// Shortest routes get up to this many VCs unasked.
const MOST_DEFAULT_CLASSES: u8 = 4;

/// Routes, and what packets do on them.
pub(crate) struct Plan {
    pub routing: Routing,
    pub trace: Trace,
    /// The VCs that routes without a cycle need. With fewer than that, these have one.
    pub needed: u8,
    /// Why they are safe, or a cycle in which they can deadlock.
    pub proof: Result<Safety, Vec<Channel>>,
}

/// The routing keys of a config.
pub(crate) struct Planner<'a> {
    topology: &'a Topology,
    pub algorithm: Algorithm,
    /// Whether the header carries the path that the algorithm finds.
    pub is_source_routed: bool,
    pub axes: Vec<Axis>,
    family: RouterFamily,
    permutation: Option<Vec<u32>>,
}

impl<'a> Planner<'a> {
    pub fn read(
        topology: &'a Topology,
        (family, vc_choice): (RouterFamily, VcChoice),
        resolver: &mut Resolver,
    ) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let best = match () {
            _ if config.get(keys::NEXT).is_some() || !topology.is_whole() => Algorithm::Table,
            _ if topology.grid().is_some() => Algorithm::DimensionOrder,
            _ if topology.staged().is_some() => Algorithm::DestinationTag,
            _ => Algorithm::Table,
        };
        let is_grid = best == Algorithm::DimensionOrder;
        let is_flat_mesh = topology.grid().is_some_and(|grid| {
            grid.axes.len() == 2
                && grid.axes.iter().all(|axis| axis.wrap == Wrap::None || axis.side == 2)
        });
        let has_rings = is_grid && topology.routers() > 1 && topology.has_default_endpoints();
        if family.deflects() && !has_rings {
            let cause = "deflection needs a whole mesh, torus or hypercube, with one endpoint on each router";
            return Err(config.conflict(keys::CONTENTION, cause, &[]));
        } else if family.recovery().is_some() && !is_grid {
            let cause = "recovery needs the shortest routes of a whole mesh, torus or hypercube";
            return Err(config.conflict(keys::DEADLOCK, cause, &[]));
        }
        let default = family.recovery().map_or(best, |_| Algorithm::Adaptive);
        let word = resolver.text(keys::ALGORITHM, Some(default.name().into()))?;
        let suited = [
            (Algorithm::Table, true),
            (Algorithm::WestFirst, is_grid && is_flat_mesh),
            (Algorithm::DoubleY, is_grid && is_flat_mesh),
            (Algorithm::Adaptive, is_grid),
        ];
        let named =
            suited.into_iter().find(|&(algorithm, suits)| suits && algorithm.name() == word);
        let (algorithm, is_source_routed) =
            (named.map_or(best, |(algorithm, _)| algorithm), word == "source");
        if word != algorithm.name() && !is_source_routed {
            let cause = match config.get(keys::NEXT) {
                Some(_) => format!("`{word}` routing cannot go with a route table"),
                None => format!("`{word}` routing does not suit this {}", topology.title()),
            };
            return Err(config.conflict(keys::ALGORITHM, &cause, &[]));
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
        if family.is_adaptive() {
            let key = family.recovery().map_or(keys::ALGORITHM, |_| keys::DEADLOCK);
            let most = Some(topology.routers().max(topology.attachments.len()) as u32);
            let things = "routers or endpoints with adaptive routing";
            resolver.within(key, most, MAX_TABLE_ROUTERS, things)?;
        }
        let stray = |key: &'static Key, needs: &str| match config.get(key) {
            Some(_) => Err(config.conflict(key, &format!("`{}` needs {needs}", key.name), &[])),
            None => Ok(()),
        };
        let has_order = matches!(algorithm, Algorithm::DimensionOrder | Algorithm::Adaptive);
        let axes = match topology.grid() {
            Some(grid) if has_order => dimension_order::read_order(grid, vc_choice, resolver)?,
            grid => {
                stray(keys::DIMENSION_ORDER, "dimension-order or adaptive routing")?;
                grid.map(|grid| grid.axes.clone()).unwrap_or_default()
            }
        };
        if algorithm != Algorithm::DestinationTag
            || !topology.staged().is_some_and(|staged| staged.can_rearrange())
        {
            stray(
                keys::PERMUTATION,
                "a benes, clos or fat-tree network with destination-tag routing",
            )?;
        }
        let permutation = read_permutation(topology.attachments.len(), resolver)?;
        Ok(Planner { topology, algorithm, is_source_routed, axes, family, permutation })
    }

    /// `given` is the config's number of VCs.
    pub fn plan(
        &self,
        talks: &Talks,
        given: Option<u8>,
        resolver: &mut Resolver,
    ) -> Result<Plan, ConfigError> {
        let topology = self.topology;
        let traced = |routing, needed| self.traced(routing, talks, needed);
        match (self.algorithm, topology.staged()) {
            _ if self.family.deflects() => {
                // A flit can be anywhere on a ring, so every ring is built whole, whoever talks to whom.
                let mut plan =
                    self.traced(deflection::routing(topology, &self.axes), &talks.to_all(), 1);
                add_detours(topology, &plan.routing, &mut plan.trace);
                Ok(Plan { proof: Ok(Safety::Deflection), ..plan })
            }
            (Algorithm::Adaptive, _) => Ok(self.adaptive(talks, given)),
            (algorithm @ (Algorithm::WestFirst | Algorithm::DoubleY), _) => {
                let needed = 1 + u8::from(algorithm == Algorithm::DoubleY);
                let has_two = given.unwrap_or(needed).min(needed) == 2;
                Ok(traced(adaptive::by_heading(topology, &self.axes, algorithm, has_two), needed))
            }
            (Algorithm::DestinationTag, Some(staged)) => {
                Ok(traced(Routing::by_tags(topology, staged, self.permutation.as_deref()), 1))
            }
            (Algorithm::DimensionOrder, _) => {
                let (plain, cyclic) = self.without_datelines(talks);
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

    fn traced(&self, routing: Routing, talks: &Talks, needed: u8) -> Plan {
        let trace = Trace::new(self.topology, &routing, talks);
        let proof = match () {
            _ if routing.recovers => Ok(Safety::Recovery),
            _ if routing.has_escape_vcs => escape::prove(self.topology, &routing, &trace)
                .map(|(nodes, dependencies)| Safety::Escape { nodes, dependencies }),
            _ => trace.cycles(self.topology).next().map_or_else(|| Ok(trace.acyclic()), Err),
        };
        Plan { routing, trace, needed, proof }
    }

    /// Dimension order in one class, and the directions in which it has a cycle.
    fn without_datelines(&self, talks: &Talks) -> (Plan, Vec<Direction>) {
        let plan = self.traced(dimension_order::routing(self.topology, &self.axes, &[]), talks, 1);
        let cyclic = plan.trace.cycles(self.topology).map(|cycle| cycle[0].output).collect();
        (plan, cyclic)
    }

    /// With too few VCs, it has no datelines, and then no escape, so that the proof shows the cycle.
    fn adaptive(&self, talks: &Talks, given: Option<u8>) -> Plan {
        let routing = |escapes| adaptive::minimal(self.topology, &self.axes, escapes);
        if self.family.recovery().is_some() {
            let mut routing = routing(Some(&[]));
            routing.recovers = true;
            return self.traced(routing, talks, 1);
        }
        let plain = self.traced(routing(Some(&[])), talks, 2);
        let needed = 2 + u8::from(plain.proof.is_err());
        // A two-way ring of four or fewer has no cycle, since its ties go different ways.
        let is_long = |axis: &&Axis| match axis.wrap {
            Wrap::None => false,
            Wrap::TwoWay => axis.side > 4,
            Wrap::OneWay => axis.side > 2,
        };
        let rings = Vec::from_iter(self.axes.iter().filter(is_long).map(|axis| axis.forward));
        match given.unwrap_or(needed).min(needed) {
            1 => self.traced(routing(None), talks, needed),
            2 => Plan { needed, ..plain },
            _ => self.traced(routing(Some(&rings)), talks, needed),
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
