//! The ways in which a user's model can be fitted.

use std::fmt;

use itertools::Itertools;

use crate::borrow::Enlargement;

/// From the textbook price down.
pub(super) const PRICES: [f64; 3] = [1.0, 0.5, 0.25];

/// How clauses are found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// The paper's least general clauses, which cover no example of the other class.
    Consistent,
    /// The shortest clauses of one head that cover its class and nothing else.
    Shortest,
    /// Weighted clauses, fitted to the labels at this price.
    Weighted(f64),
    /// A scorecard: clauses of one test, fitted to the scores of a dense model.
    Distilled,
    /// Your own objective, which takes clauses to be this share of their length.
    Custom(f64),
}

/// All that selection chooses for a user.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// How clauses are found.
    pub method: Method,
    /// What may be borrowed from other users.
    pub borrowing: Vec<Enlargement>,
    /// Whether labels of a higher prior weigh more.
    pub trusts_prior: bool,
}

impl From<Method> for Setting {
    fn from(method: Method) -> Self {
        Self { method, borrowing: Vec::new(), trusts_prior: false }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Consistent => write!(f, "consistent clauses"),
            Self::Shortest => write!(f, "the shortest consistent clauses"),
            Self::Weighted(price) => write!(f, "weighted clauses at price {price}"),
            Self::Distilled => write!(f, "a distilled scorecard"),
            Self::Custom(price) => write!(f, "a custom objective at {price} times its price"),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.method.fmt(f)?;
        if !self.borrowing.is_empty() {
            let sources = self.borrowing.iter().map(|step| step.source()).dedup();
            write!(f, ", borrowing from {}", sources.format(" and "))?;
        }
        f.write_str(if self.trusts_prior { ", with labels weighed by the prior" } else { "" })
    }
}
