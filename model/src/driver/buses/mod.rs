//! Random initiators and targets on the buses. They know neither engine: each checks what it gets
//! against what the others did.

mod accounts;
mod initiator;
mod target;

use flitwise_network::{
    DomainId, EndpointId, Network,
    interface::bus::{Protocol, Signal},
};
use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use self::{accounts::Accounts, initiator::Initiator, target::Target};
use crate::{
    Domains, Outputs, Statistics, UNAWARE_EDGES, Wires,
    traffic::{Traffic, below, mix, threshold},
};

/// Each channel that a bridge drives: its valid, the wires that end its wait, and its payload.
const CHANNELS: [(Signal, &[Signal], &[Signal]); 6] = {
    use Signal::*;
    [
        (AwValid, &[AwReady], &[AwAddr, AwProt]),
        (WValid, &[WReady], &[WData, WStrb]),
        (ArValid, &[ArReady], &[ArAddr, ArProt]),
        (BValid, &[BReady], &[BResp]),
        (RValid, &[RReady], &[RData, RResp]),
        (Stb, &[Ack, Err], &[Cyc, We, Adr, Sel]),
    ]
};

/// A broken promise on a bus.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BusViolation {
    /// When.
    pub cycle: u64,
    /// Where.
    pub endpoint: EndpointId,
    /// What happened.
    pub cause: String,
}

/// One agent's source of chance, and the traffic's figures as it takes them.
struct Dice {
    random: Xoshiro256PlusPlus,
    /// The chances of a new request, of an unmapped one, and of holding back a valid or a ready.
    load: u64,
    misaddressed: u64,
    source_stall: u64,
    sink_stall: u64,
}

impl Dice {
    fn new(traffic: &Traffic, id: EndpointId) -> Self {
        let (load, misaddressed) =
            traffic.random().map_or((0.0, 0.0), |packets| (packets.load, packets.misaddressed));
        let seed = mix(mix(traffic.seed) ^ (u64::from(id.0) + 1) << 32);
        Dice {
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            load: threshold(load),
            misaddressed: threshold(misaddressed),
            source_stall: threshold(traffic.source_stalls.chance()),
            sink_stall: threshold(traffic.sink_stalls.chance()),
        }
    }

    fn word(&mut self) -> u64 {
        self.random.next_u64()
    }

    fn below(&mut self, count: u32) -> u32 {
        below(count, self.word())
    }

    fn hits(&mut self, chance: u64) -> bool {
        self.word() < chance
    }

    fn offers(&mut self) -> bool {
        !self.hits(self.source_stall)
    }

    fn accepts(&mut self) -> bool {
        !self.hits(self.sink_stall)
    }
}

enum Agent {
    Initiator(Initiator),
    Target(Target),
}

struct Bus {
    id: EndpointId,
    domain: DomainId,
    crosses_clocks: bool,
    protocol: Protocol,
    agent: Agent,
    /// What the bridge showed at the last edge, and the channels of it that were not taken.
    shown: Wires,
    waiting: [bool; CHANNELS.len()],
    /// Its edges to come that may not know of the network's reset.
    unaware: u8,
}

impl Bus {
    /// Checks that what was offered and not taken is offered still.
    fn check_stillness(
        &mut self,
        bridge: &Wires,
        driven: &Wires,
        is_held: bool,
    ) -> Result<(), String> {
        for (&(valid, takers, payload), waits) in CHANNELS.iter().zip(&mut self.waiting) {
            let mut wires = payload.iter().chain([&valid]);
            if let Some(wire) =
                wires.find(|&&wire| *waits && !is_held && bridge.get(wire) != self.shown.get(wire))
            {
                return Err(format!("{} changed before it was taken", wire.name()));
            }
            let is_taken = match self.protocol {
                Protocol::WishbonePipelined => !driven.is_high(Signal::Stall),
                _ => takers.iter().any(|&wire| driven.is_high(wire)),
            };
            *waits = bridge.is_high(valid) && !is_taken;
            if is_held && bridge.is_high(valid) {
                return Err(format!("{} is high during reset", valid.name()));
            }
        }
        self.shown = *bridge;
        Ok(())
    }
}

pub struct Buses<'a> {
    buses: Vec<Bus>,
    /// What the agents drive.
    pub wires: Vec<Wires>,
    accounts: Accounts<'a>,
    network: &'a Network,
    warmup: u64,
    end: u64,
}

