//! From the keys of a config to a family of routers, unless they cannot go together.

use super::{
    Arbiter, BufferedRouter, Detector, Forwarding, Recovery, RouterFamily, Routes, Switching,
};
use crate::{
    ConfigError,
    config::{
        Edit, Resolver,
        keys::{self, Key},
    },
};

const DEFAULT_TIMEOUT: u32 = 32;
/// What a hint gives `router.max_packet_flits`.
const USUAL_PACKET_FLITS: u32 = 4;

const ARBITERS: [(&str, Arbiter); 6] = [
    ("sender-fair", Arbiter::SenderFair),
    ("round-robin", Arbiter::RoundRobin),
    ("fixed-priority", Arbiter::FixedPriority),
    ("time-slot", Arbiter::TimeSlot),
    ("least-recent", Arbiter::LeastRecent),
    ("first-come", Arbiter::FirstCome),
];
const DETECTORS: [(&str, Detector); 3] = [
    ("timeout", Detector::Timeout),
    ("fuzzy", Detector::Fuzzy),
    ("fuzzy-outputs", Detector::FuzzyOutputs),
];
/// A circuit has no forwarding of its own.
const SWITCHINGS: [(&str, Option<Forwarding>); 4] = [
    ("wormhole", Some(Forwarding::Wormhole)),
    ("cut-through", Some(Forwarding::CutThrough)),
    ("store-and-forward", Some(Forwarding::StoreAndForward)),
    ("circuit", None),
];

/// The meaning of a key's word. The first is its default.
fn meaning<T: Copy>(
    resolver: &mut Resolver,
    key: &'static Key,
    words: &[(&str, T)],
) -> Result<T, ConfigError> {
    let given = resolver.text(key, Some(words[0].0.into()))?;
    Ok(words.iter().find(|(word, _)| *word == given).expect("the key takes just these words").1)
}

/// What the keys say, one by one.
pub(crate) struct Choices {
    /// None for circuits.
    forwarding: Option<Forwarding>,
    arbiter: Arbiter,
    routes: Routes,
    drops: bool,
    deflects: bool,
    has_groups: bool,
    /// `routing.in_order`.
    pub in_order: bool,
}

