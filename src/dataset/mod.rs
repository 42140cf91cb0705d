//! Classified documents, and what users said of them.

mod audit;
mod ban;
mod queries;
mod relations;
mod schema;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use itertools::{Either, Itertools, iproduct};
use rustc_hash::FxBuildHasher;

use crate::logic::relational::Query;
use crate::logic::{Body, Fact, Literal, Ontology};
use crate::taxonomy::{Concept, Unknown};

pub use audit::Problem;
pub use queries::QueryLog;
pub(crate) use queries::WordId;
pub use relations::{Mismatch, Relations, SHARE, Shares, Target};
pub use schema::{Kind, Schema};

/// A document's place in its [`Dataset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(u32);

impl DocumentId {
    /// The position in [`Dataset::documents`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A named set of classifications.
#[derive(Clone, Copy, Debug)]
pub struct Document<'a> {
    /// Its place in the dataset.
    pub id: DocumentId,
    /// Its unique name.
    pub name: &'a str,
    /// Its title, which may be empty.
    pub title: &'a str,
    /// Its classifications, sorted and distinct.
    pub facts: &'a [Fact],
}

/// One piece of relevance feedback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    /// The document that was judged.
    pub document: DocumentId,
    /// A like, or else a dislike.
    pub liked: bool,
    /// How much it counts beside the user's other labels. Zero counts as no label.
    pub weight: f64,
    /// The interest that it was given for, as a position in [`Dataset::aspects`].
    pub aspect: Option<u16>,
}

impl Label {
    /// A label of weight 1.
    pub fn new(document: DocumentId, liked: bool) -> Self {
        Self { document, liked, weight: 1.0, aspect: None }
    }
}

/// Each user's labels, by the user's name.
pub type Feedback = IndexMap<String, Vec<Label>>;

/// An ontology, documents classified in it, and feedback on them.
#[derive(Clone, Debug)]
pub struct Dataset {
    ontology: Ontology,
    documents: IndexMap<String, Entry, FxBuildHasher>,
    /// What each user liked and disliked.
    pub feedback: Feedback,
    /// The names of the aspects that labels have.
    pub aspects: IndexSet<String>,
    /// What each user searched for.
    pub queries: QueryLog,
    /// What the columns mean, if the documents are the rows of an attribute table.
    pub schema: Option<Schema>,
    relations: Option<Arc<Relations>>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    title: String,
    facts: Vec<Fact>,
    /// Those of the facts that only background rules gave it.
    derived: Vec<Fact>,
    /// Goes before the name in [`Dataset::rank`].
    rank: u64,
}

impl Dataset {
    /// A dataset with no documents yet.
    pub fn new(ontology: Ontology) -> Self {
        let (documents, feedback, aspects, queries) = Default::default();
        Self { ontology, documents, feedback, aspects, queries, schema: None, relations: None }
    }

    /// The taxonomies of types and categories.
    pub fn ontology(&self) -> &Ontology {
        &self.ontology
    }

    /// The same documents, feedback and queries over other taxonomies.
    ///
    /// Concepts are matched by id. One that is missing gives way to its nearest ancestors that are not.
    pub fn over(&self, ontology: Ontology) -> Self {
        let types = self.ontology.types.images(&ontology.types);
        let categories = self.ontology.categories.images(&ontology.categories);
        let mut other = Self {
            feedback: self.feedback.clone(),
            aspects: self.aspects.clone(),
            queries: self.queries.clone(),
            schema: self.schema.clone(),
            ..Self::new(ontology)
        };
        for Document { id, name, title, facts } in self.documents() {
            let images = facts
                .iter()
                .flat_map(|f| iproduct!(&types[f.ty.index()], &categories[f.category.index()]));
            let facts = images.map(|(&ty, &category)| Fact { ty, category });
            let document = other.classify(name, facts);
            other.set_title(document, title);
            other.set_rank(document, self.rank(id).0);
        }
        self.relations.iter().for_each(|own| other.relate(Relations::clone(own)));
        other
    }

    /// The background knowledge, if there is any.
    pub fn relations(&self) -> Option<&Arc<Relations>> {
        self.relations.as_ref()
    }

    /// Takes the background knowledge out, to be changed and [set](Dataset::relate) again.
    pub fn take_relations(&mut self) -> Option<Relations> {
        self.relations.take().map(Arc::unwrap_or_clone)
    }

    /// What its documents are examples of, if it is a task.
    pub fn target(&self) -> Option<&Target> {
        self.relations()?.target.as_ref()
    }

    /// Sets the background knowledge. Its objects get the classifications that the documents have now.
    pub fn relate(&mut self, mut relations: Relations) {
        for (document, arguments) in self.documents().zip(&relations.arguments) {
            if let &[object] = &arguments[..] {
                relations.database.classify(&self.ontology, object, document.facts);
            }
        }
        self.relations = Some(Arc::new(relations));
    }

    /// Whether a body holds of a document.
    pub fn covers(&self, body: &Body, document: DocumentId) -> bool {
        self.prover(body)(document)
    }

