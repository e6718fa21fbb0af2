//! Whether a multistage network can carry some pairs all at once, and how its switches are then set.

use std::collections::{BTreeMap, HashSet};

use flitwise_network::{
    ChannelId, Direction, EndpointId, Network, Port, RouterId, StreamId, random::Random,
};
use serde::Serialize;

/// How often the pairs are dealt into passes again, in search of fewer.
const DEALS: usize = 40;

/// A sender and its destination.
pub type Pair = [EndpointId; 2];

/// Pairs that want one link.
#[derive(Clone, Debug, Serialize)]
pub struct Conflict {
    /// The stage of the switch that it leaves.
    pub stage: usize,
    /// That switch.
    pub router: RouterId,
    /// Its output.
    pub port: String,
    /// The pairs.
    pub pairs: Vec<Pair>,
}

/// How one switch is set.
#[derive(Clone, Debug, Serialize)]
pub struct Switch {
    /// Its number.
    pub router: RouterId,
    /// For one of 2x2 that is in use, `straight` or `exchange`.
    pub state: Option<&'static str>,
    /// Each input in use, with its output.
    pub connections: Vec<[String; 2]>,
}

/// What a network does with some pairs.
#[derive(Clone, Debug, Serialize)]
pub struct Passing {
    /// Whether no two of them want one link.
    pub passes: bool,
    /// If so, the switches of each stage.
    pub switches: Vec<Vec<Switch>>,
    /// Where one bit can control a whole stage, the word that does it, with bit i for stage i.
    pub stage_control: Option<u32>,
    /// Where i + 1 bits can control stage i, those of each stage.
    pub partial_stage_control: Option<Vec<Vec<u8>>>,
    /// If not, each set of pairs that meet, at the first link where they do.
    pub conflicts: Vec<Conflict>,
    /// The pairs in groups that do not meet.
    pub split: Vec<Vec<Pair>>,
    /// No split has fewer groups than this, the most pairs on one link.
    pub split_at_least: usize,
}

impl Passing {
    /// Follows the routes that the network has. It must be indirect, and each pair must talk.
    pub fn new(network: &Network, pairs: &[Pair]) -> Result<Self, String> {
        let topology = network.topology();
        let staged = topology
            .staged()
            .ok_or(format!("this {} has no stages of switches", topology.title()))?;
        let senders = pairs
            .iter()
            .map(|&[from, to]| network.sender(from, to))
            .collect::<Result<Vec<_>, _>>()?;
        let routes = Vec::from_iter(
            senders
                .iter()
                .zip(pairs)
                .map(|(&from, pair)| network.plane().channels_of(from, pair[1])),
        );
        let mut users = vec![Vec::new(); topology.channels.len()];
        for (route, &pair) in routes.iter().zip(pairs) {
            for channel in route {
                users[channel.index()].push(pair);
            }
        }
        let (mut seen, split_at_least) =
            (HashSet::new(), users.iter().map(Vec::len).max().unwrap_or(0).max(1));
        let shared = ChannelId::all(users.len())
            .zip(&users)
            .filter(|&(_, users)| users.len() > 1 && seen.insert(users));
        let conflicts = Vec::from_iter(shared.map(|(channel, pairs)| {
            let router = topology.channel(channel).from;
            let stage = staged.stages.partition_point(|routers| routers.end <= router.0);
            Conflict { stage, router, port: topology.port_name(channel), pairs: pairs.clone() }
        }));
        let groups = split(&routes, users.len(), split_at_least).into_iter();
        let passes = conflicts.is_empty();
        let is_cube = passes && ["flip", "indirect-cube"].contains(&topology.kind.name);
        let control = |group| is_cube.then(|| control(pairs, staged.stages.len(), group)).flatten();
        Ok(Passing {
            passes,
            switches: if passes { switches(network, &senders, pairs) } else { Vec::new() },
            stage_control: control(|_, _| 0).map(|bits| {
                (0..).zip(bits).map(|(stage, stage_bits)| u32::from(stage_bits[0]) << stage).sum()
            }),
            partial_stage_control: control(|to, stage| {
                (u16::BITS - (to % (1 << stage)).leading_zeros()) as usize
            }),
            conflicts,
            split: groups
                .map(|group| group.into_iter().map(|place| pairs[place]).collect())
                .collect(),
            split_at_least,
        })
    }
}

