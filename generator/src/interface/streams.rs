//! The streams between the stages of an interface.

use askama::Template;
use flitwise_network::{Network, StreamId, link::PayloadField};

use crate::verilog::{Expr, concat, filters, name, wire};

/// One way.
#[derive(Clone)]
pub struct Stream {
    pub valid: Expr,
    pub ready: Expr,
    pub last: Expr,
    /// `tdest` on the way in, and `tid` on the way out.
    pub id: Expr,
    pub payload: Expr,
    /// On the network's side of a packetiser that joins messages again.
    pub more: Option<Expr>,
    id_width: u32,
    payload_width: u32,
}

impl Stream {
    /// A stream's slices of the top module's ports: `s` for those that come in, or `m`.
    fn of_ports(network: &Network, side: &str, stream: StreamId) -> Self {
        let port = |signal: &str| wire!(side, "axis", signal);
        let field = |field: &PayloadField| match side {
            "s" if !field.is_sent() => Expr::low(),
            _ => port(field.name).element(stream.index(), field.width),
        };
        let (id, id_width) =
            if side == "s" { ("tdest", network.dest_width()) } else { ("tid", network.id_width()) };
        Stream {
            valid: port("tvalid").bit(stream.index()),
            ready: port("tready").bit(stream.index()),
            last: port("tlast").bit(stream.index()),
            id: port(id).element(stream.index(), id_width),
            payload: concat(network.payload().iter().map(field)),
            more: None,
            id_width,
            payload_width: network.payload_width(),
        }
    }

    /// Wires of its own, whose names start with `stem`.
    fn renamed(&self, stem: String, has_more: bool) -> Self {
        let [valid, ready, last, id, payload, more] =
            ["valid", "ready", "last", "id", "payload", "more"].map(|signal| wire!(stem, signal));
        Stream { valid, ready, last, id, payload, more: has_more.then_some(more), ..*self }
    }

    /// All but its handshake.
    pub fn word(&self) -> Expr {
        concat(
            [self.payload.clone(), self.id.clone(), self.last.clone()]
                .into_iter()
                .chain(self.more.clone()),
        )
    }

    /// What the routers carry of it, where flits have a bit `more` or not. A bridge never sets that.
    pub fn flit_data(&self, has_more: bool) -> Expr {
        let more = has_more.then(|| self.more.clone().unwrap_or(Expr::low()));
        concat([self.payload.clone()].into_iter().chain(more))
    }

    pub fn word_width(&self) -> u32 {
        self.payload_width + self.id_width + 1 + u32::from(self.more.is_some())
    }
}

/// Both ways, at one place of an interface. It prints as the declaration of their wires.
#[derive(Clone, Template)]
#[template(path = "interface/streams.v")]
pub struct Streams {
    pub inward: Stream,
    /// None if nothing can arrive.
    pub outward: Option<Stream>,
    /// Their slices of the fabric's ports.
    pub sends: StreamId,
    pub receives: StreamId,
}

impl Streams {
    fn each(&self) -> impl Iterator<Item = &Stream> {
        [&self.inward].into_iter().chain(&self.outward)
    }

    /// Those at the top module's ports.
    pub fn of_ports(network: &Network, sends: StreamId, receives: StreamId) -> Self {
        let (inward, outward) =
            (Stream::of_ports(network, "s", sends), Stream::of_ports(network, "m", receives));
        Streams { inward, outward: Some(outward), sends, receives }
    }

    /// The same at the ports of a lone router, where the sidebands are part of `tdata`.
    pub fn with_payload_in_tdata(mut self) -> Self {
        let width = self.inward.payload_width;
        self.inward.payload = wire!("s_axis_tdata").element(self.sends.index(), width);
        if let Some(outward) = &mut self.outward {
            outward.payload = wire!("m_axis_tdata").element(self.receives.index(), width);
        }
        self
    }

    /// Those on the network's side of a stage that has these on its other side.
    pub fn behind(&self, stage: &str) -> Self {
        self.with_more(stage, self.inward.more.is_some())
    }

    /// The same where the stage decides whether they have `more`.
    pub fn with_more(&self, stage: &str, has_more: bool) -> Self {
        Streams {
            inward: self.inward.renamed(name!("in", self.sends, stage), has_more),
            outward: self
                .outward
                .as_ref()
                .map(|stream| stream.renamed(name!("out", self.receives, stage), has_more)),
            ..*self
        }
    }
}
