//! Runs one subject's proof: induction, and if that does not close, a search for a run that fails.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use flitwise_host::{
    Ended, IoContext, Terms, cache, files,
    tools::{self, Found},
};

use crate::{Error, Finding, Property, Status, Subject, sources::FOLDER};

/// The lemmas hold a cycle after any two in which they held.
const INDUCTION_STEPS: u32 = 2;
/// Far more than any cover needs.
const COVER_STEPS: u32 = 24;
/// How far a search for a failing run goes, beyond the longest wait.
const SEARCH_STEPS: u64 = 40;
const FINDINGS: &str = "findings.json";
/// Lists the registers that do not step with the solver's one clock.
const ODD_CLOCKS: &str = "clocks.txt";
const WAVEFORM: &str = "failure.vcd";

/// The tools, and what they are asked for.
pub struct Prover {
    /// Yosys, `yosys-smtbmc` and the solver.
    pub tools: [Found; 3],
    time_limit: Duration,
    only: Option<Property>,
}

/// What is not kept in the cache.
enum Open {
    Unfinished(Vec<Finding>),
    Error(flitwise_host::Error),
}

impl From<flitwise_host::Error> for Open {
    fn from(error: flitwise_host::Error) -> Self {
        Open::Error(error)
    }
}

impl Prover {
    /// Finds the tools. Each subject gets `time_limit`.
    pub fn new(time_limit: Duration, only: Option<Property>) -> Result<Self, Error> {
        let tools = [tools::YOSYS_FOR_PROOFS.find()?, tools::SMTBMC.find()?, tools::Z3.find()?];
        Ok(Prover { tools, time_limit, only })
    }

    /// Tries each property that a subject has.
    pub fn prove(&self, subject: &Subject) -> Result<Vec<Finding>, Error> {
        let sources = subject.design.files.iter().chain(&subject.modules).chain(&subject.includes);
        let (tools, script) =
            (self.tools.each_ref().map(Found::identity), self.script(subject, true));
        let method = [&subject.name, &script, include_str!("solver.rs")];
        let ingredients = (sources.clone().flat_map(|file| [&*file.name, &file.text]))
            .chain(tools.iter().map(String::as_str))
            .chain(method.into_iter().chain(self.only.map(|only| only.name)));
        let entry = cache::entry("proof", &Vec::from_iter(ingredients), |folder| {
            std::fs::create_dir(folder.join(FOLDER)).doing("write", folder)?;
            for file in sources.clone() {
                files::write(&folder.join(&file.name), &file.text)?;
            }
            let deadline = Instant::now() + self.time_limit;
            let findings = Attempt { prover: self, subject, folder, deadline }.findings()?;
            // More time may finish it.
            let has = |status| findings.iter().any(|finding| finding.status == status);
            if has(Status::Unfinished) && !has(Status::Failed) {
                return Err(Open::Unfinished(findings));
            }
            let text = serde_json::to_string(&findings).expect("all keys are text");
            Ok(files::write(&folder.join(FINDINGS), text)?)
        });
        let folder = match entry {
            Ok(entry) => entry.path,
            Err(Open::Unfinished(findings)) => return Ok(findings),
            Err(Open::Error(error)) => return Err(error.into()),
        };
        let mut findings: Vec<Finding> = files::read_json(&folder.join(FINDINGS))?;
        for finding in findings.iter_mut().filter(|finding| finding.status == Status::Failed) {
            finding.waveform = Some(folder.join(WAVEFORM).display().to_string());
        }
        Ok(findings)
    }

