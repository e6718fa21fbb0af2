//! Coverage as it is stored, and merged over cases.

use std::collections::{BTreeMap, HashMap};

use flitwise_generator::hash;
use flitwise_report::{Coverage, Hole};
use serde::{Deserialize, Serialize};

use super::plan::Design;

/// The kind of the points that Verilator counts.
pub const LINE: &str = "line";

/// A point's kind and place, and whether a run reached it.
pub type Sample = (String, String, bool);

/// The kind and the place of each point of a design.
#[derive(Serialize, Deserialize)]
pub struct Points {
    pub id: String,
    names: Vec<(String, String)>,
}

/// The points that one case reached: a `1` or a `0` for each.
#[derive(Serialize, Deserialize)]
pub struct Hits {
    points: String,
    reached: String,
}

/// Parts the names, which a design's cases share, from what one of them reached.
pub fn split(samples: Vec<Sample>) -> (Points, Hits) {
    let reached = samples.iter().map(|sample| if sample.2 { '1' } else { '0' }).collect();
    let names: Vec<_> = samples.into_iter().map(|(kind, place, _)| (kind, place)).collect();
    let id = hash(format!("{names:?}"));
    (Points { id: id.clone(), names }, Hits { points: id, reached })
}

#[derive(Default)]
pub struct Merged {
    names: HashMap<String, Vec<(String, String)>>,
    /// By the hash of the Verilog and the points' id: the design's label, and what was reached.
    reached: BTreeMap<(String, String), (String, Vec<bool>)>,
}

impl Merged {
    pub fn declare(&mut self, points: Points) {
        self.names.insert(points.id, points.names);
    }

    pub fn add(&mut self, design: &Design, hits: &Hits) {
        let entry = self.reached.entry((design.rtl_hash.clone(), hits.points.clone()));
        let (_, reached) =
            entry.or_insert_with(|| (design.label.clone(), vec![false; hits.reached.len()]));
        for (is_reached, hit) in reached.iter_mut().zip(hits.reached.bytes()) {
            *is_reached |= hit == b'1';
        }
    }

    /// A functional point belongs to its design. A line is the same in every design that has it.
    pub fn report(&self, thresholds: [Option<f64>; 2]) -> Coverage {
        let mut points = BTreeMap::new();
        for ((rtl_hash, id), (label, reached)) in &self.reached {
            for ((kind, place), is_hit) in self.names.get(id).into_iter().flatten().zip(reached) {
                let owner = if kind == LINE { "" } else { rtl_hash };
                points.entry((kind, owner, place)).or_insert((label, false)).1 |= is_hit;
            }
        }
        let mut coverage = Coverage::default();
        [coverage.functional.threshold, coverage.lines.threshold] = thresholds;
        for ((kind, _, place), (label, is_hit)) in points {
            if kind == LINE {
                coverage.lines.count(is_hit);
            } else {
                coverage.functional.count(is_hit);
                coverage.kinds.entry(kind.clone()).or_default().count(is_hit);
            }
            if !is_hit {
                coverage.holes.push(Hole {
                    design: label.clone(),
                    kind: kind.clone(),
                    place: place.clone(),
                });
            }
        }
        coverage.holes.sort();
        coverage
    }
}
