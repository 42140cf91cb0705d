//! Order-sorted literals, clause bodies and the operators that generalize them.
//!
//! Everything here is pure: no input, no output, no randomness.
//!
//! ```
//! use oyster::logic::{Ontology, lgg, subsumes};
//! use oyster::taxonomy::Taxonomy;
//!
//! let ontology = Ontology {
//!     types: Taxonomy::from_edges([("notes", "lecture"), ("syllabus", "lecture")])?,
//!     categories: Taxonomy::from_edges([("planning", "ai"), ("vision", "ai")])?,
//! };
//! let a = ontology.body([("notes", "planning")])?;
//! let b = ontology.body([("syllabus", "vision")])?;
//!
//! let both = lgg(&ontology, &a, &b);
//! assert_eq!(both, ontology.body([("lecture", "ai")])?);
//! assert!(subsumes(&ontology, &both, &a) && !subsumes(&ontology, &a, &both));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod bottom;
mod class;
mod fact;
mod intra_construction;
mod lgg;
mod literal;
mod ontology;
pub mod relational;
mod subsumption;
mod truncation;

pub use body::Body;
pub use bottom::{asymmetric_lgg, bottom_clause};
pub use class::Class;
pub use fact::Fact;
pub use intra_construction::{intra_construct, unfold};
pub use lgg::{lgg, lgg_with};
pub use literal::Literal;
pub use ontology::Ontology;
pub use subsumption::{covers, reduce, subsumes};
pub use truncation::{specializations, truncations};
