//! The combinations that cannot work, each with its reason.

use super::{Arbiter, Mechanisms, Switching};
use crate::{
    Config, ConfigError, Network,
    config::{
        Edit,
        keys::{self, Key},
    },
};

/// An arbiter that ranks its lanes has a flip-flop for each pair of them.
const MOST_RANKED_LANES: usize = 64;
/// What a hint gives `router.max_packet_flits`.
const USUAL_PACKET_FLITS: u32 = 4;

/// Whether it applies, the key to blame, the cause, and what might help short of leaving that key out.
type Refusal<'a> = (bool, &'static Key, &'a str, &'a [Edit]);

fn first(config: &Config, refusals: &[Refusal]) -> Result<(), ConfigError> {
    let refuse = |&(_, key, cause, edits): &Refusal| Err(config.conflict(key, cause, edits));
    refusals.iter().find(|own| own.0).map_or(Ok(()), refuse)
}

impl Mechanisms {
    /// The key that has messages cut into packets, and what it asks for.
    pub(super) fn cutter(&self) -> Option<(&'static Key, &'static str)> {
        match () {
            _ if self.deflects() => Some((keys::CONTENTION, "deflection")),
            _ if self.needs_room() => Some((keys::SWITCHING, self.switching.word())),
            _ if self.drops() => Some((keys::CONTENTION, "dropping")),
            _ => self.has_groups.then_some((keys::GROUPS, "multicast")),
        }
    }

    /// Those that the keys alone rule out.
    pub(super) fn check_together(&self, config: &Config) -> Result<(), ConfigError> {
        if self.deflects() {
            return self.check_deflection(config);
        }
        let (is_set, recovers) = (|key| config.get(key).is_some(), self.recovery.is_some());
        let (is_circuit, algorithm) =
            (self.switching == Switching::Circuit, config.chosen(keys::ALGORITHM));
        let stray = [keys::DETECTOR, keys::TIMEOUT].into_iter().find(|key| is_set(key));
        let (cutter, feature) = self.cutter().unwrap_or((keys::SWITCHING, ""));
        #[rustfmt::skip]
        let refusals: &[Refusal] = &[
            (!recovers && stray.is_some(), stray.unwrap_or(keys::DETECTOR),
                "no deadlock needs detecting where it is avoided", &[Edit::set(keys::DEADLOCK, "recover")]),
            (recovers && self.in_order, keys::IN_ORDER,
                "recovery routes on any VC and any shortest path, so it cannot keep order", &[]),
            (recovers && algorithm.is_some_and(|word| word != "adaptive"), keys::ALGORITHM,
                "recovery routes on any shortest path, which is `adaptive`", &[]),
            (recovers && config.number(keys::CLASSES).is_some_and(|count| count > 1), keys::CLASSES,
                "all classes would share the recovery lane, and so wait for each other", &[Edit::leave_out(keys::DEADLOCK)]),
            (recovers && self.drops(), keys::CONTENTION,
                "a packet that is dropped in the recovery lane would never give it up", &[]),
            (self.is_adaptive && self.in_order, keys::ALGORITHM,
                "packets that choose their own routes can overtake each other", &[Edit::set(keys::IN_ORDER, false)]),
            (is_circuit && self.drops(), keys::CONTENTION,
                "a circuit's probe waits for its output, and its data never loses one", &[]),
            (self.has_groups && (is_circuit || self.drops()), keys::GROUPS,
                "a sender waits for one answer, and a group's members would each give one",
                &[Edit::leave_out(if is_circuit { keys::SWITCHING } else { keys::CONTENTION })]),
            (self.has_groups && (self.is_adaptive || algorithm == Some("source")), keys::GROUPS,
                "a group's tree follows routes that the routers hold, and that no packet chooses",
                &[Edit::leave_out(if recovers { keys::DEADLOCK } else { keys::ALGORITHM })]),
            (!feature.is_empty() && !is_set(keys::MAX_PACKET_FLITS), cutter,
                &*format!("{feature} holds whole packets, so it needs `router.max_packet_flits`, at which longer messages are cut"),
                &[Edit::set(keys::MAX_PACKET_FLITS, USUAL_PACKET_FLITS)]),
        ];
        first(config, refusals)
    }

