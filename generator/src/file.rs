//! The files of a design.

use askama::Template;

/// A text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path, relative to the design's folder.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl File {
    /// The module that it is named for.
    pub fn module(&self) -> &str {
        self.name
            .rsplit_once('.')
            .filter(|_| is_source(&self.name))
            .map_or(&self.name, |(stem, _)| stem)
    }

    /// The file `name`, from a template.
    pub fn from_template(name: String, template: &impl Template) -> Self {
        File { name, text: template.render().expect("the templates only print numbers and names") }
    }

    /// The file of one module, from a template. The directives that every block of `rtl/` has are
    /// put round it, below its first comment.
    pub fn render(module: &str, template: &impl Template) -> Self {
        let File { name, text } = Self::from_template(module.to_owned() + ".v", template);
        let comments = text.split_inclusive('\n').take_while(|line| line.starts_with("//"));
        let (comment, code) = text.split_at(comments.map(str::len).sum());
        Self::from_template(name, &Frame { comment, code: code.trim_end() })
    }
}

#[derive(Template)]
#[template(path = "verilog/frame.v")]
struct Frame<'a> {
    comment: &'a str,
    code: &'a str,
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    endings.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// Whether a file is one that others include, so that no tool is to be given it directly.
pub fn is_header(name: &str) -> bool {
    has_ending(name, &["vh", "svh"])
}

/// Whether a file is one that a tool is given.
pub fn is_source(name: &str) -> bool {
    has_ending(name, &["v", "sv"])
}

/// Whether a tool must be told that it is SystemVerilog.
pub fn is_system_verilog(name: &str) -> bool {
    has_ending(name, &["sv"])
}

/// The hash by which flitwise knows a file again.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_hex()[..32].into()
}
