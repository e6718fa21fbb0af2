//! The allocator in which each head claims its VC.

use askama::Template;
use flitwise_network::{
    Network,
    mechanisms::{Arbiter, Mechanisms},
    shape::Shape,
};

use crate::{
    allocator::{Allocator, AllocatorInput, AllocatorOutput, AllocatorPool, Ask},
    filters,
    ports::{self, Joined},
    recovery::Watch,
    ties,
};

pub const LOW: &str = "1'b0";

impl AllocatorInput {
    /// A lane's part of the requests of all.
    pub fn slice(&self, lane: &usize) -> String {
        format!("[{}+:{}]", lane * self.requests, self.requests)
    }

    /// A bit for each request of a lane.
    pub fn by_request(&self, lane: usize, wire: impl Fn(&Ask) -> String) -> Vec<String> {
        self.asks[lane].iter().map(|ask| ask.as_ref().map_or(LOW.into(), &wire)).collect()
    }

    fn bids(&self, lane: &usize) -> Vec<String> {
        self.by_request(*lane, |ask| format!("{}_bid[{}]", ask.pool, ask.bit))
    }

    fn amples(&self, lane: &usize) -> Vec<String> {
        self.by_request(*lane, |ask| format!("{}_ample", ask.pool))
    }

    fn reserves(&self, lane: &usize) -> String {
        let is_reserve = |ask: &Option<Ask>| ask.as_ref().is_some_and(|own| own.is_reserve);
        let bits = self.asks[*lane].iter().rev().map(|ask| if is_reserve(ask) { '1' } else { '0' });
        format!("{}'b{}", self.requests, String::from_iter(bits))
    }

    /// A lane's bit of a signal of each of its pools.
    fn of_pools(&self, lane: &usize, signal: &str) -> Vec<String> {
        let asks = self.asks[*lane].iter().flatten();
        asks.map(|ask| format!("{}_{signal}[{}]", ask.pool, ask.bit)).collect()
    }
}

impl AllocatorPool {
    /// What the name of the block that picks a lane starts with.
    fn order(&self) -> String {
        self.arbiter.word().replace('-', "_")
    }

    fn is_weighted(&self) -> bool {
        self.arbiter == Arbiter::SenderFair
    }

    fn of_lanes(&self, signal: &str) -> Vec<String> {
        self.each(|turn| format!("from_{}_{signal}[{}]", turn.input, turn.lane))
    }

    fn of_requests(&self, signal: &str) -> Vec<String> {
        self.each(|turn| format!("from_{}_{signal}[{}]", turn.input, turn.request_bit))
    }
}

#[derive(Template)]
#[template(path = "claims.v")]
pub struct Claims<'a> {
    prefix: &'a str,
    router: &'a str,
    mechanisms: &'a Mechanisms,
    priority: Option<u8>,
    inputs: Vec<AllocatorInput>,
    outputs: Vec<AllocatorOutput>,
    /// Those beside any allocator's.
    ports: Vec<Joined>,
    weight_bits: u32,
    answer_bits: usize,
    has_counters: bool,
    watch: Option<Watch>,
}

impl<'a> Claims<'a> {
    pub fn new(network: &'a Network, shape: &Shape, router: &'a str) -> Self {
        let Allocator { priority, mut inputs, outputs, .. } =
            Allocator::new(network, shape, router);
        let mechanisms = network.mechanisms();
        for input in inputs.iter_mut().filter(|input| input.is_link && mechanisms.drops()) {
            for (lane, offers) in input.offers.iter_mut().enumerate() {
                offers.push(format!("from_{}_draining[{lane}]", input.name));
            }
        }
        Claims {
            prefix: network.name(),
            router,
            mechanisms,
            priority,
            watch: mechanisms.recovery.map(|recovery| Watch::new(recovery, &inputs, &outputs)),
            inputs,
            outputs,
            ports: ports::of_allocator(network, shape),
            weight_bits: ties::weight_bits(network),
            answer_bits: mechanisms.answer_bits() as usize,
            has_counters: network.counter_bits() > 0,
        }
    }

    /// The lanes that want a pool. Only a head that is rescued may enter the recovery lane.
    fn seekers(&self, pool: &AllocatorPool) -> Vec<String> {
        let all = pool.of_requests("seeking").into_iter().zip(&pool.turns);
        let is_guarded = self.watch.is_some() && pool.is_reserve;
        all.map(|(seeks, turn)| match is_guarded && turn.lane > 0 {
            true => format!("{seeks} && rescued[{}]", turn.place),
            false => seeks,
        })
        .collect()
    }

    /// Each lane's answer: from one of its pools, or that it drops the packet itself.
    fn answers(&self, input: &AllocatorInput) -> Vec<String> {
        let bits = self.answer_bits;
        let of_lane = |lane: usize| {
            let passed = |ask: &Ask| format!("{}_answers[{}+:{bits}]", ask.pool, ask.bit * bits);
            let mut terms = Vec::from_iter(input.asks[lane].iter().flatten().map(passed));
            if input.is_link && self.mechanisms.drops() {
                terms.push(format!("{{from_{}_drops[{lane}], {LOW}}}", input.name));
            }
            if terms.is_empty() { format!("{bits}'d0") } else { terms.join(" | ") }
        };
        (0..input.lanes).map(of_lane).collect()
    }
}
