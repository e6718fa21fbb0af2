//! Picks the VC within the class that the rules chose.

use std::ops::Range;

use super::{Address, Route, Routing};
use crate::{Direction, EndpointId, Port, TrafficClass, Vc, topology::Topology};

/// Where a packet goes from a router.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    /// The output port.
    pub port: Port,
    /// The VCs of that port that it may take.
    pub vcs: Range<u8>,
}

/// Which VCs of its class a packet may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VcChoice {
    /// One, which depends on nothing but its route, so that packets keep their order. It starts on
    /// its destination's *static VC*, and stays as close to that number as the classes allow.
    Static,
    /// Any that is free.
    Any,
}

/// Shares a link's VCs among the classes, and says which of them a packet may take.
#[derive(Clone, Debug)]
pub struct VcPolicy {
    vcs: u8,
    traffic_classes: u8,
    /// Which VCs of its class a packet may take.
    pub choice: VcChoice,
    classes: Vec<u8>,
    has_escape_vcs: bool,
    static_vcs: Vec<Vc>,
}

/// For each endpoint, a weighted sum of its coordinates and its rank; outside a grid, the sum of its header's fields.
fn static_vcs(topology: &Topology, routing: &Routing, vcs: u32) -> Vec<u32> {
    let Some(grid) = topology.grid() else {
        let sum =
            |&address: &Address| routing.fields.iter().map(|field| field.of(address)).sum::<u32>();
        return routing.addresses.iter().map(|address| sum(address) % vcs).collect();
    };
    // Weights that share no factor with the VC count spread every row and every column of
    // destinations over all VCs. With two VCs the static VC is the parity of x + y.
    let is_coprime = |n: &u32| (2..=vcs).all(|d| !n.is_multiple_of(d) || !vcs.is_multiple_of(d));
    let mut weights = vec![1];
    for axis in &grid.axes {
        let at_least = weights[weights.len() - 1] * axis.side % vcs;
        weights.extend((at_least..).find(is_coprime));
    }
    let static_vcs = topology.attachments.iter().map(|at| {
        let coordinates = grid.axes.iter().map(|axis| axis.coordinate(at.exit.router));
        let terms = coordinates.chain([at.exit.rank.into()]).zip(&weights).map(|(c, w)| c * w);
        terms.sum::<u32>() % vcs
    });
    static_vcs.collect()
}

impl VcPolicy {
    pub(crate) fn new(topology: &Topology, routing: &Routing, vcs: u8, choice: VcChoice) -> Self {
        let static_vcs =
            static_vcs(topology, routing, vcs.into()).into_iter().map(|vc| Vc(vc as u8));
        let (traffic_classes, classes) = (topology.classes, routing.classes.clone());
        let has_escape_vcs = routing.has_escape_vcs;
        VcPolicy {
            vcs,
            traffic_classes,
            choice,
            classes,
            has_escape_vcs,
            static_vcs: static_vcs.collect(),
        }
    }

    /// The VCs of a port. A stream has one: it carries one packet at a time.
    pub fn vcs(&self, port: Port) -> u8 {
        match port {
            Port::Link(_) => self.vcs * self.traffic_classes,
            Port::Local(..) => 1,
        }
    }

    /// The VCs that each traffic class has on a link. VcClass 0 has the lowest.
    pub fn vcs_per_class(&self) -> u8 {
        self.vcs
    }

    /// The VC, within their traffic class, that packets for an endpoint count as having arrived on
    /// at their first router. Where there are groups, it is that of the packets from it.
    pub fn static_vc(&self, endpoint: EndpointId) -> Vc {
        self.static_vcs[endpoint.index()]
    }

    /// Whether a packet ever has a choice of VCs, and so can overtake another.
    pub fn allows_overtaking(&self) -> bool {
        self.choice == VcChoice::Any && self.classes.iter().any(|&classes| self.vcs > classes)
    }

    /// Whether a port's VC is an escape VC or a recovery lane, which a packet takes only if it gets no other.
    pub fn is_escape(&self, port: Port, vc: Vc) -> bool {
        let is_lower = |way: Direction| vc.0 % self.vcs + 1 < self.classes[way.index()];
        self.has_escape_vcs && port.direction().is_some_and(is_lower)
    }

    /// The class of a link's VC.
    pub(crate) fn class_of(&self, direction: Direction, vc: Vc) -> u8 {
        let is_past = |&class: &u8| self.class_vcs(direction, class).end <= vc.0 % self.vcs;
        (0..self.classes[direction.index()]).take_while(is_past).count() as u8
    }

    /// The first of the candidates among which an input's VC was chosen.
    pub(crate) fn first_candidate(&self, input: Port, vc: Vc) -> Vc {
        match input.direction().filter(|_| self.choice == VcChoice::Any) {
            Some(way) => {
                let first = self.class_vcs(way, self.class_of(way, vc)).start;
                self.vc(TrafficClass(vc.0 / self.vcs), first)
            }
            None => vc,
        }
    }

    /// A link's VC, given its traffic class and its number within that.
    pub(crate) fn vc(&self, traffic: TrafficClass, within: u8) -> Vc {
        Vc(traffic.0 * self.vcs + within)
    }

    /// The VCs of one of the rules' classes, within a traffic class. The lower ones have the odd ones,
    /// unless they are escape VCs.
    pub(crate) fn class_vcs(&self, direction: Direction, class: u8) -> Range<u8> {
        let classes = self.classes[direction.index()];
        let start = |class: u8| match self.has_escape_vcs && class < classes {
            true => class,
            false => (u16::from(class) * u16::from(self.vcs)).div_ceil(classes.into()) as u8,
        };
        start(class)..start(class + 1)
    }

    /// Where a packet goes at an route, given the VC that it arrived on.
    #[inline]
    pub fn hop(&self, route: Route, arrived: Vc) -> Hop {
        let (traffic, within) = (TrafficClass(arrived.0 / self.vcs), arrived.0 % self.vcs);
        let direction = match route.port {
            Port::Link(direction) => direction,
            Port::Local(rank, _) => return Hop { port: Port::Local(rank, traffic), vcs: 0..1 },
        };
        let arrived_class = u8::from(!self.class_vcs(direction, 0).contains(&within));
        let class = self.class_vcs(direction, route.class.after(arrived_class));
        let candidates = match () {
            _ if self.choice == VcChoice::Any => class,
            _ if class.contains(&within) => within..within + 1,
            _ => {
                let vc = class.start + within % (class.end - class.start);
                vc..vc + 1
            }
        };
        Hop {
            port: route.port,
            vcs: self.vc(traffic, candidates.start).0..self.vc(traffic, candidates.end).0,
        }
    }
}
