//! Who sends to whom.

use std::sync::Arc;

use flitwise_network::{
    EndpointId, Network, Reach, StreamId, TrafficClass,
    config::{choice_hint, plain_word},
};

use super::{Flows, Mapping, below, functions, mix, threshold, unit};

const HOT_SHARE: f64 = 0.2;
/// Those beside the interconnection functions, each with what may follow its name.
const FORMS: [&str; 9] = [
    "uniform",
    "transpose",
    "tornado",
    "neighbor",
    "random-permutation:SEED",
    "permutation:TO,TO,...",
    "all-to-all",
    "hotspot:ENDPOINT:SHARE",
    Pattern::CLOSED_LOOP,
];

/// A traffic pattern that does not exist, or does not suit the network.
#[derive(Debug, thiserror::Error)]
#[error("--traffic {name}: {cause}")]
pub struct PatternError {
    name: String,
    /// What is wrong with it.
    pub cause: String,
}

/// A traffic pattern, for one network.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// Every endpoint is as likely, the sender included.
    Uniform,
    /// Each sender has one receiver.
    Fixed(Vec<EndpointId>),
    /// A share of the packets goes to one endpoint, and the rest are uniform.
    Hotspot(EndpointId, f64),
    /// Each sender goes round all the others, starting with the next.
    AllToAll,
    /// Each pair has its own rate.
    Flows(Arc<Flows>),
}

impl Pattern {
    /// The name of the uniform one whose packets are requests, and get replies.
    pub const CLOSED_LOOP: &str = "request-reply";

    /// What kind it is, in a word.
    pub fn name(&self) -> &'static str {
        match self {
            Pattern::Uniform => "uniform",
            Pattern::Fixed(_) => "permutation",
            Pattern::Hotspot(..) => "hotspot",
            Pattern::AllToAll => "all-to-all",
            Pattern::Flows(_) => "flows",
        }
    }

    /// Whether it has an entry for each of a network's senders, where it needs those.
    pub fn suits(&self, network: &Network) -> bool {
        match self {
            Pattern::Fixed(table) => table.len() == network.endpoints(),
            Pattern::Flows(flows) => flows.suits(network),
            Pattern::Uniform | Pattern::Hotspot(..) | Pattern::AllToAll => true,
        }
    }

    fn forms() -> impl Iterator<Item = &'static str> {
        FORMS.into_iter().chain(functions::FORMS)
    }

    /// The name of each, without what may follow it.
    fn names() -> impl Iterator<Item = &'static str> {
        Self::forms().map(|form| form.split_once(':').map_or(form, |(name, _)| name))
    }

    /// The pattern of a name, as `--traffic` takes it. `seed` is the run's.
    pub fn parse(text: &str, network: &Network, seed: u64) -> Result<Self, PatternError> {
        let word = plain_word(text);
        let parts: Vec<_> = word.split(':').map(str::trim).collect();
        let endpoints = network.endpoints() as u32;
        // Endpoints that are placed freely have no coordinates, and count as one ring.
        let grid = network.topology().grid().filter(|_| network.topology().has_default_endpoints());
        let sides =
            grid.map_or(vec![endpoints], |grid| grid.axes.iter().map(|axis| axis.side).collect());
        let listed = |table: Vec<u32>| {
            Pattern::Fixed(table.into_iter().map(|to| EndpointId(to as u16)).collect())
        };
        let fixed = |to: &dyn Fn(u32) -> u32| listed((0..endpoints).map(to).collect());
        let root = endpoints.isqrt();
        let is_square =
            sides == [root, root] || endpoints.is_power_of_two() && root * root == endpoints;
        let unknown =
            || match Self::names().zip(Self::forms()).find(|(known, _)| *known == parts[0]) {
                Some((_, form)) if form.contains("BIT") => format!(
                    "write `{form}`, within the {} bits of an endpoint's number",
                    network.id_width()
                ),
                Some((_, form)) => format!("write `{form}`"),
                None => {
                    let hint = choice_hint(parts[0], &Vec::from_iter(Self::names()));
                    format!("no such pattern; {hint}")
                }
            };
        match parts[..] {
            ["uniform"] => Ok(Pattern::Uniform),
            [Self::CLOSED_LOOP] if has_conversation(network) => Ok(Pattern::Uniform),
            [Self::CLOSED_LOOP] => {
                Err("it needs endpoints with streams that talk to each other both ways".into())
            }
            ["transpose"] if is_square => Ok(fixed(&|from| from % root * root + from / root)),
            ["transpose"] => Err(format!(
                "it needs a square grid, or a power of 4 of endpoints, and there are {endpoints}"
            )),
            ["tornado"] => Ok(fixed(&|from| moved(from, &sides, |side| side.div_ceil(2) - 1))),
            ["neighbor" | "neighbour"] => Ok(fixed(&|from| moved(from, &sides, |_| 1))),
            ["random-permutation"] => Ok(listed(shuffled(endpoints, seed))),
            ["random-permutation", its_seed] => its_seed
                .parse()
                .map(|its_seed| listed(shuffled(endpoints, its_seed)))
                .map_err(|_| unknown()),
            ["permutation", list] => match Mapping::of_list(list, network) {
                Ok(Mapping(table)) if table.len() == network.endpoints() => {
                    Ok(Pattern::Fixed(table))
                }
                Ok(_) => {
                    Err(format!("it needs a destination for each of the {endpoints} endpoints"))
                }
                Err(cause) => Err(cause),
            },
            ["all-to-all"] => Ok(Pattern::AllToAll),
            ["hotspot"] => hotspot("0", Some(HOT_SHARE), network),
            ["hotspot", spot] => hotspot(spot, Some(HOT_SHARE), network),
            ["hotspot", spot, share] => hotspot(spot, share.parse().ok(), network),
            _ => functions::table(&parts, endpoints).unwrap_or_else(|| Err(unknown())).map(listed),
        }
        .map_err(|cause| PatternError { name: text.into(), cause })
    }

    /// The destination of a stream's packet, given how many it has made before and a source of
    /// random words. Where the pattern's is not among those that it can reach, any of those is as likely.
    #[inline]
    pub(super) fn destination(
        &self,
        (stream, source): (StreamId, EndpointId),
        made: u64,
        reach: &Reach,
        mut random: impl FnMut() -> u64,
    ) -> EndpointId {
        let all = reach.endpoints();
        match self {
            Pattern::Fixed(table) if reach.has(table[source.index()]) => table[source.index()],
            Pattern::Hotspot(spot, share) if random() <= threshold(*share) && reach.has(*spot) => {
                *spot
            }
            Pattern::AllToAll => {
                let turn = (made % others(source, reach) as u64) as usize;
                all[(all.partition_point(|&to| to <= source) + turn) % all.len()]
            }
            Pattern::Flows(flows) => flows.destination(stream, unit(random())),
            _ => all[below(all.len() as u32, random()) as usize],
        }
    }

    /// The chances of [`Pattern::destination`]: one for each endpoint that the stream can reach,
    /// and what some of them have beyond that.
    pub(super) fn chances(
        &self,
        (stream, source): (StreamId, EndpointId),
        reach: &Reach,
    ) -> (f64, Vec<(EndpointId, f64)>) {
        let each = 1.0 / reach.endpoints().len() as f64;
        match self {
            Pattern::Fixed(table) if reach.has(table[source.index()]) => {
                (0.0, vec![(table[source.index()], 1.0)])
            }
            Pattern::Hotspot(spot, share) if reach.has(*spot) => {
                (each * (1.0 - share), vec![(*spot, *share)])
            }
            Pattern::AllToAll if others(source, reach) < reach.endpoints().len() => {
                let each = 1.0 / others(source, reach) as f64;
                (each, vec![(source, -each)])
            }
            Pattern::Flows(flows) => (
                0.0,
                flows.shares(stream).map(|(to, rate)| (to, rate / flows.share(stream))).collect(),
            ),
            _ => (each, Vec::new()),
        }
    }
}