    fn script(&self, subject: &Subject, has_lemmas: bool) -> String {
        let modules = Vec::from_iter(subject.modules.iter().map(|file| &*file.name)).join(" ");
        let sources = Vec::from_iter(subject.design.sources()).join(" ");
        let (lemmas, model) = if has_lemmas { ("-DLEMMAS ", "proof") } else { ("", "search") };
        let others = self
            .only
            .filter(|_| !has_lemmas)
            .map(|only| format!("chformal -assert -remove c:* c:*{}*.holds %d\n", only.stem()));
        // The design's own assumptions could hide a fault, so they go, and `FORMAL` is not defined.
        // Flattening comes early, since the lemmas reach across modules. No `init` may help.
        format!(
            "read_verilog -defer -sv {lemmas}-I{FOLDER} {modules} {sources}\n\
             hierarchy -check -top {}\nproc\nchformal -remove c:* a:src={FOLDER}/* %d\n\
             setattr -mod -unset keep_hierarchy\nflatten -noscopeinfo\nsetattr -unset init\n\
             {}setundef -undriven -anyseq\nopt_clean\nmemory -nordff\n\
             select -write {ODD_CLOCKS} t:$*dff* w:clk %co:+[CLK] r:CLK_POLARITY>0 %i %d\n\
             async2sync\nopt -fast -keepdc\nwreduce -keepdc\nsetundef -anyseq\ndffunmap\nopt_clean\n\
             write_smt2 -wires {model}.smt2\n",
            subject.design.top,
            others.unwrap_or_default(),
        )
    }
}

struct Attempt<'a> {
    prover: &'a Prover,
    subject: &'a Subject,
    folder: &'a Path,
    deadline: Instant,
}

type Tried<T> = Result<T, flitwise_host::Error>;

