//! From a config to a network: the checks that span keys, the proof, and the pruning.

use super::{Error, Network, full_rate_depth, hints::with_hint};
use crate::{
    ClockId, Config, ConfigError, Endpoint, Form, PayloadField, Port, Vc,
    config::{
        Edit, Resolver, Value, keys,
        keys::{FULL_RATE_DEPTH, MAX_BUFFER_BITS, MAX_DEPTH, MAX_TABLE_ROUTERS, MAX_VCS},
    },
    endpoints,
    endpoints::Endpoints,
    mechanisms::{Arbiter, Mechanisms, Weights},
    multicast::Multicast,
    paths::Paths,
    proof::{CycleStep, Deadlock, Safety},
    routing::{Algorithm, Plan, Planner, Routing, Survey, VcPolicy},
    shape, stages,
    topology::{Channel, Kind, Topology},
};

/// What a network is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Hardware,
    /// It may then be one that can deadlock.
    Simulation,
}

impl Network {
    /// Checks a config and proves it free of deadlock.
    pub fn new(config: &Config) -> Result<Self, Error> {
        Self::build(config, Purpose::Hardware)
            .map_err(|error| with_hint(error, config, Purpose::Hardware))
    }

    /// The same, but `routing.deadlock = "allow"` lets a cycle pass, to watch it lock up.
    pub fn for_simulation(config: &Config) -> Result<Self, Error> {
        Self::build(config, Purpose::Simulation)
            .map_err(|error| with_hint(error, config, Purpose::Simulation))
    }

    /// As [`Network::new`], for a search that tries many configs and has no use for the reasons.
    pub fn if_valid(config: &Config) -> Option<Self> {
        Self::build(config, Purpose::Hardware).ok()
    }