/// The endpoints that a sender goes round. One that can reach only itself sends there.
fn others(source: EndpointId, reach: &Reach) -> usize {
    (reach.endpoints().len() - usize::from(reach.has(source))).max(1)
}

/// The endpoints that a sender's requests can go to, since they can answer.
pub(crate) fn answerers(network: &Network, asker: EndpointId) -> Reach {
    let reach = |from| network.reach(network.stream(from, TrafficClass(0)));
    Reach::new(reach(asker).endpoints().iter().copied().filter(|&to| reach(to).has(asker)))
}

fn has_conversation(network: &Network) -> bool {
    EndpointId::all(network.endpoints()).any(|asker| !answerers(network, asker).is_empty())
}

/// Some steps further in every dimension, going round.
fn moved(from: u32, sides: &[u32], steps: fn(u32) -> u32) -> u32 {
    let mut stride = 1;
    let term = |&side: &u32| {
        let moved = (from / stride + steps(side)) % side * stride;
        stride *= side;
        moved
    };
    sides.iter().map(term).sum()
}

fn shuffled(count: u32, seed: u64) -> Vec<u32> {
    let mut all = Vec::from_iter(0..count);
    all.sort_by_cached_key(|&endpoint| mix(mix(!seed) ^ u64::from(endpoint)));
    all
}

fn hotspot(spot: &str, share: Option<f64>, network: &Network) -> Result<Pattern, String> {
    let (spot, endpoints) =
        (network.endpoint_called(&spot.replace('-', "_")).ok(), network.endpoints());
    match (spot, share.filter(|share| (0.0..=1.0).contains(share))) {
        (Some(spot), _) if !network.topology().attachments[spot.index()].can_receive => {
            Err(format!("endpoint {spot} has no output that works"))
        }
        (Some(spot), Some(share)) => Ok(Pattern::Hotspot(spot, share)),
        _ => Err(format!(
            "write hotspot:ENDPOINT:SHARE, with an endpoint below {endpoints} and a share from 0 to 1"
        )),
    }
}
