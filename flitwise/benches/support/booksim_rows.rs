//! BookSim's figures, for the benchmark and the test that hold ours against them.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Row {
    pub topology: String,
    pub k: u32,
    pub n: usize,
    pub vcs: u32,
    pub depth: u32,
    pub traffic: String,
    pub mean_routers: f64,
    pub zero_load_latency: f64,
    pub saturation_load: f64,
    pub accepted_at_full_load: f64,
}

impl Row {
    pub fn all() -> Vec<Row> {
        let text = include_str!("../../../testbenches/booksim.csv");
        let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
        reader.deserialize().collect::<Result<_, _>>().expect("the table is well formed")
    }

    /// Our network of the same size and buffers, in which packets may overtake as BookSim's do.
    pub fn config(&self) -> String {
        let Row { topology, vcs, depth, .. } = self;
        format!(
            "topology = {{ kind = '{topology}', size = {:?} }}\n\
             router = {{ virtual_channels = {vcs}, buffer_depth = {depth} }}\nrouting.in_order = false\n",
            vec![self.k; self.n]
        )
    }
}
