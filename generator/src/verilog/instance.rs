//! Modules, and the instances in them.

use askama::Template;

use super::{Expr, name};

/// A generated module.
#[derive(Clone, Debug)]
pub struct Module {
    /// Its name.
    pub name: String,
    /// The place of the router variant that it is, or is a part of.
    pub variant: Option<usize>,
    /// What it instantiates.
    pub instances: Vec<Instance>,
}

/// An instance. It prints as all that comes before its ports.
#[derive(Clone, Debug, PartialEq, Eq, Template)]
#[template(path = "verilog/instance.v")]
pub struct Instance {
    /// What it is an instance of.
    pub module: String,
    /// Its own name.
    pub name: String,
    /// The parameters that it sets.
    pub parameters: Vec<Parameter>,
    /// Whether those have a line of their own.
    is_tall: bool,
}

/// A parameter that is set. It prints as `.DEPTH(4)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Template)]
#[template(source = ".<$ name $>(<$ value $>)", ext = "v")]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its value.
    pub value: Expr,
}

impl Instance {
    pub(crate) fn tall(self) -> Self {
        Instance { is_tall: true, ..self }
    }
}

/// Makes the instances of one module. A template prints only those that were made here, so the
/// list is the module's.
pub(crate) struct Instances<'a> {
    /// The network's name, which every block's starts with.
    prefix: &'a str,
    pub all: Vec<Instance>,
}

impl<'a> Instances<'a> {
    pub fn new(prefix: &'a str) -> Self {
        Instances { prefix, all: Vec::new() }
    }

    /// One of a block of `rtl/`, or of another module that is named as those are.
    pub fn block(&mut self, block: &str, name: String, parameters: Vec<Parameter>) -> Instance {
        self.add(Instance { module: name!(self.prefix, block), name, parameters, is_tall: false })
    }

    /// One of a generated module.
    pub fn generated(&mut self, module: String, name: String) -> Instance {
        self.add(Instance { module, name, parameters: Vec::new(), is_tall: false })
    }

    fn add(&mut self, instance: Instance) -> Instance {
        self.all.push(instance.clone());
        instance
    }
}