impl Attempt<'_> {
    fn findings(&self) -> Tried<Vec<Finding>> {
        let mut obstacle = None;
        if self.subject.is_inductive {
            // A user's own block may lack the signals that the lemmas read.
            let mut closes = self.elaborate(true).is_ok() && !self.has_odd_clock()?;
            let (induction, base) =
                (INDUCTION_STEPS.to_string(), (INDUCTION_STEPS + 2).to_string());
            for (log, flags) in
                [("induction", &["-i", "-t", &induction][..]), ("base", &["-t", &base])]
            {
                closes = closes && has_passed(&self.check("proof", log, flags)?);
            }
            if closes {
                let (covers, _, obstacle) = self.cover("proof")?;
                return self.all("proof", covers, None, obstacle);
            }
            obstacle =
                (Instant::now() < self.deadline).then(|| "the induction does not close".into());
        }

        self.elaborate(false)?;
        if self.has_odd_clock()? {
            let cause = "a register is not on `posedge clk`, and the solver has no other clock";
            return self.all("search", 0, None, Some(cause.into()));
        }
        let (mut covers, mut steps) = (0, SEARCH_STEPS + self.subject.bound.unwrap_or(0));
        if !self.subject.is_inductive {
            let depth;
            (covers, depth, obstacle) = self.cover("search")?;
            steps = if obstacle.is_none() { depth.into() } else { steps };
        }
        let search =
            self.check("search", "search", &["-t", &steps.to_string(), "--dump-vcd", WAVEFORM])?;
        let tried = search.text.matches("Checking assertions in step").count() as u32;
        let failed = Vec::from_iter(after(&search.text, "Assert failed in ").filter_map(statement));
        if !has_passed(&search) {
            obstacle = Some(match failed.is_empty() {
                true => {
                    let late = self.out_of_time(&search)?;
                    obstacle
                        .filter(|first| *first != late)
                        .map_or(late.clone(), |first| format!("{first}, and {late}"))
                }
                false => "another property fails first".into(),
            });
        }
        let depth = tried.saturating_sub(u32::from(!has_passed(&search)));
        let mut findings = self.all("search", covers, Some(depth), obstacle)?;
        for finding in &mut findings {
            let property = Property::ALL.iter().find(|property| property.name == finding.name);
            if let Some(path) =
                failed.iter().find(|path| property.is_some_and(|property| property.has(path)))
            {
                let path = path.trim_end_matches(".holds");
                finding.status = Status::Failed;
                finding.cause =
                    Some(format!("`{path}` fails in cycle {}", depth.saturating_sub(1)));
            }
        }
        Ok(findings)
    }

    fn elaborate(&self, has_lemmas: bool) -> Tried<()> {
        let name = if has_lemmas { "proof" } else { "search" };
        let (script, log) = (format!("{name}.ys"), format!("yosys-{name}.log"));
        files::write(&self.folder.join(&script), self.prover.script(self.subject, has_lemmas))?;
        self.prover.tools[0].run(self.folder, &log, ["-q", "-s", &script]).map(drop)
    }

    fn has_odd_clock(&self) -> Tried<bool> {
        Ok(!files::read(&self.folder.join(ODD_CLOCKS))?.is_empty())
    }

    fn check(&self, model: &str, log: &str, flags: &[&str]) -> Tried<Ended> {
        let [_, smtbmc, solver] = &self.prover.tools;
        let time_limit = Some(self.deadline.saturating_duration_since(Instant::now()));
        let model = format!("{model}.smt2");
        let common = ["-s", "z3", "--unroll", "--noincr", "--logic", "QF_BV", "--noprogress"];
        let terms = Terms { time_limit, helper: Some(solver), ..Terms::default() };
        smtbmc.attempt(
            self.folder,
            &format!("{log}.log"),
            [&common, flags, &[&model]].concat(),
            terms,
        )
    }

    /// The covers that were reached, the cycles that they took, and what kept any other back.
    fn cover(&self, model: &str) -> Tried<(u32, u32, Option<String>)> {
        let cover = self.check(model, "cover", &["-c", "-t", &COVER_STEPS.to_string()])?;
        let reached = after(&cover.text, "Reached cover statement in step ");
        let steps =
            Vec::from_iter(reached.filter_map(|rest| rest.split(' ').next()?.parse::<u32>().ok()));
        let missed = after(&cover.text, "Unreached cover statement at ").find_map(statement);
        let obstacle = match missed {
            Some(path) => {
                Some(format!("the cover `{}` is not reached", path.trim_end_matches(".occurs")))
            }
            // A cover's run may itself break a property, which the search then reports.
            None if !has_passed(&cover) && !cover.text.contains("Assert failed") => {
                Some(self.out_of_time(&cover)?)
            }
            None if steps.is_empty() => Some("it has no cover".into()),
            None => None,
        };
        Ok((steps.len() as u32, steps.iter().max().map_or(0, |last| last + 1), obstacle))
    }

    /// Why a check gave no answer, unless that is an error.
    fn out_of_time(&self, check: &Ended) -> Tried<String> {
        if check.status.is_some() {
            check.clone().success()?;
        }
        Ok(format!("no answer within {} s", self.prover.time_limit.as_secs_f64()))
    }

    /// The same finding for each property that has statements in a model.
    fn all(
        &self,
        model: &str,
        covers: u32,
        depth: Option<u32>,
        obstacle: Option<String>,
    ) -> Tried<Vec<Finding>> {
        let text = files::read_output(&self.folder.join(format!("{model}.smt2")))?;
        let statements = Vec::from_iter(
            after(&text, "; yosys-smt2-assert ").filter_map(|rest| rest.split(' ').nth(1)),
        );
        let is_wanted = |property: &&Property| {
            self.prover.only.is_none_or(|only| only.name == property.name)
                && statements.iter().any(|path| property.has(path))
        };
        let finding = |property: &Property| Finding {
            name: property.name.into(),
            subject: self.subject.name.clone(),
            status: if obstacle.is_some() { Status::Unfinished } else { Status::Proved },
            unbounded: depth.is_none() && obstacle.is_none(),
            depth,
            bound: self.subject.bound.filter(|_| property.name == "served"),
            covers,
            cause: obstacle.clone(),
            waveform: None,
        };
        Ok(Property::ALL.iter().filter(is_wanted).map(finding).collect())
    }
}

fn has_passed(check: &Ended) -> bool {
    check.status.is_some_and(|status| status.success()) && check.text.contains("Status: PASSED")
}

/// The rest of each line that has `words`.
fn after<'t>(text: &'t str, words: &'t str) -> impl Iterator<Item = &'t str> {
    text.lines().filter_map(move |line| Some(line.split_once(words)?.1))
}

/// The path of the named statement in a message.
fn statement(message: &str) -> Option<&str> {
    let mut words = message.split([' ', '(', ')']);
    words.find(|word| word.ends_with(".holds") || word.ends_with(".occurs"))
}
