//! Bus bridges: their settings, the address map, and the fields of their messages.

mod signals;

use std::ops::RangeInclusive;

pub use signals::Signal;

use crate::{
    ConfigError, TrafficClass,
    config::{
        Record, Resolver,
        keys::{self, endpoint as field},
    },
    interface::Endpoint,
};

/// The class of the requests.
pub const REQUESTS: TrafficClass = TrafficClass(0);
/// The class of the replies.
pub const REPLIES: TrafficClass = TrafficClass(1);

/// The bits of a message's kind. Two codes are kept for bursts.
pub const KIND_BITS: u32 = 2;
/// The bits of a reply's status, as AXI's `resp` has it.
pub const STATUS_BITS: u32 = 2;
/// The bits of AXI's `prot`.
pub const PROT_BITS: u32 = 3;

/// A kind of bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// AXI4-Lite.
    Axi4Lite,
    /// Wishbone B4, with classic cycles.
    Wishbone,
    /// Wishbone B4, pipelined.
    WishbonePipelined,
}

impl Protocol {
    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Protocol::Axi4Lite => "AXI4-Lite",
            Protocol::Wishbone => "Wishbone",
            Protocol::WishbonePipelined => "pipelined Wishbone",
        }
    }
}

/// What joins an endpoint's bus to the network.
#[derive(Clone, Debug)]
pub struct Bridge {
    /// The kind of bus.
    pub protocol: Protocol,
    /// The requests that may be under way. An AXI4-Lite initiator has as many of each kind.
    pub outstanding: u32,
    /// A target's addresses. An initiator has none.
    pub addresses: Option<RangeInclusive<u32>>,
}

impl Bridge {
    pub(crate) fn read(record: &Record, is_target: bool) -> Result<Option<Self>, ConfigError> {
        let protocol = record.text(field::BUS).map(|word| match word {
            "axi4-lite" => Protocol::Axi4Lite,
            "wishbone" => Protocol::Wishbone,
            _ => Protocol::WishbonePipelined,
        });
        let owners = [
            (field::BASE, is_target, "a bus target"),
            (field::SIZE, is_target, "a bus target"),
            (field::OUTSTANDING, protocol.is_some(), "an endpoint with a bus"),
        ];
        if let Some((key, _, owner)) =
            owners.iter().find(|(key, is_owner, _)| !is_owner && record.get(key).is_some())
        {
            return Err(record.error(key, &format!("only {owner} has `{}`", key.name), None));
        }
        let Some(protocol) = protocol else { return Ok(None) };
        let is_classic = protocol == Protocol::Wishbone;
        let outstanding =
            record.number(field::OUTSTANDING).unwrap_or(if is_classic { 1 } else { 4 });
        if is_classic && outstanding > 1 {
            let cause = "a classic Wishbone bus has one request under way";
            return Err(record.error(field::OUTSTANDING, cause, Some("use `wishbone-pipelined`")));
        }
        let addresses = is_target.then(|| read_addresses(record)).transpose()?;
        Ok(Some(Bridge { protocol, outstanding, addresses }))
    }

    /// Whether the endpoint answers requests.
    pub fn is_target(&self) -> bool {
        self.addresses.is_some()
    }

    /// The class in which it sends, and the one in which it receives.
    pub fn classes(&self) -> (TrafficClass, TrafficClass) {
        if self.is_target() { (REPLIES, REQUESTS) } else { (REQUESTS, REPLIES) }
    }
}

fn read_addresses(record: &Record) -> Result<RangeInclusive<u32>, ConfigError> {
    let required = |key| record.number(key).ok_or_else(|| record.missing(key));
    let (base, size) = (required(field::BASE)?, required(field::SIZE)?);
    let past_the_end = || record.error(field::SIZE, "this range ends past 0xffffffff", None);
    Ok(base..=base.checked_add(size - 1).ok_or_else(past_the_end)?)
}

/// What all buses of a network have in common.
#[derive(Clone, Copy, Debug)]
pub struct Buses {
    /// Bits of data.
    pub width: u32,
    /// The lowest bits of an address, which are those that differ within some target's range.
    /// Only they travel.
    pub address_bits: u32,
}

impl Buses {
    pub(crate) fn read(
        resolver: &mut Resolver,
        endpoints: &[Endpoint],
    ) -> Result<Self, ConfigError> {
        let (config, width) = (resolver.config, resolver.count(keys::BUS_WIDTH, 32));
        if !width.is_power_of_two() {
            return Err(config.error(keys::BUS_WIDTH, "`bus.width` must be 32 or 64", None));
        }
        let targets = endpoints.iter().zip(config.records(keys::ENDPOINTS));
        let mut map = Vec::from_iter(targets.filter_map(|(endpoint, record)| {
            Some((endpoint.bridge.as_ref()?.addresses.clone()?.into_inner(), record))
        }));
        let bytes = width / 8;
        for &((first, last), record) in &map {
            let ends = [(field::BASE, first), (field::SIZE, last.wrapping_add(1))];
            if let Some((key, _)) = ends.iter().find(|(_, end)| !end.is_multiple_of(bytes)) {
                let cause = format!("`{}` must be a multiple of the bus's {bytes} bytes", key.name);
                return Err(record.error(key, &cause, None));
            }
        }
        map.sort_by_key(|&(range, _)| range);
        let mut neighbours = map.iter().zip(map.iter().skip(1));
        if let Some((lower, upper)) =
            neighbours.find(|(((_, last), _), ((first, _), _))| last >= first)
        {
            let (_, later) = upper;
            let [lower, upper] = [lower, upper].map(|((first, last), record)| {
                let name = record.text(field::NAME).unwrap_or_default();
                format!("`{name}` ({first:#010x} to {last:#010x})")
            });
            return Err(later.error(field::BASE, &format!("{upper} overlaps {lower}"), None));
        }
        let varying =
            map.iter().map(|((first, last), _)| u32::BITS - (first ^ last).leading_zeros());
        Ok(Buses { width, address_bits: varying.max().unwrap_or(1) })
    }

    /// The bits of a read request: kind, `prot`, byte strobes and address, from the lowest.
    /// A write's data follows them.
    pub fn request_bits(&self) -> u32 {
        KIND_BITS + PROT_BITS + self.width / 8 + self.address_bits
    }
}
