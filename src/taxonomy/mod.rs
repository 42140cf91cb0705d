//! Concepts under an is-a order: any DAG, with an implicit top written `_`.
//!
//! ```
//! use oyster::taxonomy::{Category, Taxonomy};
//!
//! let topics = Taxonomy::<Category>::from_edges([
//!     ("robotics", "ai"),
//!     ("robotics", "engineering"),
//!     ("vision", "ai"),
//!     ("vision", "engineering"),
//! ])?;
//! let [robotics, vision] = [topics.find("robotics")?, topics.find("vision")?];
//! assert!(topics.is_a(robotics, topics.find("ai")?));
//! // No lattice: the two have two minimal upper bounds.
//! assert_eq!(topics.minimal_upper_bounds(robotics, vision).len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod concept;
mod derived;
mod names;
mod order;

pub use builder::{Cycle, TaxonomyBuilder};
pub use concept::{Category, Concept, Type};
pub use names::Unknown;
pub use order::Taxonomy;

/// The name of the top concept.
pub const TOP: &str = "_";