    fn check_deflection(&self, config: &Config) -> Result<(), ConfigError> {
        let exceeds = |key, most| config.number(key).is_some_and(|number| number > most);
        let is_other = |key, word| config.chosen(key).is_some_and(|own| own != word);
        let lacks = |applies, key, what| (applies, key, what, &[][..]);
        let is_set = |key| config.get(key).is_some();
        #[rustfmt::skip]
        let refusals: &[Refusal] = &[
            lacks(self.in_order, keys::IN_ORDER, "a flit that is deflected is overtaken, so order cannot be kept"),
            lacks(exceeds(keys::MAX_PACKET_FLITS, 1), keys::MAX_PACKET_FLITS, "a deflected packet has one flit"),
            lacks(is_set(keys::BUFFER_DEPTH), keys::BUFFER_DEPTH, "a deflecting router has no buffers"),
            lacks(exceeds(keys::VIRTUAL_CHANNELS, 1), keys::VIRTUAL_CHANNELS, "a deflecting router has no VCs"),
            lacks(exceeds(keys::CLASSES, 1), keys::CLASSES, "a deflecting router has no VCs to keep classes apart"),
            lacks(self.switching != Switching::Wormhole, keys::SWITCHING, "a deflecting router holds no packet and no path"),
            lacks(self.arbiter != Arbiter::RoundRobin, keys::ARBITER, "a deflecting router has no arbiter: the flit on a ring wins"),
            lacks(is_other(keys::ALGORITHM, "dimension-order"), keys::ALGORITHM, "a deflecting router takes dimensions in order"),
            lacks(is_other(keys::DEADLOCK, "avoid"), keys::DEADLOCK, "no flit waits in a deflecting network, so it cannot deadlock"),
            lacks(self.has_groups, keys::GROUPS, "a fork holds a packet, and a deflecting router has no buffers"),
            lacks(exceeds(keys::COUNTER_BITS, 0), keys::COUNTER_BITS, "a deflecting router's links never stall, and have no counters"),
            lacks(exceeds(keys::LINK_STAGES, 0), keys::LINK_STAGES, "a deflecting router's links take one cycle"),
            lacks(is_set(keys::LINKS), keys::LINKS, "a deflecting router's links take one cycle"),
        ];
        first(config, refusals)
    }
}

impl Network {
    /// Those that depend on the graph and the endpoints.
    pub(crate) fn check_mechanisms(&self, config: &Config) -> Result<(), ConfigError> {
        let own = self.mechanisms();
        let (cutter, feature) = own.cutter().unwrap_or((keys::SWITCHING, ""));
        let (limit, message) = (own.packet_limit.unwrap_or(u32::MAX), self.longest_message());
        let lanes = self.pools().map(|pool| pool.turns.len()).max().unwrap_or(0);
        let reorderer = match () {
            _ if own.deflects() => keys::CONTENTION,
            _ if own.recovery.is_some() => keys::DEADLOCK,
            _ if own.is_adaptive => keys::ALGORITHM,
            _ => keys::IN_ORDER,
        };
        let ranks = matches!(own.arbiter, Arbiter::LeastRecent | Arbiter::FirstCome);
        #[rustfmt::skip]
        let refusals: &[Refusal] = &[
            (own.needs_room() && self.buffer_depth() < limit, keys::BUFFER_DEPTH,
                &*format!("a buffer must hold a whole packet of {limit} flits"), &[]),
            (self.has_buses() && (!self.keeps_order() || own.splits_pieces()), reorderer,
                "buses need their requests and replies to keep their order, which this gives up", &[]),
            (self.has_buses() && message > limit, keys::MAX_PACKET_FLITS,
                &*format!("a bridge needs each message whole, and a write has {message} flits"),
                &[Edit::set(keys::MAX_PACKET_FLITS, message)]),
            (self.has_buses() && own.has_groups, keys::GROUPS,
                "a bridge addresses one endpoint, and takes no copies", &[]),
            (self.clocks() > 1 && !feature.is_empty(), cutter,
                &*format!("{feature} cuts messages into packets, which the reset of an endpoint with its own clock could not close or drop whole"),
                &[]),
            (ranks && lanes > MOST_RANKED_LANES, keys::ARBITER,
                &*format!("an arbiter of {lanes} lanes is past the limit of {MOST_RANKED_LANES} that it can rank"),
                &[]),
        ];
        first(config, refusals)
    }
}
