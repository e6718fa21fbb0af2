//! The part of an allocator that watches for deadlock.

use flitwise_network::{
    index_width,
    router::{Detector, Recovery},
};

use super::wiring::{Input, Turn, Wiring};
use crate::verilog::{Expr, Instance, Instances, name, sizes, wire};

/// The timer of an output to a link.
pub struct Timer {
    pub instance: Instance,
    pub output: String,
    /// The output's candidate VCs, those beside its recovery lane.
    pub candidates: String,
}

/// An input VC that can be in a deadlock.
pub struct Suspect {
    pub requests: Expr,
    /// For each of those, whether its output is stuck.
    pub stuck: Vec<Expr>,
}

pub struct Watch {
    pub timeout: u32,
    /// Of a threshold.
    pub bits: u32,
    /// A fuzzy detector, with the busy VCs that it counts.
    pub detector: Option<(Instance, Vec<Expr>)>,
    pub timers: Vec<Timer>,
    /// For each input VC of the router, with its place.
    pub suspects: Vec<(Expr, Option<Suspect>)>,
    pub rescue: Instance,
    /// The ways into the recovery lane, and out of it.
    pub entries: Vec<Expr>,
    pub deliveries: Vec<Expr>,
}

impl Watch {
    pub fn new(
        recovery: Recovery,
        Wiring { inputs, outputs, .. }: &Wiring,
        parts: &mut Instances,
    ) -> Self {
        let bits = index_width(recovery.ceiling() as usize + 2);
        let (mut timers, mut entries, mut busy, mut busy_vcs) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for output in outputs.iter().filter(|output| output.is_link) {
            for candidates in &output.candidates {
                if candidates.is_escape {
                    entries.push(wire!(candidates.name, "accepted"));
                    continue;
                }
                let instance = parts.block(
                    "stuck_timer",
                    name!("to", output.name, "timer"),
                    sizes![BITS = bits],
                );
                timers.push(Timer {
                    instance,
                    output: output.name.clone(),
                    candidates: candidates.name.clone(),
                });
                busy.push(wire!(candidates.name, "free").after("~"));
                busy_vcs += candidates.vcs;
            }
        }
        let links = inputs.iter().filter(|input| input.is_link);
        if recovery.detector == Detector::Fuzzy {
            busy.extend(links.clone().map(|input| wire!("from", input.name, "filled")));
            busy_vcs += links.clone().map(|input| input.vcs).sum::<usize>();
        }
        let detector = (recovery.detector != Detector::Timeout && !timers.is_empty()).then(|| {
            let sizes = sizes![
                VCS = busy_vcs,
                BITS = bits,
                FLOOR = recovery.timeout,
                CEILING = recovery.ceiling()
            ];
            (parts.block("fuzzy_threshold", "detector".into(), sizes).tall(), busy)
        });
        let suspects = Vec::from_iter(inputs.iter().flat_map(|input| {
            (0..input.vcs).map(move |vc| (Expr::from(&input.places[vc]), suspect(input, vc)))
        }));
        Watch {
            timeout: recovery.timeout,
            bits,
            detector,
            timers,
            rescue: parts.block(
                "recovery_unit",
                "recovery".into(),
                sizes![INPUT_VCS = suspects.len()],
            ),
            suspects,
            entries,
            deliveries: links.flat_map(deliveries).collect(),
        }
    }
}

/// None for VC 0, which is the recovery lane or a sender's.
fn suspect(input: &Input, vc: usize) -> Option<Suspect> {
    let stuck =
        |turn: &Turn| turn.link.as_ref().map_or(Expr::low(), |output| wire!("to", output, "stuck"));
    (vc > 0).then(|| Suspect {
        requests: input.requests_of(&vc, "vc_request"),
        stuck: input.by_request(vc, stuck),
    })
}

/// For each endpoint, whether a tail goes to it from an input's recovery lane.
fn deliveries(input: &Input) -> impl Iterator<Item = Expr> {
    let ends = |turn: &Turn| {
        let [pops, is_last] =
            ["pop_o", "last_i"].map(|signal| wire!("from", input.name, signal).bit(0u8));
        Expr::chain("&&", [turn.at_arbiter("owning"), pops, is_last]).grouped()
    };
    input.turns[0].iter().flatten().filter(|turn| turn.link.is_none()).map(ends)
}
