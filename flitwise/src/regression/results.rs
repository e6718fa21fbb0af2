//! The folder of results. Each run, or each shard of one, adds lines of JSON to a journal there.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use flitwise_generator::hash;
use flitwise_host::{
    IoContext, ReportFile, files,
    journal::{self, Journal},
};
use flitwise_report::{CaseResult, Verdict};
use serde::{Deserialize, Serialize};

use super::{
    Plan, Shard,
    coverage::{Hits, Merged, Points},
};
use crate::Error;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    /// The first line.
    FlitwiseResults {
        format: u32,
    },
    /// The coverage points of a design, before the cases that refer to them.
    Points(Points),
    Case(Box<Record>),
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    /// Of all that the result rests on.
    pub key: String,
    /// Milliseconds since 1970. Of two results for a case, the later counts.
    pub finished: u64,
    pub result: CaseResult,
    pub coverage: Option<Hits>,
    /// The user's files that the design has, but has no instance of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without_instances: Vec<String>,
}

/// What some folders hold for a plan.
pub struct Stored {
    /// For each case, its latest result.
    pub results: Vec<Option<CaseResult>>,
    /// For each case, whether there is a result of its name that rests on something else.
    pub is_outdated: Vec<bool>,
    pub coverage: Merged,
    /// For each design that has a result, the user's files that it has no instance of.
    pub without_instances: HashMap<usize, Vec<String>>,
}

