//! How routers switch packets, arbitrate, treat the loser of a conflict, and get out of a deadlock.

mod refusals;
mod weights;

pub(crate) use weights::Weights;

use crate::{
    ConfigError,
    config::{Resolver, Value, keys},
};

/// The times that a packet may be dropped. After that it waits, as a wormhole packet does.
pub const MOST_DROPS: u8 = 3;
const DEFAULT_TIMEOUT: u32 = 32;

/// An enum of a key's words, the default first.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$own])* $variant,)*
        }

        impl $name {
            const WORDS: &[&str] = &[$($word),*];

            /// As a config has it.
            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            fn read(resolver: &Resolver, key: &keys::Key) -> Self {
                let (all, word) = ([$($name::$variant),*], resolver.config.chosen(key));
                all.into_iter().find(|own| Some(own.word()) == word).unwrap_or(all[0])
            }
        }
    };
}

words! {
    /// When a packet may go on to the next router.
    Switching {
        /// As soon as there is room for one flit.
        Wormhole = "wormhole",
        /// Once there is room for the longest packet.
        CutThrough = "cut-through",
        /// The same, and once its tail has arrived.
        StoreAndForward = "store-and-forward",
        /// Once a probe has reserved the whole path.
        Circuit = "circuit",
    }
}

words! {
    /// Which of the lanes that want a VC gets it.
    Arbiter {
        /// The next one after the last that got one.
        RoundRobin = "round-robin",
        /// The first in lane order.
        FixedPriority = "fixed-priority",
        /// The one whose slot it is.
        TimeSlot = "time-slot",
        /// The one whose last grant is longest ago.
        LeastRecent = "least-recent",
        /// The one that has waited longest.
        FirstCome = "first-come",
        /// Round-robin, in which each lane gets as many grants as it has senders behind it.
        SenderFair = "sender-fair",
    }
}

words! {
    /// What becomes of a packet whose output is taken.
    Contention {
        /// It waits where it is.
        Block = "block",
        /// It is dropped, and its sender's router sends it again.
        Drop = "drop",
        /// It stays on the ring that it came by.
        Deflect = "deflect",
    }
}

words! {
    /// What sets the time after which an output counts as stuck.
    Detector {
        /// The config alone.
        Timeout = "timeout",
        /// The changes in the router's busy input and output VCs.
        Fuzzy = "fuzzy",
        /// Those in its busy output VCs.
        FuzzyOutputs = "fuzzy-outputs",
    }
}

/// How deadlocks are found.
#[derive(Clone, Copy, Debug)]
pub struct Recovery {
    /// The detector.
    pub detector: Detector,
    /// Its threshold after reset, which is also its lowest.
    pub timeout: u32,
}

impl Recovery {
    /// The highest threshold.
    pub fn ceiling(self) -> u32 {
        if self.detector == Detector::Timeout { self.timeout } else { 8 * self.timeout }
    }
}

/// The choices that make one router differ from another.
#[derive(Clone, Copy, Debug)]
pub struct Mechanisms {
    /// `router.switching`.
    pub switching: Switching,
    /// `router.arbiter`.
    pub arbiter: Arbiter,
    /// `router.contention`.
    pub contention: Contention,
    /// None where deadlock is avoided.
    pub recovery: Option<Recovery>,
    /// Whether a packet may choose among outputs.
    pub is_adaptive: bool,
    /// Whether there are multicast groups.
    pub has_groups: bool,
    /// `routing.in_order`.
    pub in_order: bool,
    /// The flits at which a message is cut into packets, where it is.
    pub packet_limit: Option<u32>,
}

impl Mechanisms {
    pub(crate) fn read(resolver: &mut Resolver) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let (switching, arbiter, contention) = (
            Switching::read(resolver, keys::SWITCHING),
            Arbiter::read(resolver, keys::ARBITER),
            Contention::read(resolver, keys::CONTENTION),
        );
        resolver.note(keys::SWITCHING, Value::Text(switching.word().into()));
        resolver.note(keys::ARBITER, Value::Text(arbiter.word().into()));
        resolver.option(keys::CONTENTION, Value::Text(Contention::Block.word().into()));
        let mut recovery = None;
        if resolver.text(keys::DEADLOCK, Some("avoid".into()))? == "recover" {
            let detector = Detector::read(resolver, keys::DETECTOR);
            resolver.note(keys::DETECTOR, Value::Text(detector.word().into()));
            let timeout = resolver.number(keys::TIMEOUT, Some(DEFAULT_TIMEOUT))?;
            recovery = Some(Recovery { detector, timeout });
        }
        let deflects = contention == Contention::Deflect;
        let is_named = |word| keys::ADAPTIVE_ALGORITHMS.contains(&word);
        let mut own = Mechanisms {
            switching,
            arbiter,
            contention,
            recovery,
            is_adaptive: recovery.is_some() || config.chosen(keys::ALGORITHM).is_some_and(is_named),
            has_groups: config.get(keys::GROUPS).is_some(),
            in_order: resolver.flag(keys::IN_ORDER, Some(recovery.is_none() && !deflects))?,
            packet_limit: None,
        };
        own.check_together(config)?;
        if own.cutter().is_some() {
            own.packet_limit = Some(resolver.number(keys::MAX_PACKET_FLITS, Some(1))?);
        }
        Ok(own)
    }

    /// Whether these are the plain wormhole router's.
    pub fn is_plain(&self) -> bool {
        self.packet_limit.is_none() && !self.claims_vcs()
    }

    /// Whether each head claims its VC anew, where otherwise a VC rests with its last owner.
    pub fn claims_vcs(&self) -> bool {
        self.is_adaptive || self.arbiter != Arbiter::RoundRobin || self.answer_bits() > 0
    }

    /// Whether the routers have no buffers.
    pub fn deflects(&self) -> bool {
        self.contention == Contention::Deflect
    }

    /// Whether losers are dropped.
    pub fn drops(&self) -> bool {
        self.contention == Contention::Drop
    }

    /// Whether a VC takes a head only when it has room for the longest packet.
    pub fn needs_room(&self) -> bool {
        matches!(self.switching, Switching::CutThrough | Switching::StoreAndForward)
    }

    /// The wires of a VC on which its head is answered: `accepted`, and `dropped` above it.
    pub fn answer_bits(&self) -> u32 {
        if self.drops() { 2 } else { (self.switching == Switching::Circuit).into() }
    }

    /// Whether the pieces of a message arrive as one, with `tlast` at its true end alone.
    pub fn joins_pieces(&self) -> bool {
        self.packet_limit.is_some() && self.in_order
    }

    /// Whether each piece ends with `tlast`, and `too_long` tells the sender.
    pub fn splits_pieces(&self) -> bool {
        self.packet_limit.is_some() && !self.in_order
    }

    /// Whether a message is cut behind its beat `index`, if it goes on.
    #[inline]
    pub fn cuts_after(&self, index: u32) -> bool {
        self.packet_limit.is_some_and(|limit| index % limit == limit - 1)
    }
}