impl Choices {
    pub fn read(resolver: &mut Resolver) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let contention = resolver.option(keys::CONTENTION, "block".into());
        let routes = if resolver.text(keys::DEADLOCK, Some("avoid".into()))? == "recover" {
            Routes::Recovering(Recovery {
                detector: meaning(resolver, keys::DETECTOR, &DETECTORS)?,
                timeout: resolver.number(keys::TIMEOUT, Some(DEFAULT_TIMEOUT))?,
            })
        } else if config
            .chosen(keys::ALGORITHM)
            .is_some_and(|word| keys::ADAPTIVE_ALGORITHMS.contains(&word))
        {
            Routes::Adaptive
        } else {
            Routes::Fixed
        };
        let deflects = contention == "deflect".into();
        let must_reorder = deflects || matches!(routes, Routes::Recovering(_));
        Ok(Choices {
            forwarding: meaning(resolver, keys::SWITCHING, &SWITCHINGS)?,
            arbiter: meaning(resolver, keys::ARBITER, &ARBITERS)?,
            routes,
            drops: contention == "drop".into(),
            deflects,
            has_groups: config.get(keys::GROUPS).is_some(),
            in_order: resolver.flag(keys::IN_ORDER, Some(!must_reorder))?,
        })
    }

    pub fn family(&self, resolver: &mut Resolver) -> Result<RouterFamily, ConfigError> {
        if self.deflects {
            self.check_deflection(resolver)?;
            resolver.note(keys::MAX_PACKET_FLITS, 1.into());
            return Ok(RouterFamily::Deflecting);
        }
        self.check_routes(resolver)?;
        let switching = self.switching(resolver)?;
        Ok(RouterFamily::Buffered(BufferedRouter::new(switching, self.arbiter, self.routes)))
    }

    fn recovers(&self) -> bool {
        matches!(self.routes, Routes::Recovering(_))
    }

    fn check_routes(&self, Resolver { config, .. }: &Resolver) -> Result<(), ConfigError> {
        if !self.recovers() {
            for key in [keys::DETECTOR, keys::TIMEOUT] {
                let cause = "no deadlock needs detecting where it is avoided";
                config.refuse_if(
                    config.get(key).is_some(),
                    key,
                    cause,
                    &[Edit::set(keys::DEADLOCK, "recover")],
                )?;
            }
            let cause = "packets that choose their own routes can overtake each other";
            let is_refused = self.routes == Routes::Adaptive && self.in_order;
            return config.refuse_if(
                is_refused,
                keys::ALGORITHM,
                cause,
                &[Edit::set(keys::IN_ORDER, false)],
            );
        }
        let cause = "recovery routes on any VC and any shortest path, so it cannot keep order";
        config.refuse_if(self.in_order, keys::IN_ORDER, cause, &[])?;
        let cause = "recovery routes on any shortest path, which is `adaptive`";
        let has_other = config.chosen(keys::ALGORITHM).is_some_and(|word| word != "adaptive");
        config.refuse_if(has_other, keys::ALGORITHM, cause, &[])?;
        let cause = "all classes would share the recovery lane, and so wait for each other";
        let has_classes = config.number(keys::CLASSES).is_some_and(|count| count > 1);
        config.refuse_if(has_classes, keys::CLASSES, cause, &[Edit::leave_out(keys::DEADLOCK)])?;
        let cause = "a packet that is dropped in the recovery lane would never give it up";
        config.refuse_if(self.drops, keys::CONTENTION, cause, &[])
    }

    fn switching(&self, resolver: &mut Resolver) -> Result<Switching, ConfigError> {
        let (config, is_circuit) = (resolver.config, self.forwarding.is_none());
        let cause = "a circuit's probe waits for its output, and its data never loses one";
        config.refuse_if(is_circuit && self.drops, keys::CONTENTION, cause, &[])?;
        if self.has_groups {
            let cause =
                "a sender waits for one acknowledgement, and a group's members would each give one";
            let key = if is_circuit { keys::SWITCHING } else { keys::CONTENTION };
            config.refuse_if(
                is_circuit || self.drops,
                keys::GROUPS,
                cause,
                &[Edit::leave_out(key)],
            )?;
            let cause =
                "a group's tree follows routes that the routers hold, and that no packet chooses";
            let key = if self.recovers() { keys::DEADLOCK } else { keys::ALGORITHM };
            let is_free =
                self.routes != Routes::Fixed || config.chosen(keys::ALGORITHM) == Some("source");
            config.refuse_if(is_free, keys::GROUPS, cause, &[Edit::leave_out(key)])?;
        }
        let Some(forwarding) = self.forwarding else { return Ok(Switching::Circuit) };
        let (key, feature) = match forwarding {
            Forwarding::CutThrough => (keys::SWITCHING, "cut-through"),
            Forwarding::StoreAndForward => (keys::SWITCHING, "store-and-forward"),
            Forwarding::Wormhole if self.drops => (keys::CONTENTION, "dropping"),
            Forwarding::Wormhole if self.has_groups => (keys::GROUPS, "multicast"),
            Forwarding::Wormhole => return Ok(Switching::Wormhole),
        };
        let cause = format!(
            "{feature} holds whole packets, so it needs `router.max_packet_flits`, at which longer messages are cut"
        );
        let fix = Edit::set(keys::MAX_PACKET_FLITS, USUAL_PACKET_FLITS);
        config.refuse_if(config.get(keys::MAX_PACKET_FLITS).is_none(), key, &cause, &[fix])?;
        let max_flits = resolver.number(keys::MAX_PACKET_FLITS, None)?;
        Ok(match forwarding {
            _ if self.drops => Switching::Drop { forwarding, max_flits },
            _ if self.has_groups => Switching::Multicast { forwarding, max_flits },
            Forwarding::StoreAndForward => Switching::StoreAndForward { max_flits },
            _ => Switching::CutThrough { max_flits },
        })
    }

    fn check_deflection(&self, Resolver { config, .. }: &Resolver) -> Result<(), ConfigError> {
        let is_several = |key| config.number(key).is_some_and(|number| number > 1);
        let is_other = |key, usual| config.chosen(key).is_some_and(|word| word != usual);
        let has_link_depth =
            config.records(keys::LINKS).iter().any(|link| link.get(keys::link::DEPTH).is_some());
        #[rustfmt::skip]
        let refusals = [
            (self.in_order, keys::IN_ORDER, "a flit that is deflected is overtaken, so order cannot be kept"),
            (is_several(keys::MAX_PACKET_FLITS), keys::MAX_PACKET_FLITS, "a deflected packet has one flit"),
            (config.get(keys::BUFFER_DEPTH).is_some(), keys::BUFFER_DEPTH, "a deflecting router has no buffers"),
            (has_link_depth, keys::LINKS, "a deflecting router has no buffers"),
            (is_several(keys::VIRTUAL_CHANNELS), keys::VIRTUAL_CHANNELS, "a deflecting router has no VCs"),
            (is_several(keys::CLASSES), keys::CLASSES, "a deflecting router has no VCs to keep classes apart"),
            (is_other(keys::SWITCHING, "wormhole"), keys::SWITCHING, "a deflecting router holds no packet and no path"),
            (!matches!(self.arbiter, Arbiter::SenderFair | Arbiter::RoundRobin), keys::ARBITER, "a deflecting router has no arbiter: the flit on a ring wins"),
            (is_other(keys::ALGORITHM, "dimension-order"), keys::ALGORITHM, "a deflecting router takes dimensions in order"),
            (is_other(keys::DEADLOCK, "avoid"), keys::DEADLOCK, "no flit waits in a deflecting network, so it cannot deadlock"),
            (self.has_groups, keys::GROUPS, "a fork holds a packet, and a deflecting router has no buffers"),
        ];
        for (applies, key, cause) in refusals {
            config.refuse_if(applies, key, cause, &[])?;
        }
        Ok(())
    }
}
