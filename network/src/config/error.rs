//! Errors that point at a place in a config.

use std::{ops::Range, sync::Arc};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use toml::{Spanned, de::DeTable};

use super::fix::Conflict;

/// A TOML file, or one `--set` argument.
#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Its contents.
    pub text: Arc<str>,
}

/// A mistake in a config. It displays as the cause, the line and a hint.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct ConfigError {
    pub(super) text: String,
    pub(crate) conflict: Option<Box<Conflict>>,
}

impl ConfigError {
    /// One whose text has its place already.
    pub fn unplaced(text: impl ToString) -> Self {
        ConfigError { text: text.to_string(), conflict: None }
    }
}

impl Source {
    /// Where values come from that have no text to point into.
    pub fn named(name: &str) -> Self {
        Source { name: name.into(), text: "".into() }
    }

    /// Its top table.
    pub fn table(&self) -> Result<DeTable<'_>, ConfigError> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| {
            self.error(error.span(), &format!("not valid TOML: {}", error.message()), None)
        })
    }

    /// An error at `span`, or at the whole source.
    pub fn error(
        &self,
        span: Option<Range<usize>>,
        cause: &str,
        hint: Option<&str>,
    ) -> ConfigError {
        let title = Level::ERROR.no_name();
        let mut group = match span {
            Some(span) => title.primary_title(cause).element(
                Snippet::source(&*self.text)
                    .path(&self.name)
                    .annotation(AnnotationKind::Primary.span(span)),
            ),
            None => Group::with_title(title.primary_title(format!("{}: {cause}", self.name))),
        };
        if let Some(hint) = hint {
            group = group.element(Level::HELP.message(hint));
        }
        ConfigError { text: Renderer::plain().render(&[group]), conflict: None }
    }
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let spelling = strsim::normalized_damerau_levenshtein(&word, candidate);
        let is_part = word.len() > 2 && candidate.contains(&word);
        if is_part { spelling.max(0.6) } else { spelling }
    };
    candidates
        .into_iter()
        .map(|candidate| (likeness(candidate), candidate))
        .filter(|(likeness, _)| *likeness >= 0.5)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map(|(_, candidate)| candidate)
}

/// A hint that names the nearest of `choices`, or all of them when none is near.
pub fn choice_hint(word: &str, choices: &[&str]) -> String {
    match nearest(word, choices.iter().copied()) {
        Some(choice) => format!("did you mean `{choice}`?"),
        None => format!("the choices are `{}`", choices.join("`, `")),
    }
}

/// A word as it is compared: letter case is ignored, and `_` equals `-`.
pub fn plain_word(word: &str) -> String {
    word.trim().to_lowercase().replace('_', "-")
}
