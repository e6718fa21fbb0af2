//! The golden model: the fabric, and the interfaces round it.

use flitwise_network::{ChannelId, Network, StreamId};

use crate::{
    Events, Inputs, Outputs, Payloads,
    fabric::Fabric,
    interface::{Effects, Interfaces},
    link::{LinkAck, LinkCount, LinkCredit, LinkFlit},
    router::{BufferedRouters, Wait},
};

/// A network, cycle for cycle. Its cost follows the flits that move, not the routers.
pub struct Model<'a> {
    pub(crate) fabric: Fabric<'a>,
    /// None where every endpoint's ports are the fabric's own.
    pub(crate) interfaces: Option<Interfaces<'a>>,
    /// What its beats carry.
    pub payloads: Payloads,
    events: Events,
}

impl<'a> Model<'a> {
    /// The network just after an instant at which all clocks rose with their resets high.
    pub fn new(network: &'a Network) -> Self {
        Model {
            fabric: Fabric::new(network.plane()),
            interfaces: Interfaces::new(network),
            payloads: Payloads::new(network),
            events: Events::default(),
        }
    }

    #[inline]
    pub(crate) fn run_instant(&mut self, inputs: &Inputs, outputs: &mut Outputs) {
        let Model { fabric, interfaces, payloads, events } = self;
        match interfaces {
            None => fabric.step(inputs, outputs, events),
            Some(interfaces) => {
                interfaces.step(fabric, inputs, &mut Effects { outputs, payloads, events })
            }
        }
    }

    #[inline]
    pub(crate) fn is_idle(&self) -> bool {
        self.fabric.is_at_rest() && self.interfaces.as_ref().is_none_or(Interfaces::is_at_rest)
    }

    /// Shows `visit` the flits that reach the end of their links in the network's next cycle.
    #[inline]
    pub fn for_each_link_flit(&self, visit: impl FnMut(LinkFlit)) {
        self.fabric.for_each_link_flit(visit);
    }

    /// The credits that do.
    pub fn link_credits(&self) -> impl Iterator<Item = LinkCredit> {
        self.fabric.buffered().into_iter().flat_map(BufferedRouters::link_credits)
    }

    /// The acknowledgements that do.
    pub fn link_acks(&self) -> impl Iterator<Item = LinkAck> {
        self.fabric.buffered().into_iter().flat_map(BufferedRouters::link_acks)
    }

    /// What its mechanisms have done so far.
    pub fn events(&self) -> Events {
        self.events
    }

    /// What a link's counter of flits, or of stalls, holds in the network's next cycle.
    pub fn counter(&self, channel: ChannelId, of_stalls: bool) -> u32 {
        self.fabric.counter(channel, of_stalls)
    }

    /// What each link's counters come to once the last cycle is counted. Empty if there are none.
    pub fn link_counts(&self) -> Vec<LinkCount> {
        self.fabric.link_counts()
    }

    /// `s_axis_tready` in the last step, for a stream whose clock rose, with no reset and no offer.
    #[inline]
    pub fn had_room(&self, stream: StreamId) -> bool {
        let at_interface =
            self.interfaces.as_ref().and_then(|interfaces| interfaces.had_room(stream));
        at_interface.unwrap_or_else(|| self.fabric.had_room(stream))
    }

    /// Packets of which each waits for the next, and the last for the first; empty if none do.
    pub fn waiting_cycle(&self) -> Vec<Wait> {
        self.fabric.buffered().map(BufferedRouters::waiting_cycle).unwrap_or_default()
    }
}
