//! From a config to a plane: the routes, the proof, the links and the pruning.

use super::{
    Paths, Plane,
    multicast::Trees,
    planner::{Plan, Planner},
    variants,
};
use crate::{
    Config, ConfigError, Error, Port, Vc,
    config::{
        Edit, Resolver,
        keys::{self, FULL_RATE_DEPTH, MAX_BUFFER_BITS, MAX_TABLE_ROUTERS, MAX_VCS},
    },
    link::{FlitFormat, LinkType, Links},
    proof::{CycleStep, Deadlock, Safety},
    router::{Arbiter, RouterFamily, Technology},
    routing::{Algorithm, Routing, Survey, VcChoice, VcPolicy},
    talks::Talks,
    topology::{Channel, Topology},
};

/// An arbiter that ranks its input VCs has a flip-flop for each pair of them.
const MOST_RANKED_VCS: usize = 64;

/// What a network is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Hardware,
    /// It may then be one that can deadlock.
    Simulation,
}

/// What a plane is to carry, and with which routers.
pub(crate) struct Brief {
    pub topology: Topology,
    pub talks: Talks,
    pub flit: FlitFormat,
    pub family: RouterFamily,
    pub vc_choice: VcChoice,
}

impl Plane {
    pub(crate) fn build(
        brief: Brief,
        purpose: Purpose,
        resolver: &mut Resolver,
    ) -> Result<Self, Error> {
        let Brief { topology, talks, flit, family, vc_choice } = brief;
        let (config, classes) = (resolver.config, topology.classes);
        let given_vcs = config.number(keys::VIRTUAL_CHANNELS);
        check_size(config, &topology, &flit)?;

        let planner = Planner::read(&topology, (family, vc_choice), resolver)?;
        let plan = planner.plan(&talks, given_vcs.map(|vcs| vcs as u8), resolver)?;
        let technology = Technology::read(resolver)?;
        // Deflection uses every link, whether a route takes it or not.
        let is_built = |channel| family.deflects() || plan.trace.uses(channel);
        let vcs = read_vcs(resolver, &plan.routing, classes)?;
        let links =
            Links::read(resolver, &topology, (family, &technology, vcs * classes), is_built)?;
        let slots: u64 = links.each.iter().map(|link| u64::from(link.depth())).sum();
        check_buffer_bits(
            config,
            &topology,
            slots * u64::from(flit.payload_width()) * u64::from(vcs * classes),
        )?;
        let safety =
            check_safety(safety(&topology, &plan, vcs, *links.depths.start()), purpose, config)?;

        let Plan { mut routing, trace, .. } = plan;
        let Planner { algorithm, is_source_routed, axes, .. } = planner;
        let policy = VcPolicy::new(&topology, &routing, vcs, vc_choice);
        let mut variants = variants::by_turns(&routing, &policy, &trace.firings);
        let survey = (algorithm == Algorithm::Table || is_source_routed)
            .then(|| Survey::new(&topology, &routing, &talks));
        if family.multicasts() {
            routing.add_groups(talks.groups().len());
        }
        let (paths, carried) = match &survey {
            Some(survey) if is_source_routed => {
                let (paths, carried) =
                    Paths::new(&topology, survey, &mut routing, &mut variants, resolver)?;
                (Some(paths), carried)
            }
            _ => (None, variants::prune_fields(&mut variants, &topology, routing.group_field)),
        };
        let link_type = |fields: &super::Fields| {
            let header = fields.iter().map(|&number| {
                (number, &*routing.fields[number].name, routing.fields[number].width)
            });
            LinkType::new(&flit, family, vcs * classes, header)
        };
        let variants = variants::by_buffers(variants, &topology, &links.each);
        let has_links =
            variants.iter().any(|variant| variant.outputs[0].port.direction().is_some());
        let counter_bits = resolver.count(keys::COUNTER_BITS, 0);

        let mut plane = Plane {
            link_types: carried.iter().map(link_type).collect(),
            variant_of: variants::of_each_router(&variants, topology.routers()),
            has_priority: resolver.option(keys::CLASS_ARBITER, "fair".into()) == "priority".into()
                && classes > 1,
            counter_bits: if has_links { counter_bits } else { 0 },
            vcs: vcs * classes,
            lengths: survey.map(|survey| survey.lengths),
            trees: Trees::default(),
            topology,
            talks,
            flit,
            family,
            technology,
            routing,
            algorithm,
            paths,
            policy,
            safety,
            variants,
            axes,
            links,
        };
        plane.check_arbiters(config)?;
        if family.multicasts() {
            plane.trees = Trees::new(&plane, config)?;
        }
        Ok(plane)
    }

    fn check_arbiters(&self, config: &Config) -> Result<(), ConfigError> {
        let ranks = matches!(self.family.arbiter(), Arbiter::LeastRecent | Arbiter::FirstCome);
        let vcs = self.candidate_vcs().map(|candidates| candidates.turns.len()).max().unwrap_or(0);
        let cause = format!(
            "an arbiter of {vcs} input VCs is past the limit of {MOST_RANKED_VCS} that it can rank"
        );
        config.refuse_if(ranks && vcs > MOST_RANKED_VCS, keys::ARBITER, &cause, &[])
    }
}

/// Refuses what is sure to be past a limit, before any route is sought.
fn check_size(config: &Config, topology: &Topology, flit: &FlitFormat) -> Result<(), ConfigError> {
    let depth = config.number(keys::BUFFER_DEPTH).unwrap_or(FULL_RATE_DEPTH);
    let per_channel =
        flit.payload[0].width * depth * config.number(keys::VIRTUAL_CHANNELS).unwrap_or(1);
    check_buffer_bits(config, topology, topology.channels.len() as u64 * u64::from(per_channel))
}

/// A cycle passes only in a simulation that allows it, and hardware takes no config that does.
fn check_safety(safety: Safety, purpose: Purpose, config: &Config) -> Result<Safety, Error> {
    let is_allowed = config.chosen(keys::DEADLOCK) == Some("allow");
    match safety {
        Safety::Cyclic(deadlock) if purpose == Purpose::Hardware || !is_allowed => {
            Err(Error::Deadlock(deadlock))
        }
        _ if purpose == Purpose::Hardware && is_allowed => {
            let cause = "only `simulate` and `cosim` accept `routing.deadlock = \"allow\"`, and this network cannot deadlock";
            Err(config.conflict(keys::DEADLOCK, cause, &[]).into())
        }
        safety => Ok(safety),
    }
}

/// The VCs of each traffic class, a recovery lane included.
fn read_vcs(resolver: &mut Resolver, routing: &Routing, classes: u8) -> Result<u8, ConfigError> {
    let (config, recovery_vcs) = (resolver.config, u32::from(routing.recovers));
    let needed = u32::from(routing.vcs_needed()) - recovery_vcs;
    let vcs = resolver.number(keys::VIRTUAL_CHANNELS, Some(needed))? + recovery_vcs;
    if vcs * u32::from(classes) <= MAX_VCS {
        return Ok(vcs as u8);
    }
    let all = match routing.recovers {
        true => format!("{} VCs and the recovery lane", vcs - recovery_vcs),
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
        fix: None,
        hints: Vec::new(),
        vcs_needed: plan.needed,
        can_detour: plan.routing.tables.is_empty()
            && topology.routers() <= MAX_TABLE_ROUTERS as usize
            && topology
                .channels
                .iter()
                .all(|channel| topology.between(channel.to, channel.from).is_some()),
    }))
}

fn check_buffer_bits(config: &Config, topology: &Topology, bits: u64) -> Result<(), ConfigError> {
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