impl<'a> Buses<'a> {
    pub fn new(network: &'a Network, traffic: &Traffic) -> Self {
        let buses = Vec::from_iter(network.bridges().map(|(id, bridge)| {
            let (dice, protocol) = (Dice::new(traffic, id), bridge.protocol);
            let agent = match bridge.is_target() {
                true => Agent::Target(Target::new(network, id, protocol, dice)),
                false => Agent::Initiator(Initiator::new(network, id, protocol, dice)),
            };
            let (domain, shown) = (network.endpoint(id).domain, Wires::default());
            Bus {
                id,
                domain,
                crosses_clocks: network.crosses_clocks(domain),
                protocol,
                agent,
                shown,
                waiting: Default::default(),
                unaware: 0,
            }
        }));
        Buses {
            wires: vec![Wires::IDLE; buses.len()],
            buses,
            accounts: Accounts::new(network),
            network,
            warmup: traffic.warmup,
            end: traffic.warmup + traffic.cycles,
        }
    }

    /// The flits of the longest request; none if there is no bus.
    pub fn longest_message(&self) -> u64 {
        if self.buses.is_empty() { 0 } else { self.network.longest_message().into() }
    }

    /// The initiators that have a request to make, or a reply to come.
    #[inline]
    pub fn waiting(&self) -> impl Iterator<Item = EndpointId> {
        let is_waiting = |bus: &&Bus| match &bus.agent {
            Agent::Initiator(agent) => agent.has_request() || self.accounts.awaits(bus.id, None),
            Agent::Target(_) => false,
        };
        self.buses.iter().filter(is_waiting).map(|bus| bus.id)
    }

    /// Has the agents whose clocks rise drive their wires.
    #[inline]
    pub fn drive(&mut self, cycle: u64, ticks: Domains) {
        for (bus, wires) in
            self.buses.iter_mut().zip(&mut self.wires).filter(|(bus, _)| ticks.has(bus.domain))
        {
            *wires = match &mut bus.agent {
                Agent::Initiator(agent) => agent.drive(cycle, cycle < self.end, &self.accounts),
                Agent::Target(agent) => agent.drive(),
            };
        }
    }

    /// Has them take what the bridges showed, and says whether any moved or chose to wait.
    #[inline]
    pub fn observe(
        &mut self,
        outputs: &Outputs,
        cycle: u64,
        [ticks, resets]: [Domains; 2],
        statistics: &mut Statistics,
    ) -> Result<bool, BusViolation> {
        if self.buses.is_empty() {
            return Ok(false);
        }
        self.observe_all(outputs, cycle, [ticks, resets], statistics)
    }

    #[inline(never)]
    fn observe_all(
        &mut self,
        outputs: &Outputs,
        cycle: u64,
        [ticks, resets]: [Domains; 2],
        statistics: &mut Statistics,
    ) -> Result<bool, BusViolation> {
        if resets.has(DomainId::NETWORK) {
            self.accounts.network_reset();
            let far = self.buses.iter_mut().filter(|bus| bus.crosses_clocks);
            for bus in far {
                bus.unaware = UNAWARE_EDGES;
            }
        }
        let mut is_active = false;
        let all = self.buses.iter_mut().zip(self.wires.iter().zip(&outputs.buses));
        for (bus, (driven, bridge)) in all.filter(|(bus, _)| ticks.has(bus.domain)) {
            let (is_held, endpoint) = (outputs.held.has(bus.domain), bus.id);
            let blame = |cause| BusViolation { cycle, endpoint, cause };
            bus.check_stillness(bridge, driven, is_held).map_err(blame)?;
            if is_held && bus.unaware == 0 {
                self.accounts.flush(endpoint);
            }
            bus.unaware = bus.unaware.saturating_sub(1);
            match &mut bus.agent {
                Agent::Initiator(agent) if is_held => agent.reset(&mut self.accounts),
                Agent::Target(agent) if is_held => agent.reset(&mut self.accounts),
                Agent::Initiator(agent) => {
                    is_active |= agent.observe(driven, bridge, &mut self.accounts).map_err(blame)?
                }
                Agent::Target(agent) => {
                    is_active |= agent.observe(driven, bridge, &mut self.accounts).map_err(blame)?
                }
            }
        }
        for made in self.accounts.answered.drain(..) {
            statistics.answer((made >= self.warmup).then(|| cycle - made));
        }
        Ok(is_active)
    }
}
