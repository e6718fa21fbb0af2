//! The files that `simulate` and `cosim` write of a run, and its progress.

use std::path::Path;

use flitwise_host::{Progress, ReportFile};
use flitwise_model::Watch;
use flitwise_network::Network;
use flitwise_report::{Exhibit, Report};

use crate::{Error, Workload, inputs::Log, operations::Observed, unwritten::Unwritten};

/// The places of those files, which have been tried.
pub(super) struct Recording<'a> {
    pub log: Option<ReportFile>,
    pub page: Option<ReportFile>,
    pub title: &'a Path,
}

impl Recording<'_> {
    /// Watches a run, and writes the files.
    pub fn run<R: Report>(
        self,
        network: &Network,
        workload: &Workload,
        run: impl FnOnce(Watch) -> Result<Observed<R>, Error>,
    ) -> Result<(R, Unwritten), Error> {
        let (mut log, mut unwritten) = (Log::default(), Unwritten::default());
        let progress = Progress::counted("simulating, cycle", workload.traffic.injection_cycles());
        let mut note = |row| log.push(row);
        let Observed { report, statistics, flit_trace } = run(Watch {
            log: if self.log.is_some() { Some(&mut note) } else { None },
            progress: Some(&|cycles| progress.advance(cycles)),
            traces_flits: self.page.is_some(),
        })?;
        if let Some(file) = self.log {
            unwritten.keep(log.write(file, network));
        }
        if let Some(page) = self.page {
            let exhibit = Exhibit {
                name: self.title.display().to_string(),
                network,
                traffic: workload.settings(network).to_string(),
                runs: vec![(String::new(), &statistics)],
                shown: 0,
                flit_trace: &flit_trace,
            };
            unwritten.keep(page.write_text(&exhibit.page(report.failure())));
        }
        Ok((report, unwritten))
    }
}
