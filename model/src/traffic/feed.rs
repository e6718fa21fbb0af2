//! Each sender's packets, in order. A queue is never stored: its next packet is drawn, or read, when
//! the one before has gone, so a saturated run takes no more memory than an idle one.

use std::vec;

use flitwise_network::{Network, StreamId};

use super::{
    Packet, Packets, Traffic,
    random::{Drawer, Source},
    trace::Trace,
};

pub(crate) enum Feed<'a> {
    Random(Drawer<'a>, Vec<Source>),
    /// For each stream, how many packets it has read, and those of them that it has not sent.
    Trace(&'a dyn Trace, &'a Network, Vec<(u64, vec::IntoIter<Packet>)>),
}

impl<'a> Feed<'a> {
    pub fn new(traffic: &'a Traffic, network: &'a Network) -> Self {
        match &traffic.packets {
            Packets::Random(packets) => {
                let (drawer, sources) = Drawer::new(packets, traffic, network);
                Feed::Random(drawer, sources)
            }
            Packets::Trace(trace) => {
                Feed::Trace(&**trace, network, vec![Default::default(); network.streams()])
            }
        }
    }

    #[inline]
    pub fn next(&mut self, stream: StreamId) -> Option<Packet> {
        match self {
            Feed::Random(drawer, sources) => drawer.draw(&mut sources[stream.index()]),
            Feed::Trace(trace, network, places) => {
                let (read, ahead) = &mut places[stream.index()];
                if ahead.len() == 0 {
                    *ahead = trace.packets(network.owner(stream), *read).into_iter();
                    *read += ahead.len() as u64;
                }
                ahead.next()
            }
        }
    }

    /// That of a random sender before `cycle`, whose oldest unsent packet is `oldest`.
    pub fn backlog(&self, stream: StreamId, oldest: Option<&Packet>, cycle: u64) -> Backlog {
        let Feed::Random(drawer, sources) = self else { return Backlog::default() };
        let mut state = sources[stream.index()].clone();
        let (sent, dispersion) = (state.created - u64::from(oldest.is_some()), state.dispersion);
        let queue =
            oldest.copied().into_iter().chain(std::iter::from_fn(|| drawer.draw(&mut state)));
        let queued = queue.take_while(|packet| packet.cycle < cycle).count() as u64;
        Backlog { created: sent + queued, queued, dispersion }
    }
}

/// A sender's packets so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Backlog {
    pub created: u64,
    pub queued: u64,
    /// The variance of their count, for each one created; bursts raise it above 1.
    pub dispersion: f64,
}
