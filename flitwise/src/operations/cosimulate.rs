//! Traffic through the Verilog, in lockstep with the model.

use std::path::Path;

use flitwise_cosim::{Build, Check, Compiled, Extras, Setup, Toolchain};
use flitwise_generator::Verilog;
use flitwise_host::tools::Found;
use flitwise_model::Watch;
use flitwise_network::Network;
use flitwise_report::Cosimulation;

use super::{
    simulate::Observed,
    trial::{Checked, Trial},
};
use crate::{Error, Workload};

/// A network's Verilog as Verilator has built it, for any number of runs.
pub struct Rtl {
    pub(crate) build: Build,
    pub(crate) code: Compiled,
    hash: String,
    tools: Vec<Found>,
}

impl Rtl {
    /// Builds `design`, which is the network's Verilog or an edited copy, unless it is in the cache.
    pub fn build(network: &Network, design: &Verilog) -> Result<Self, Error> {
        Rtl::build_with(&Toolchain::find()?, network, design, Extras::default())
    }

    pub(crate) fn build_with(
        toolchain: &Toolchain,
        network: &Network,
        design: &Verilog,
        extras: Extras,
    ) -> Result<Self, Error> {
        let build = toolchain.build(design, network, extras)?;
        Ok(Rtl {
            code: Compiled::load(&build.folder)?,
            build,
            hash: design.hash(),
            tools: toolchain.tools(),
        })
    }

    /// A run, and whether its waveform was written whole.
    pub(crate) fn run_watched(
        &self,
        network: &Network,
        workload: &Workload,
        check: Check,
        wave: Option<&Path>,
        watch: Watch,
    ) -> Result<(Observed<Cosimulation>, std::io::Result<()>), Error> {
        let trial = Trial { code: &self.code, network, check };
        let Checked { outcome, statistics, flit_trace, wave, .. } =
            trial.run(workload, Setup { wave, ..Setup::default() }, watch)?;
        let report = Cosimulation {
            network: network.summary(),
            outcome,
            repeat: None,
            saved: None,
            check,
            netlist: None,
            rtl_hash: self.hash.clone(),
            replaced_blocks: Vec::new(),
            build: self.build.folder.display().to_string(),
            cached: self.build.was_cached,
            tools: self.tools.clone(),
            traffic: workload.settings(network),
            settings: network.settings().clone(),
        };
        Ok((Observed { report, statistics, flit_trace }, wave))
    }
}

/// Runs a workload through the Verilog. A difference from the model is a result, and no error.
pub fn cosimulate(
    network: &Network,
    rtl: &Rtl,
    workload: &Workload,
    check: Check,
) -> Result<Cosimulation, Error> {
    let (observed, _) = rtl.run_watched(network, workload, check, None, Watch::default())?;
    Ok(observed.report)
}