/// For each stage of a cube and each of its groups of switches, whether they exchange; none if some differ.
/// `group` gives the one that a packet crosses, from its destination and the stage.
fn control(pairs: &[Pair], stages: usize, group: fn(u16, usize) -> usize) -> Option<Vec<Vec<u8>>> {
    let of_stage = |stage: usize| {
        let mut bits = vec![None; stage + 1];
        let agrees = |[from, to]: &Pair| {
            let bit = ((from.0 ^ to.0) >> stage & 1) as u8;
            *bits[group(to.0, stage)].get_or_insert(bit) == bit
        };
        pairs.iter().all(agrees).then(|| bits.into_iter().map(Option::unwrap_or_default).collect())
    };
    (0..stages).map(of_stage).collect()
}

/// The routes' places, in groups that share no channel. Dealing whole groups again never needs more (Culberson).
fn split(routes: &[Vec<ChannelId>], channels: usize, least: usize) -> Vec<Vec<usize>> {
    let (mut groups, mut random) = (vec![Vec::from_iter(0..routes.len())], Random::new(0));
    for _ in 0..DEALS {
        let (order, mut taken) = (std::mem::take(&mut groups).concat(), vec![Vec::new(); channels]);
        for place in order {
            let mut is_free = vec![true; groups.len() + 1];
            for &group in routes[place].iter().flat_map(|channel| &taken[channel.index()]) {
                is_free[group] = false;
            }
            let group = is_free.iter().position(|is_free| *is_free).expect("the last is new");
            groups.resize(groups.len().max(group + 1), Vec::new());
            groups[group].push(place);
            for channel in &routes[place] {
                taken[channel.index()].push(group);
            }
        }
        if groups.len() <= least {
            break;
        }
        random.shuffle(&mut groups);
    }
    for group in &mut groups {
        group.sort_unstable();
    }
    groups.sort();
    groups
}

fn switches(network: &Network, senders: &[StreamId], pairs: &[Pair]) -> Vec<Vec<Switch>> {
    let (topology, mut turns) = (network.topology(), BTreeMap::<_, Vec<_>>::new());
    for (&sender, pair) in senders.iter().zip(pairs) {
        let mut input = network.topology().port_of(sender).1;
        for (router, hop) in network.plane().path(sender, pair[1]) {
            turns.entry(router).or_default().push((input, hop.port));
            input = topology.behind(router, hop.port).map_or(input, |far| far.2);
        }
    }
    let number = |port| match port {
        Port::Local(rank, _) => usize::from(rank),
        Port::Link(direction) => Direction::all(direction.index())
            .filter(|&other| topology.link_type(other) == topology.link_type(direction))
            .count(),
    };
    let staged = topology.staged().expect("it is indirect");
    let mut switch = |router: RouterId| {
        let mut turns = turns.remove(&router).unwrap_or_default();
        turns.sort_unstable();
        let sides = [topology.arrivals(router), topology.departures(router)];
        let is_2x2 = sides.iter().all(
            |side| if side.is_empty() { topology.endpoints_at(router).len() } else { side.len() } == 2,
        );
        let state = |&(input, output)| {
            if number(input) == number(output) { "straight" } else { "exchange" }
        };
        let names = |&(input, output)| [topology.input_name(input), topology.output_name(output)];
        let state = turns.first().filter(|_| is_2x2 && !staged.is_folded).map(state);
        Switch { router, state, connections: turns.iter().map(names).collect() }
    };
    staged
        .stages
        .iter()
        .map(|stage| stage.clone().map(RouterId).map(&mut switch).collect())
        .collect()
}
