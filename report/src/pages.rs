//! A regression as JUnit XML, and as an HTML page.

use std::path::Path;

use askama::Template;

use crate::{CaseResult, Regression, Report, Saved, Verdict, text};

/// The most rows of a table on the page. JUnit and `--json` have all.
const MOST_ROWS: usize = 5000;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Junit<'a> {
    run: &'a Regression,
    /// A coverage threshold counts as one more test: whether there is one, and why it fails.
    threshold: Option<Option<String>>,
}

#[derive(Template)]
#[template(path = "summary.html")]
struct Summary<'a> {
    run: &'a Regression,
    folder: &'a Path,
}

impl Summary<'_> {
    /// The way from the page to a failure's folder, if it is inside the page's.
    fn link(&self, saved: &Saved) -> Option<String> {
        let inside = Path::new(&saved.folder).strip_prefix(self.folder).ok()?;
        inside.starts_with("failures").then(|| inside.display().to_string())
    }
}

impl Junit<'_> {
    /// JUnit tells a check that failed from a test that could not finish.
    fn element(case: &CaseResult) -> &'static str {
        match case.verdict {
            Verdict::Skipped => "skipped",
            Verdict::Crash | Verdict::Timeout | Verdict::Error | Verdict::Lost => "error",
            _ => "failure",
        }
    }

    fn count(&self, element: &str) -> usize {
        let cases = self.run.cases.iter().filter(|case| case.verdict != Verdict::Pass);
        let is_short = element == "failure" && matches!(self.threshold, Some(Some(_)));
        cases.filter(|case| Self::element(case) == element).count() + usize::from(is_short)
    }
}

impl Regression {
    /// The results as JUnit XML.
    pub fn junit(&self) -> String {
        let judged = self.coverage.as_ref().filter(|coverage| coverage.has_threshold());
        let threshold = judged.map(|coverage| coverage.shortfall());
        text::printable(&Junit { run: self, threshold }.to_string())
    }

    /// The results as a page that stands in `folder`.
    pub fn html(&self, folder: &Path) -> String {
        Summary { run: self, folder }.to_string()
    }
}
