//! How much a user knows about a topic, judged by what they searched for.
//!
//! Queries activate synsets of a semantic [`Network`]. The [`Metric`] counts those near a
//! [`Topic`], and [`Expertise`] applies it to the categories of documents.
//!
//! ```
//! use oyster::dataset::QueryLog;
//! use oyster::knowledge::{KnowledgeModel, Metric, Network};
//! use oyster::taxonomy::Taxonomy;
//!
//! let edges = [("decision trees", "learning"), ("neural networks", "learning")];
//! let network = Network::from_taxonomy(&Taxonomy::from_edges(edges)?);
//! let mut log = QueryLog::default();
//! log.record("ann", "pruning a decision tree");
//!
//! let metric = Metric::default();
//! let topic = metric.topic(&network, "learning")?;
//! let activation = KnowledgeModel::new(&network, &log).activation("ann");
//! assert_eq!(topic.activated(&activation), [0, 1, 1, 1, 1, 1]);
//! assert_eq!(metric.knowledge(&topic.activated(&activation)), 0.484375);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod activation;
mod ask;
mod expertise;
mod lexicon;
mod metric;
mod morphology;
mod network;
mod topic;

pub use activation::KnowledgeModel;
pub use ask::{Question, questions};
pub use expertise::{Expertise, Knowledge};
pub use lexicon::SynsetId;
pub use metric::{BINS, Metric};
pub use morphology::Part;
pub use network::{Network, Synset};
pub use topic::{Activation, Senses, Topic};
