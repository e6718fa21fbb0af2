//! Who sends to whom.

use flitwise_network::{
    EndpointId, Network, Reach, TrafficClass,
    config::{choice_hint, plain_word},
};

use super::{below, threshold};

const HOT_SHARE: f64 = 0.2;

/// A traffic pattern that does not exist, or does not suit the network.
#[derive(Debug, thiserror::Error)]
#[error("--traffic {name}: {cause}")]
pub struct PatternError {
    name: String,
    cause: String,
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
}

impl Pattern {
    /// The name of each.
    pub const NAMES: [&str; 6] =
        ["uniform", "transpose", "bitcomp", "tornado", "hotspot", Self::CLOSED_LOOP];
    /// The name of the uniform one whose packets are requests, and get replies.
    pub const CLOSED_LOOP: &str = "request-reply";

    /// The pattern of a name, as `--traffic` takes it.
    pub fn parse(text: &str, network: &Network) -> Result<Self, PatternError> {
        let word = plain_word(text);
        let parts: Vec<_> = word.split(':').collect();
        let endpoints = network.endpoints() as u32;
        // Endpoints that are placed freely have no coordinates, and count as one ring.
        let sides = match network.topology() {
            topology if topology.has_default_endpoints() => {
                topology.grid.axes.iter().map(|axis| axis.side).collect()
            }
            _ => vec![endpoints],
        };
        let fixed = |to: &dyn Fn(u32) -> u32| {
            Pattern::Fixed((0..endpoints).map(|from| EndpointId(to(from) as u16)).collect())
        };
        let root = endpoints.isqrt();
        let is_square =
            sides == [root, root] || endpoints.is_power_of_two() && root * root == endpoints;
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
            ["bitcomp"] if endpoints.is_power_of_two() => Ok(fixed(&|from| endpoints - 1 - from)),
            ["bitcomp"] => {
                Err(format!("it needs a power of 2 of endpoints, and there are {endpoints}"))
            }
            ["tornado"] => Ok(fixed(&|from| tornado(from, &sides))),
            ["hotspot"] => Ok(Pattern::Hotspot(EndpointId(0), HOT_SHARE)),
            ["hotspot", spot] => hotspot(spot, Some(HOT_SHARE), network),
            ["hotspot", spot, share] => hotspot(spot, share.parse().ok(), network),
            _ => Err(format!("no such pattern; {}", choice_hint(parts[0], &Self::NAMES))),
        }
        .map_err(|cause| PatternError { name: text.into(), cause })
    }

    /// A packet's destination, given a source of random words. Where the pattern's is not among
    /// those that its sender can reach, any of those is as likely.
    #[inline]
    pub(super) fn destination(
        &self,
        source: EndpointId,
        reach: &Reach,
        mut random: impl FnMut() -> u64,
    ) -> EndpointId {
        match self {
            Pattern::Fixed(table) if reach.has(table[source.index()]) => table[source.index()],
            Pattern::Hotspot(spot, share) if random() <= threshold(*share) && reach.has(*spot) => {
                *spot
            }
            _ => reach.endpoints()[below(reach.endpoints().len() as u32, random()) as usize],
        }
    }
}

/// The endpoints that a sender's requests can go to, since they can answer.
pub(crate) fn answerers(network: &Network, asker: EndpointId) -> Reach {
    let reach = |from| network.reach(network.stream(from, TrafficClass(0)));
    Reach::new(reach(asker).endpoints().iter().copied().filter(|&to| reach(to).has(asker)))
}

fn has_conversation(network: &Network) -> bool {
    EndpointId::all(network.endpoints()).any(|asker| !answerers(network, asker).is_empty())
}

/// Just under halfway round in every dimension.
fn tornado(from: u32, sides: &[u32]) -> u32 {
    let mut stride = 1;
    let term = |&side: &u32| {
        let moved = (from / stride + side.div_ceil(2) - 1) % side * stride;
        stride *= side;
        moved
    };
    sides.iter().map(term).sum()
}

fn hotspot(spot: &str, share: Option<f64>, network: &Network) -> Result<Pattern, String> {
    let (spot, endpoints) =
        (network.endpoint_called(&spot.replace('-', "_")).ok(), network.endpoints());
    match (spot, share.filter(|share| (0.0..=1.0).contains(share))) {
        (Some(spot), Some(share)) => Ok(Pattern::Hotspot(spot, share)),
        _ => Err(format!(
            "write hotspot:ENDPOINT:SHARE, with an endpoint below {endpoints} and a share from 0 to 1"
        )),
    }
}
