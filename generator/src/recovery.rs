//! The part of an allocator that watches for deadlock.

use flitwise_network::{
    index_width,
    mechanisms::{Detector, Recovery},
};

use crate::{
    allocator::{AllocatorInput, AllocatorOutput, Ask},
    claims::LOW,
};

/// What watches a router for deadlock.
pub struct Watch {
    pub recovery: Recovery,
    /// Of a threshold.
    pub bits: u32,
    /// The outputs that are links, each with the pool that is not its recovery lane.
    pub outputs: Vec<(String, String)>,
    /// What a fuzzy detector counts, and the bits of that.
    pub busy: Option<Vec<String>>,
    pub busy_vcs: usize,
    /// For each lane that can be in a deadlock, what it seeks, and whether each of those is stuck.
    pub suspects: Vec<Option<(String, Vec<String>)>>,
    /// The ways into the recovery lane, and out of it.
    pub entries: Vec<String>,
    pub deliveries: Vec<String>,
}

impl Watch {
    pub fn new(recovery: Recovery, inputs: &[AllocatorInput], outputs: &[AllocatorOutput]) -> Self {
        let links = || inputs.iter().filter(|input| input.is_link);
        let pools = || {
            let outputs = outputs.iter().filter(|output| output.is_link);
            outputs.flat_map(|output| output.pools.iter().map(move |pool| (output, pool)))
        };
        let plain = || pools().filter(|own| !own.1.is_reserve);
        let mut busy =
            Vec::from_iter(plain().map(|own| (format!("~{}_free", own.1.name), own.1.vcs)));
        if recovery.detector == Detector::Fuzzy {
            busy.extend(links().map(|own| (format!("from_{}_filled", own.name), own.lanes)));
        }
        let suspect = |input: &AllocatorInput, lane: usize| {
            let stuck =
                |ask: &Ask| ask.link.as_ref().map_or(LOW.into(), |to| format!("to_{to}_stuck"));
            let seeking = format!("from_{}_seeking{}", input.name, input.slice(&lane));
            (lane > 0).then(|| (seeking, input.by_request(lane, stuck)))
        };
        let delivery = |input: &AllocatorInput| {
            let (n, asks) = (&input.name, input.asks[0].iter().flatten());
            let ends = |ask: &Ask| {
                format!(
                    "({}_owning[{}] && from_{n}_pop_o[0] && from_{n}_last_i[0])",
                    ask.pool, ask.bit
                )
            };
            Vec::from_iter(asks.filter(|ask| ask.link.is_none()).map(ends))
        };
        Watch {
            recovery,
            bits: index_width(recovery.ceiling() as usize + 2),
            outputs: plain()
                .map(|(output, pool)| (output.name.clone(), pool.name.clone()))
                .collect(),
            busy_vcs: busy.iter().map(|own| own.1).sum(),
            busy: (recovery.detector != Detector::Timeout)
                .then(|| busy.into_iter().map(|own| own.0).collect()),
            suspects: (inputs.iter())
                .flat_map(|input| (0..input.lanes).map(move |lane| suspect(input, lane)))
                .collect(),
            entries: (pools().filter(|own| own.1.is_reserve))
                .map(|own| format!("{}_taken", own.1.name))
                .collect(),
            deliveries: links().flat_map(delivery).collect(),
        }
    }
}