impl Stored {
    /// Reads the results that have the plan's `keys`.
    pub fn read(folders: &[&Path], plan: &Plan, keys: &[String]) -> Result<Self, Error> {
        let places: HashMap<_, _> = plan.cases.iter().map(|case| &*case.name).zip(0..).collect();
        let mut stored = Stored {
            results: vec![None; keys.len()],
            is_outdated: vec![false; keys.len()],
            coverage: Merged::default(),
            without_instances: HashMap::new(),
        };
        let mut latest = vec![0; keys.len()];
        for folder in folders {
            for path in journals(folder)? {
                check_format(&path)?;
                for line in journal::lines(&path)? {
                    // A line that a kill cut short is no result.
                    match serde_json::from_slice(&line?) {
                        Ok(Line::Points(points)) => stored.coverage.declare(points),
                        Ok(Line::Case(record)) => {
                            let Record { key, finished, mut result, coverage, without_instances } =
                                *record;
                            let Some(&place): Option<&usize> = places.get(&*result.name) else {
                                continue;
                            };
                            stored.is_outdated[place] |= key != keys[place];
                            if key == keys[place] && finished >= latest[place] {
                                if let Some(hits) = coverage {
                                    stored
                                        .coverage
                                        .add(&plan.designs[plan.cases[place].design], &hits);
                                }
                                stored
                                    .without_instances
                                    .insert(plan.cases[place].design, without_instances);
                                if let Some(saved) = &mut result.saved {
                                    saved.move_into(folder);
                                }
                                (latest[place], stored.results[place]) = (finished, Some(result));
                            }
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(stored)
    }

    /// Whether a case need not run again. A broken set-up may have been mended since, and a time
    /// limit raised. A failure must still have its folder.
    pub fn is_settled(&self, place: usize, time_limit: Duration, shrinks: bool) -> bool {
        self.results[place].as_ref().is_some_and(|result| match result.verdict {
            Verdict::Error | Verdict::Lost => false,
            Verdict::Timeout => result.seconds >= time_limit.as_secs_f64(),
            _ => result.saved.as_ref().is_none_or(|saved| {
                let is_unshrunk = saved.packets.is_none() && result.verdict.can_shrink();
                Path::new(&saved.folder).exists() && !(shrinks && is_unshrunk)
            }),
        })
    }
}

fn is_journal(name: &str) -> bool {
    let middle = name.strip_prefix("results").and_then(|rest| rest.strip_suffix(".jsonl"));
    middle.is_some_and(|shard| shard.is_empty() || shard.starts_with('-') && shard.contains("-of-"))
}

fn is_summary(name: &str) -> bool {
    name.starts_with("summary") && name.ends_with(".html")
}

fn journals(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let names = files::list(folder)?.into_iter().filter(|name| is_journal(name));
    Ok(names.map(|name| folder.join(name)).collect())
}

/// Refuses a file that is not a journal of flitwise's. An empty one is.
fn check_format(path: &Path) -> Result<(), Error> {
    let Some(first) = journal::lines(path)?.next() else { return Ok(()) };
    match serde_json::from_slice(&first?) {
        Ok(Line::FlitwiseResults { format: ..=FORMAT }) => Ok(()),
        Ok(Line::FlitwiseResults { .. }) => {
            Err(Error::Argument(format!("`{}` needs a newer flitwise", path.display())))
        }
        _ => Err(foreign(path)),
    }
}

fn foreign(path: &Path) -> Error {
    let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
    flitwise_host::Error::Foreign {
        folder: folder.into(),
        names: vec![name.to_string_lossy().into()],
    }
    .into()
}

/// What becomes of the results that a folder has.
pub enum Earlier<'a> {
    Kept,
    Dropped,
    /// Only those of these cases go, so a look at one failure does not cost a night's results.
    DroppedFor(HashSet<&'a str>),
}

/// A folder that this run writes into.
pub struct Results {
    pub folder: PathBuf,
    /// What tells this run's files from those of other shards.
    suffix: String,
    pub summary: PathBuf,
    journal: Journal,
}

impl Results {
    /// Opens a folder that exists. A shard drops no results but its own.
    pub fn open(
        folder: &Path,
        shard: Option<Shard>,
        is_filtered: bool,
        earlier: Earlier,
        force: bool,
    ) -> Result<Self, Error> {
        let suffix =
            shard.map_or(String::new(), |shard| format!("-{}-of-{}", shard.number, shard.count));
        let journal_path = folder.join(format!("results{suffix}.jsonl"));
        let part = if is_filtered { "-filtered" } else { "" };
        let summary = folder.join(format!("summary{part}{suffix}.html"));
        if !force && summary.exists() && !is_sealed(&summary)? {
            return Err(foreign(&summary));
        }
        // Other shards may be running; any other run must have the folder to itself.
        let mut paths = journals(folder)?;
        paths.retain(|path| shard.is_none() || *path == journal_path);
        for path in paths.iter().filter(|path| check_format(path).is_err()) {
            if force { files::write(path, "")? } else { check_format(path)? }
        }
        for path in &paths {
            Journal::open(path).map(drop)?;
        }
        for path in &paths {
            match &earlier {
                Earlier::Kept => {}
                Earlier::Dropped => fs::remove_file(path).doing("delete", path)?,
                Earlier::DroppedFor(names) => journal::retain(
                    path,
                    |line| !matches!(serde_json::from_slice(line), Ok(Line::Case(journal_path)) if names.contains(&*journal_path.result.name)),
                )?,
            }
        }
        let journal = Journal::open(&journal_path)?;
        // A summary of an earlier run would pass for this one's, if this one is cut short.
        for name in files::list(folder)?.iter().filter(|name| is_summary(name)) {
            let path = folder.join(name);
            if path == summary || shard.is_none() && !is_filtered && is_sealed(&path)? {
                fs::remove_file(&path).doing("delete", &path)?;
            }
        }
        let mut results = Results { folder: folder.into(), suffix, summary, journal };
        if journal::lines(&journal_path)?.next().is_none() {
            results.add(&Line::FlitwiseResults { format: FORMAT })?;
        }
        Ok(results)
    }

    /// Whether a file has a name that the results in `folder` use.
    pub fn would_own(folder: &Path, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        path.parent().is_some_and(|home| files::is_same(home, folder))
            && (is_journal(&name) || is_summary(&name))
    }

    /// The bytes of all journals in a folder, which tell cheaply whether any has grown.
    pub fn size(folder: &Path) -> Result<u64, Error> {
        Ok(journals(folder)?
            .iter()
            .filter_map(|path| path.metadata().ok())
            .map(|file| file.len())
            .sum())
    }

    pub fn add(&mut self, line: &Line) -> Result<(), Error> {
        Ok(self.journal.add(&serde_json::to_string(line).expect("all keys are text"))?)
    }

    /// An empty folder for this run's own files of some kind.
    pub fn scratch(&self, kind: &str) -> Result<PathBuf, Error> {
        let path = self.folder.join(format!(".flitwise-{kind}{}", self.suffix));
        let _ = fs::remove_dir_all(&path);
        Ok(fs::create_dir(&path).and_then(|()| std::path::absolute(&path)).doing("write", &path)?)
    }

    /// Writes the summary, with a last line by which an edit shows.
    pub fn write_summary(&self, page: &str) -> Result<(), Error> {
        let text = page.to_owned() + &seal(page.as_bytes());
        Ok(ReportFile::create(&self.summary, &[])?.write_text(&text)?)
    }
}

fn seal(page: &[u8]) -> String {
    format!("\n<!-- {} -->\n", hash(page))
}

fn is_sealed(path: &Path) -> Result<bool, Error> {
    let bytes = files::read(path)?;
    let (page, end) = bytes.split_at(bytes.len().saturating_sub(seal(b"").len()));
    Ok(end == seal(page).as_bytes())
}
