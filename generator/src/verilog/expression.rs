//! Expressions.

use askama::Template;

/// The most characters of a list on one line.
const LINE: usize = 88;
/// The digits of one literal. Tools limit the length of a token.
const MOST_DIGITS: usize = 64;

/// A Verilog expression. Nothing puts brackets into one but [`Expr::grouped`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Template)]
#[template(path = "verilog/expression.v")]
#[allow(missing_docs, reason = "each shows what it prints")]
pub enum Expr {
    /// `clk`
    Name(String),
    /// `5`
    Integer(usize),
    /// `3'd5`, `3'b101` or `4'h5`
    Literal { width: usize, radix: char, digits: String },
    /// `a[i]`
    Bit(Box<Expr>, Box<Expr>),
    /// `a[8+:4]`
    Slice { of: Box<Expr>, offset: Box<Expr>, width: usize },
    /// `a[2*4+:4]`
    Element { of: Box<Expr>, index: usize, width: usize },
    /// `{b, a}`, from its lowest part.
    Concat { parts: Vec<Expr>, wrap: Option<Wrap> },
    /// `!a`
    Unary(&'static str, Box<Expr>),
    /// `a || b || c`.
    Chain { operator: &'static str, terms: Vec<Expr>, wrap: Option<Wrap> },
    /// `(a)`
    Group(Box<Expr>),
}

impl Expr {
    /// `8'd5`
    pub fn decimal(width: impl Into<u64>, value: impl Into<u64>) -> Self {
        Expr::Literal { width: width.into() as usize, radix: 'd', digits: value.into().to_string() }
    }

    /// `8'd0`
    pub fn zero(width: impl Into<u64>) -> Self {
        Expr::decimal(width, 0u8)
    }

    /// `3'b101`, from its lowest bit.
    pub fn binary(bits: impl DoubleEndedIterator<Item = bool>) -> Self {
        let digits = String::from_iter(bits.rev().map(|bit| if bit { '1' } else { '0' }));
        Expr::Literal { width: digits.len(), radix: 'b', digits }
    }

    /// `1'b0`
    pub fn low() -> Self {
        Expr::binary([false].into_iter())
    }

    /// `1'b1`
    pub fn high() -> Self {
        Expr::binary([true].into_iter())
    }

    /// A constant of `width` bits, from values and their widths, the lowest first. The bits above those are 0.
    pub fn hex(parts: impl Iterator<Item = (u32, u32)>, width: u32) -> Self {
        let (mut digits, mut offset) = (vec![0; width.div_ceil(4) as usize], 0);
        for (value, bits) in parts {
            for bit in (0..u32::BITS - value.leading_zeros()).filter(|bit| value >> bit & 1 != 0) {
                digits[(offset + bit) as usize / 4] |= 1 << ((offset + bit) % 4);
            }
            offset += bits;
        }
        let literal = |digits: &[u32]| Expr::Literal {
            width: (width as usize).min(4 * digits.len()),
            radix: 'h',
            digits: digits.iter().rev().filter_map(|&digit| char::from_digit(digit, 16)).collect(),
        };
        Expr::Concat {
            parts: digits.chunks(MOST_DIGITS).map(literal).collect(),
            wrap: Some(Wrap { indent: 10, per_line: 1 }),
        }
    }

    /// `a[index]`
    pub fn bit(self, index: impl Into<Expr>) -> Self {
        Expr::Bit(Box::new(self), Box::new(index.into()))
    }

    /// `a[offset+:width]`
    pub fn slice(self, offset: impl Into<Expr>, width: usize) -> Self {
        Expr::Slice { of: Box::new(self), offset: Box::new(offset.into()), width }
    }

    /// `a[index*width+:width]`
    pub fn element(self, index: usize, width: u32) -> Self {
        Expr::Element { of: Box::new(self), index, width: width as usize }
    }

    /// The same with an operator before it, such as `!` or `|`.
    pub fn after(self, operator: &'static str) -> Self {
        Expr::Unary(operator, Box::new(self))
    }

    /// Some terms with an operator between them.
    pub fn chain(operator: &'static str, terms: impl IntoIterator<Item = Expr>) -> Self {
        Expr::Chain { operator, terms: terms.into_iter().collect(), wrap: None }
    }

    /// `a && other`
    pub fn and(self, other: Expr) -> Self {
        Expr::chain("&&", [self, other])
    }

    /// `(a)`
    pub fn grouped(self) -> Self {
        Expr::Group(Box::new(self))
    }
}

/// How a list that is too long for a line is set on several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wrap {
    indent: usize,
    per_line: usize,
}

impl Wrap {
    /// That of some items with `gap` characters between them.
    fn of(items: &[Expr], gap: usize, indent: usize) -> Option<Self> {
        let lengths = Vec::from_iter(items.iter().map(|item| item.to_string().len() + gap));
        let per_line = (LINE / lengths.iter().max()?).max(1);
        (lengths.iter().sum::<usize>() > LINE - indent).then_some(Wrap { indent, per_line })
    }

    /// What comes before the item at a place.
    fn before(wrap: &Option<Wrap>, place: &usize) -> String {
        match wrap {
            Some(wrap) if place.is_multiple_of(wrap.per_line) => {
                "\n".to_owned() + &" ".repeat(wrap.indent)
            }
            _ if *place == 0 => String::new(),
            _ => " ".into(),
        }
    }
}

/// A concatenation, from its lowest part.
pub fn concat(parts: impl IntoIterator<Item = Expr>) -> Expr {
    let parts = Vec::from_iter(parts);
    Expr::Concat { wrap: Wrap::of(&parts, 2, 12), parts }
}

/// The OR of some bits.
pub fn any_of(bits: impl IntoIterator<Item = Expr>) -> Expr {
    let terms = Vec::from_iter(bits);
    if terms.is_empty() {
        Expr::low()
    } else {
        Expr::Chain { operator: "||", wrap: Wrap::of(&terms, 4, 6), terms }
    }
}

impl From<usize> for Expr {
    fn from(number: usize) -> Self {
        Expr::Integer(number)
    }
}

impl From<u32> for Expr {
    fn from(number: u32) -> Self {
        Expr::Integer(number as usize)
    }
}

impl From<u8> for Expr {
    fn from(number: u8) -> Self {
        Expr::Integer(number.into())
    }
}