    /// Either, with no hint for a refusal.
    pub(crate) fn build(config: &Config, purpose: Purpose) -> Result<Self, Error> {
        config.check_loaded()?;
        let mut resolver = Resolver::new(config);
        let graph = Kind::read(&mut resolver)?;
        let name = resolver.text(keys::NAME, Some("noc".into()))?;
        let data_width = resolver.number(keys::DATA_WIDTH, Some(32))?;
        let classes = endpoints::read_classes(&mut resolver)?;
        let mechanisms = Mechanisms::read(&mut resolver)?;
        let topology = Topology::new(graph, classes, &mut resolver)?;
        let given_vcs = config.number(keys::VIRTUAL_CHANNELS);
        let least_flits =
            config.number(keys::BUFFER_DEPTH).unwrap_or(FULL_RATE_DEPTH) * given_vcs.unwrap_or(1);
        check_buffer_bits(config, &topology, u64::from(data_width * least_flits))?;

        let planner = Planner::read(&topology, mechanisms, &mut resolver)?;
        let endpoints = Endpoints::read(&mut resolver, &topology)?;
        check_endpoints(&resolver, &mechanisms, &endpoints)?;
        let payload = read_payload(&mut resolver, data_width, &endpoints);
        let fair = Value::Text("fair".into());
        let has_priority =
            resolver.option(keys::CLASS_ARBITER, fair.clone()) != fair && classes > 1;
        let counter_bits = resolver.count(keys::COUNTER_BITS, 0);

        let plan = planner.plan(&endpoints.talks, given_vcs.map(|own| own as u8), &mut resolver)?;
        let stages = stages::read(&mut resolver, &topology, |channel| plan.trace.uses(channel))?;
        let buffer_depth = read_depth(&mut resolver, &mechanisms, &stages)?;
        let form = Form::read(&mut resolver, buffer_depth)?;
        let vcs = read_vcs(&mut resolver, &plan.routing, classes)?;
        let link_vcs = u32::from(vcs * classes);
        let payload_width: u32 = payload.iter().map(|field| field.width).sum();
        check_buffer_bits(config, &topology, u64::from(payload_width * buffer_depth * link_vcs))?;
        let safety = match safety(&topology, &plan, vcs, buffer_depth) {
            Safety::Cyclic(deadlock)
                if purpose == Purpose::Hardware || !allows_deadlock(config) =>
            {
                return Err(Error::Deadlock(deadlock));
            }
            safety => safety,
        };

        let (Plan { mut routing, trace, .. }, Planner { algorithm, is_source_routed, axes, .. }) =
            (plan, planner);
        let policy = VcPolicy::new(&topology, &routing, vcs, mechanisms.in_order);
        let mut shapes = shape::shapes(&routing, &policy, &trace.firings);
        let survey = (algorithm == Algorithm::Table || is_source_routed)
            .then(|| Survey::new(&topology, &routing, &endpoints.talks));
        if mechanisms.has_groups {
            routing.add_groups(config.records(keys::GROUPS).len());
            resolver.option(keys::GROUPS, Value::Tables(Vec::new()));
        }
        let (paths, carried) = match survey.as_ref().filter(|_| is_source_routed) {
            Some(survey) => {
                let (paths, carried) =
                    Paths::new(&topology, survey, &mut routing, &mut shapes, &resolver)?;
                (Some(paths), carried)
            }
            None => (None, shape::prune_fields(&mut shapes, &topology, routing.group_field)),
        };
        let mut shape_of = vec![None; topology.routers()];
        for (number, shape) in (0..).zip(&shapes) {
            shape.routers.iter().for_each(|router| shape_of[router.index()] = Some(number));
        }
        let has_links = shapes.iter().any(|shape| shape.outputs[0].port.direction().is_some());
        let mut network = Network {
            settings: resolver.settings,
            name,
            payload,
            buffer_depth,
            form,
            mechanisms,
            multicast: Multicast::default(),
            weights: Weights::default(),
            axes,
            vcs: link_vcs as u8,
            has_priority,
            counter_bits: if has_links { counter_bits } else { 0 },
            stages,
            endpoints,
            topology,
            routing,
            algorithm,
            lengths: survey.map(|own| own.lengths),
            paths,
            policy,
            shapes,
            shape_of,
            carried,
            safety,
        };
        network.check_mechanisms(config)?;
        if mechanisms.has_groups {
            network.multicast = Multicast::read(&network, config)?;
        }
        if mechanisms.arbiter == Arbiter::SenderFair {
            network.weights = Weights::new(&network);
        }
        if !(config.is_plain() && mechanisms.is_plain()) && network.has_signal(&network.name) {
            let cause = "`name` is kept for a signal of the top module";
            return Err(config.error(keys::NAME, cause, None).into());
        }
        if purpose == Purpose::Hardware && allows_deadlock(config) {
            let cause = "only `simulate` and `cosim` accept `routing.deadlock = \"allow\"`, and this network cannot deadlock";
            return Err(config.conflict(keys::DEADLOCK, cause, &[]).into());
        }
        Ok(network)
    }
}

fn allows_deadlock(config: &Config) -> bool {
    config.chosen(keys::DEADLOCK) == Some("allow")
}

fn read_payload(resolver: &mut Resolver, data: u32, endpoints: &Endpoints) -> Vec<PayloadField> {
    let has_keep = resolver.option(keys::KEEP, Value::Flag(false)) == Value::Flag(true);
    let can_be_cut = |own: &Endpoint| own.bridge.is_none() && own.clock != ClockId::NETWORK;
    PayloadField::pack([
        ("tdata", data),
        ("tkeep", if has_keep { data.div_ceil(8) } else { 0 }),
        ("tuser", resolver.count(keys::USER_WIDTH, 0)),
        ("abort", endpoints.each.iter().any(can_be_cut).into()),
    ])
}

