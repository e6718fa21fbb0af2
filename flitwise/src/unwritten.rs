//! The files that a finished run could not write. Its figures are given all the same.

use flitwise_report::Report;

use crate::Error;

#[derive(Default)]
pub(crate) struct Unwritten(Vec<String>);

impl Unwritten {
    /// What came of writing a file, with any error kept for later.
    pub fn keep<T>(&mut self, outcome: Result<T, impl Into<Error>>) -> Option<T> {
        outcome.map_err(|error| self.0.push(error.into().to_string())).ok()
    }

    /// The report; or if a file is missing, an error that carries it.
    pub fn finish<R: Report>(self, report: R) -> Result<R, Error> {
        if self.0.is_empty() {
            return Ok(report);
        }
        let (text, json) = (report.to_string(), Box::new(serde_json::json!(report)));
        Err(Error::Unwritten { cause: self.0.join("\n"), text, json })
    }
}

impl<E: Into<Error>> From<Option<E>> for Unwritten {
    fn from(error: Option<E>) -> Self {
        Unwritten(Vec::from_iter(error.map(|error| error.into().to_string())))
    }
}
