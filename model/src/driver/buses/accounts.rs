//! What each target is yet to be asked, and each initiator yet to be told.

use std::collections::VecDeque;

use flitwise_network::{EndpointId, Network, interface::bus::Protocol};

use crate::{
    traffic::mix,
    wires::{Reply, Request},
};

/// What a target answers. It follows from the address, so the initiator can check it.
pub fn answer(request: &Request, bytes: u32) -> Reply {
    let word = mix((request.address / bytes).into());
    let status = if word.is_multiple_of(16) { Reply::TARGET_ERROR } else { Reply::OKAY };
    let data = if request.is_write { 0 } else { mix(word) >> (u64::BITS - 8 * bytes) };
    Reply { is_write: request.is_write, status, data }
}

/// A request on its way to its target.
#[derive(Clone)]
struct Coming {
    serial: u64,
    initiator: EndpointId,
    request: Request,
    /// A reset may have kept it from arriving, and the network's is sure to.
    may_be_lost: bool,
    is_doomed: bool,
}

/// A request whose reply has not been taken.
#[derive(Clone)]
struct Open {
    serial: u64,
    request: Request,
    target: Option<EndpointId>,
    made: u64,
    may_fail: bool,
}

pub struct Accounts<'a> {
    network: &'a Network,
    /// By endpoint, oldest first.
    coming: Vec<VecDeque<Coming>>,
    open: Vec<VecDeque<Open>>,
    serial: u64,
    /// The cycles in which the requests were made that have just been answered.
    pub answered: Vec<u64>,
}

impl<'a> Accounts<'a> {
    pub fn new(network: &'a Network) -> Self {
        let endpoints = network.bridges().last().map_or(0, |(last, _)| last.index() + 1);
        let (coming, open) = (vec![VecDeque::new(); endpoints], vec![VecDeque::new(); endpoints]);
        Accounts { network, coming, open, serial: 0, answered: Vec::new() }
    }

    fn protocol(&self, id: EndpointId) -> Option<Protocol> {
        self.network.endpoint(id).bridge.as_ref().map(|bridge| bridge.protocol)
    }

    /// Whether an initiator awaits a reply: to a write, to a read, or to either.
    pub fn awaits(&self, initiator: EndpointId, is_write: Option<bool>) -> bool {
        self.oldest(initiator, is_write).is_some()
    }

    fn oldest(&self, initiator: EndpointId, is_write: Option<bool>) -> Option<usize> {
        let is_of_kind = |open: &Open| is_write.is_none_or(|kind| kind == open.request.is_write);
        self.open[initiator.index()].iter().position(is_of_kind)
    }

    /// Notes a request that a bridge has taken.
    pub fn ask(&mut self, initiator: EndpointId, request: Request, made: u64) {
        self.serial += 1;
        let (serial, mut map) = (self.serial, self.network.address_map(initiator));
        let target = map
            .find(|(_, first, last)| (*first..=*last).contains(&request.address))
            .map(|(target, _, _)| target);
        self.open[initiator.index()].push_back(Open {
            serial,
            request,
            target,
            made,
            may_fail: false,
        });
        let Some(target) = target else { return };
        // An AXI read has no strobes.
        let all = (u64::MAX >> (u64::BITS - self.network.buses().width / 8)) as u8;
        let request = match self.protocol(target) {
            Some(Protocol::Axi4Lite) if request.is_write => request,
            Some(Protocol::Axi4Lite) => Request { strobes: all, ..request },
            _ => request.on_wishbone(self.network.buses().width / 8),
        };
        let coming = Coming { serial, initiator, request, may_be_lost: false, is_doomed: false };
        self.coming[target.index()].push_back(coming);
    }

    /// Checks a request that a target has taken. Two initiators' reads can look alike, so only
    /// writes count as overtaken.
    pub fn arrive(&mut self, target: EndpointId, request: Request) -> Result<(), String> {
        let coming = &mut self.coming[target.index()];
        let is_overtaking = |place: usize| {
            let blocks = |earlier: &Coming| earlier.request.is_write && !earlier.may_be_lost;
            coming
                .range(..place)
                .any(|earlier| earlier.initiator == coming[place].initiator && blocks(earlier))
        };
        let mut alike =
            (0..coming.len()).filter(|&place| coming[place].request == request).peekable();
        let cause = match alike.peek() {
            Some(_) => "a request overtook an earlier write",
            None => "a request arrived that was never made here, or arrived twice",
        };
        let place = alike.find(|&place| !is_overtaking(place));
        place
            .and_then(|place| coming.remove(place))
            .map(drop)
            .ok_or_else(|| format!("{cause}: {request}"))
    }

    /// Checks a reply that an initiator has taken. Wishbone's does not say of which kind it is.
    pub fn reply(
        &mut self,
        initiator: EndpointId,
        is_write: Option<bool>,
        status: u8,
        data: u64,
    ) -> Result<(), String> {
        let oldest = self
            .oldest(initiator, is_write)
            .and_then(|place| self.open[initiator.index()].remove(place));
        let Some(Open { serial, request, target, made, may_fail }) = oldest else {
            return Err("a reply came to no request".into());
        };
        let mut due = match target {
            Some(_) => answer(&request, self.network.buses().width / 8),
            None => Reply::failure(request.is_write, Reply::UNMAPPED),
        };
        if is_write.is_none() {
            due.status = due.status.min(Reply::TARGET_ERROR);
        }
        let has_failed = may_fail && status == Reply::TARGET_ERROR;
        let got = Reply {
            is_write: request.is_write,
            status,
            data: if request.is_write { 0 } else { data },
        };
        if got != due && !has_failed {
            return Err(format!("a wrong reply: got {got}, not {due}, to {request}"));
        }
        let mut coming = target.iter().flat_map(|target| &self.coming[target.index()]);
        if request.is_write && !has_failed && coming.any(|access| access.serial == serial) {
            return Err(format!("a write was answered before its target had it: {request}"));
        }
        self.answered.push(made);
        Ok(())
    }

    /// An initiator wants no reply to its requests so far.
    pub fn give_up(&mut self, initiator: EndpointId) {
        for Open { serial, target, .. } in std::mem::take(&mut self.open[initiator.index()]) {
            let coming = target.and_then(|to| {
                self.coming[to.index()].iter_mut().find(|access| access.serial == serial)
            });
            if let Some(access) = coming {
                access.may_be_lost = true;
            }
        }
    }

    /// The network's reset has reached an endpoint.
    pub fn flush(&mut self, endpoint: EndpointId) {
        self.coming[endpoint.index()].retain(|access| !access.is_doomed);
    }

    pub fn target_reset(&mut self, target: EndpointId) {
        for access in &mut self.coming[target.index()] {
            access.may_be_lost = true;
        }
        for access in self.open.iter_mut().flatten() {
            access.may_fail |= access.target == Some(target);
        }
    }

    pub fn network_reset(&mut self) {
        for access in self.coming.iter_mut().flatten() {
            (access.may_be_lost, access.is_doomed) = (true, true);
        }
    }
}
