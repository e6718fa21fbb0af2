//! A plane, cycle for cycle: its routers and links, with a plain stream each way at each endpoint.

use flitwise_network::{ChannelId, Plane, StreamId, router::RouterFamily};

use crate::{
    Beat, Events, Inputs, Outputs,
    link::{Counters, LinkCount, LinkFlit, Place},
    router::{BufferedRouters, DeflectingRouters},
};

enum Routers<'a> {
    Buffered(Box<BufferedRouters<'a>>),
    Deflecting(Box<DeflectingRouters<'a>>),
}

pub struct Fabric<'a> {
    plane: &'a Plane,
    routers: Routers<'a>,
    counters: Option<Counters<'a>>,
    /// The flits that each channel carried before the last reset, and the cycle after that reset.
    carried_before: Vec<u64>,
    start: u64,
}

impl<'a> Fabric<'a> {
    pub fn new(plane: &'a Plane) -> Self {
        Fabric {
            plane,
            routers: match plane.family {
                RouterFamily::Buffered(_) => {
                    Routers::Buffered(Box::new(BufferedRouters::new(plane)))
                }
                RouterFamily::Deflecting => {
                    Routers::Deflecting(Box::new(DeflectingRouters::new(plane)))
                }
            },
            counters: (plane.counter_bits > 0).then(|| Counters::new(plane)),
            carried_before: vec![0; plane.topology.channels.len()],
            start: 0,
        }
    }

    /// Runs one cycle of the network's clock.
    #[inline]
    pub fn step(&mut self, inputs: &Inputs, outputs: &mut Outputs, events: &mut Events) {
        outputs.clear();
        if inputs.is_reset() {
            *self = Fabric {
                carried_before: self.carried(),
                start: inputs.cycle + 1,
                ..Fabric::new(self.plane)
            };
            outputs.taken.resize(inputs.offers.len(), false);
            return;
        }
        if let Some(counters) = &mut self.counters {
            counters.begin_cycle();
        }
        let counters = self.counters.as_mut();
        match &mut self.routers {
            Routers::Buffered(routers) => {
                routers.step(inputs.cycle - self.start, inputs, outputs, counters, events)
            }
            Routers::Deflecting(routers) => routers.step(inputs, outputs, counters, events),
        }
    }

    /// Whether cycles without offers would change nothing.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        let are_routers_at_rest = match &self.routers {
            Routers::Buffered(routers) => routers.is_at_rest(),
            Routers::Deflecting(routers) => routers.is_at_rest(),
        };
        are_routers_at_rest && self.counters.as_ref().is_none_or(Counters::is_at_rest)
    }

    /// Its routers, if they have buffers.
    #[inline]
    pub fn buffered(&self) -> Option<&BufferedRouters<'a>> {
        match &self.routers {
            Routers::Buffered(routers) => Some(routers),
            Routers::Deflecting(_) => None,
        }
    }

    /// `tready` in the last cycle, for a stream that offered nothing in it. There was no reset.
    #[inline]
    pub fn had_room(&self, stream: StreamId) -> bool {
        self.buffered().is_none_or(|routers| routers.had_room(stream))
    }

    /// Shows `visit` the flits that reach the end of their links in the next cycle.
    #[inline]
    pub fn for_each_link_flit(&self, visit: impl FnMut(LinkFlit)) {
        match &self.routers {
            Routers::Buffered(routers) => routers.link_flits().for_each(visit),
            Routers::Deflecting(routers) => routers.link_flits().for_each(visit),
        }
    }

    /// Every flit, with its place in the next cycle.
    pub fn flits(&self) -> Vec<(Place, Beat)> {
        match &self.routers {
            Routers::Buffered(routers) => routers.flits(),
            Routers::Deflecting(routers) => routers.flits(),
        }
    }

    /// The flits that each channel has been sent so far.
    pub fn carried(&self) -> Vec<u64> {
        let since_reset = match &self.routers {
            Routers::Buffered(routers) => routers.carried(),
            Routers::Deflecting(routers) => routers.carried.clone(),
        };
        self.carried_before.iter().zip(since_reset).map(|(before, since)| before + since).collect()
    }

    pub fn counter(&self, channel: ChannelId, of_stalls: bool) -> u32 {
        self.counters.as_ref().map_or(0, |counters| counters.value(channel, of_stalls))
    }

    pub fn link_counts(&self) -> Vec<LinkCount> {
        self.counters.as_ref().map(Counters::totals).unwrap_or_default()
    }
}