fn check_endpoints(
    resolver: &Resolver,
    mechanisms: &Mechanisms,
    endpoints: &Endpoints,
) -> Result<(), ConfigError> {
    let (count, talks) = (endpoints.each.len(), &endpoints.talks);
    if mechanisms.arbiter == Arbiter::SenderFair {
        let things = "endpoints whose senders are counted";
        resolver.within(keys::ARBITER, Some(count as u32), MAX_TABLE_ROUTERS, things)?;
    }
    let reaches_all = |&own: &u32| talks.reaches[own as usize].endpoints().len() == count;
    if mechanisms.deflects() && !talks.of_stream.iter().all(reaches_all) {
        let cause = "deflection needs every ring whole, so each endpoint must talk to all";
        return Err(resolver.config.conflict(keys::CONTENTION, cause, &[]));
    }
    Ok(())
}

fn read_depth(
    resolver: &mut Resolver,
    mechanisms: &Mechanisms,
    stages: &[u8],
) -> Result<u32, ConfigError> {
    if mechanisms.deflects() {
        return Ok(0);
    }
    let default = full_rate_depth(mechanisms, stages).min(MAX_DEPTH);
    resolver.number(keys::BUFFER_DEPTH, Some(default))
}

/// The VCs of each traffic class, a recovery lane included.
fn read_vcs(resolver: &mut Resolver, routing: &Routing, classes: u8) -> Result<u8, ConfigError> {
    let (config, lane) = (resolver.config, u32::from(routing.recovers));
    let needed = u32::from(routing.vcs_needed()) - lane;
    let vcs = resolver.number(keys::VIRTUAL_CHANNELS, Some(needed))? + lane;
    if vcs * u32::from(classes) <= MAX_VCS {
        return Ok(vcs as u8);
    }
    let all = match routing.recovers {
        true => format!("{} VCs and the recovery lane", vcs - lane),
        false => format!("{classes} classes of {vcs} VCs"),
    };
    let cause = format!("{all} are past the limit of {MAX_VCS} VCs on a link");
    let key =
        if config.get(keys::CLASSES).is_some() { keys::CLASSES } else { keys::VIRTUAL_CHANNELS };
    let fewer = (vcs <= MAX_VCS).then(|| Edit::set(keys::CLASSES, MAX_VCS / vcs));
    Err(config.conflict(key, &cause, fewer.as_slice()))
}

fn safety(topology: &Topology, plan: &Plan, vcs: u8, buffer_depth: u32) -> Safety {
    let cycle = match plan.proof.clone() {
        Ok(safety) => return safety,
        Err(cycle) => cycle,
    };
    let step = |channel: Channel| {
        let port = topology.output_name(Port::Link(channel.output));
        CycleStep { from: channel.from, to: channel.to, port, vc: Vc(0) }
    };
    Safety::Cyclic(Box::new(Deadlock {
        figures: topology.figures().clone(),
        virtual_channels: vcs,
        buffer_depth,
        cycle: cycle.into_iter().map(step).collect(),
        mend: None,
        hints: Vec::new(),
        vcs_needed: plan.needed,
        can_detour: plan.routing.tables.is_empty()
            && topology.routers() <= MAX_TABLE_ROUTERS as usize
            && topology.channels.iter().all(|own| topology.between(own.to, own.from).is_some()),
    }))
}

fn check_buffer_bits(
    config: &Config,
    topology: &Topology,
    per_channel: u64,
) -> Result<(), ConfigError> {
    let bits = topology.channels.len() as u64 * per_channel;
    if bits <= MAX_BUFFER_BITS {
        return Ok(());
    }
    let factors = [keys::BUFFER_DEPTH, keys::DATA_WIDTH, keys::VIRTUAL_CHANNELS];
    let key =
        factors.into_iter().find(|key| config.get(key).is_some()).unwrap_or(topology.size_key());
    let cause = format!("{bits} bits of buffers in all are past the limit of 2^32");
    let hint = "that is channels x virtual_channels x buffer_depth x data_width";
    Err(config.error(key, &cause, Some(hint)))
}