    /// The same for many documents. Each component is compiled once, when it is first needed.
    fn prover<'a>(&'a self, body: &'a Body) -> impl FnMut(DocumentId) -> bool {
        let mut queries = Vec::from_iter(body.components().iter().map(|part| (part, None)));
        move |document| {
            let facts = self.document(document).facts;
            let holds =
                |literal: &Literal| facts.iter().any(|&fact| literal.holds(&self.ontology, fact));
            body.literals().iter().all(holds)
                && queries.iter_mut().all(|(part, query)| {
                    let Some(own) = self.relations() else { return false };
                    let query =
                        query.get_or_insert_with(|| Query::new(&own.database, part.conditions()));
                    own.arguments
                        .get(document.index())
                        .is_some_and(|own| query.holds(own, usize::MAX) == Ok(true))
                })
        }
    }

    /// Fails unless bodies for this target can be proved over the dataset.
    pub fn verify<'a>(
        &self,
        target: Option<&Target>,
        bodies: impl IntoIterator<Item = &'a Body>,
    ) -> Result<(), Mismatch> {
        if target != self.target() {
            let [own, theirs] = [target, self.target()]
                .map(|own| own.map_or("documents".into(), Target::to_string));
            return Err(Mismatch::Target(own, theirs));
        }
        let mut relational = bodies.into_iter().filter(|body| body.is_relational());
        relational.try_for_each(|body| Relations::verify(self.relations.as_deref(), body))
    }

    /// Adds classifications to the document `name`, which is created if it is new.
    pub fn classify(&mut self, name: &str, facts: impl IntoIterator<Item = Fact>) -> DocumentId {
        let index = (self.documents.get_index_of(name))
            .unwrap_or_else(|| self.documents.insert_full(name.into(), Entry::default()).0);
        let known = &mut self.documents[index].facts;
        for fact in facts.into_iter().filter(|&fact| fact != Fact::TOP) {
            if let Err(position) = known.binary_search(&fact) {
                known.insert(position, fact);
            }
        }
        DocumentId(index as u32)
    }

    /// Adds a classification that background rules derived, unless the document has it.
    pub fn derive(&mut self, document: DocumentId, fact: Fact) {
        let Entry { facts, derived, .. } = &mut self.documents[document.index()];
        if let Err(position) = facts.binary_search(&fact)
            && fact != Fact::TOP
        {
            facts.insert(position, fact);
            derived.push(fact);
        }
    }

    /// Those of a document's classifications that are not its own, but were derived.
    pub fn derived(&self, document: DocumentId) -> &[Fact] {
        &self.documents[document.index()].derived
    }

    /// Sets a document's title.
    pub fn set_title(&mut self, document: DocumentId, title: &str) {
        title.clone_into(&mut self.documents[document.index()].title);
    }

    /// A document's place in an order that does not depend on that of a file's rows.
    pub(crate) fn rank(&self, id: DocumentId) -> (u64, &str) {
        (self.documents[id.index()].rank, self.document(id).name)
    }

    /// For a document whose name is only the number of its row.
    pub(crate) fn set_rank(&mut self, id: DocumentId, rank: u64) {
        self.documents[id.index()].rank = rank;
    }

    /// Records one label of a user.
    pub fn label(&mut self, user: &str, label: Label) {
        match self.feedback.get_mut(user) {
            Some(labels) => labels.push(label),
            None => _ = self.feedback.insert(user.to_owned(), vec![label]),
        }
    }

    /// A user's labels; none for a user who gave no feedback.
    pub fn labels(&self, user: &str) -> &[Label] {
        self.feedback.get(user).map_or(&[], Vec::as_slice)
    }

    /// The name of a label's aspect.
    pub fn aspect(&self, label: &Label) -> Option<&str> {
        self.aspects.get_index(label.aspect?.into()).map(String::as_str)
    }

    /// The user's likes, and dislikes, that `body` covers.
    pub fn covered(&self, user: &str, body: &Body) -> (Vec<DocumentId>, Vec<DocumentId>) {
        let mut covers = self.prover(body);
        let labels =
            self.labels(user).iter().filter(|label| label.weight > 0.0 && covers(label.document));
        labels.partition_map(|label| match label.liked {
            true => Either::Left(label.document),
            false => Either::Right(label.document),
        })
    }

    /// The document with this id.
    pub fn document(&self, id: DocumentId) -> Document<'_> {
        let entry = self.documents.get_index(id.index());
        let (name, Entry { title, facts, .. }) = entry.expect("the id is from this dataset");
        Document { id, name, title, facts }
    }

    /// All documents, in the order in which they were added.
    pub fn documents(&self) -> impl ExactSizeIterator<Item = Document<'_>> + Clone {
        (0..self.documents.len() as u32).map(|index| self.document(DocumentId(index)))
    }

    /// All documents, in an order that does not depend on that of a file's rows.
    pub(crate) fn documents_by_name(&self) -> Vec<Document<'_>> {
        self.documents().sorted_unstable_by_key(|document| document.name).collect()
    }

    /// The document with this name.
    pub fn get(&self, name: &str) -> Option<DocumentId> {
        let index = self.documents.get_index_of(name)?;
        Some(DocumentId(index as u32))
    }

    /// Like [`Dataset::get`], with an error that suggests what was meant.
    pub fn find(&self, name: &str) -> Result<DocumentId, Unknown> {
        let names = self.documents().map(|document| document.name);
        (self.get(name)).ok_or_else(|| Unknown::among("document", name, names))
    }
}
