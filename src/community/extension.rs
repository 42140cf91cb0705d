//! Compares models by the documents that they pick out.

use itertools::Itertools;
use rand::seq::IteratorRandom;

use crate::coverage::{Cover, Index, count_both};
use crate::dataset::Dataset;
use crate::logic::Body;
use crate::model::{Head, UserModel};
use crate::random::stream;

/// The default correlation from which two models are similar, and two aspects equivalent.
pub const SIMILAR: f64 = 0.6;
const DOCUMENTS: usize = 8_192;
/// Past this many clusters, an extension that is like none of them stays alone.
const CLUSTERS: usize = 2_000;

/// The documents on which models are compared: all, or a fixed sample.
pub(super) struct Panel(Index);

/// The documents of a [`Panel`] that something picks out.
pub(super) struct Extension {
    cover: Cover,
    size: f64,
}

impl Panel {
    pub fn new(dataset: &Dataset) -> Self {
        let documents = dataset.documents().map(|document| document.id);
        Self(Index::of(dataset, documents.sample(&mut stream(0, "panel"), DOCUMENTS)))
    }

    /// The documents that the model scores above its own average.
    pub fn of_model(&self, model: &UserModel) -> Extension {
        let scores =
            model.judge_all(&self.0).iter().map(|judgement| judgement.score()).collect_vec();
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        self.extension(scores.iter().positions(|&score| score > mean + 1e-9))
    }

    /// Each aspect that has `pinterest` clauses, with their bodies and the documents that they cover.
    pub fn of_aspects<'m>(&self, model: &'m UserModel) -> Vec<(&'m str, Vec<&'m Body>, Extension)> {
        let interests = model.clauses.iter().filter(|clause| clause.head == Head::Pinterest);
        let aspects =
            interests.clone().map(|clause| clause.aspect.as_str()).unique().map(|aspect| {
                let bodies =
                    interests.clone().filter(|c| c.aspect == aspect).map(|c| &c.body).collect_vec();
                let extension =
                    self.extension(bodies.iter().flat_map(|body| self.0.cover(body).into_ones()));
                (aspect, bodies, extension)
            });
        aspects.collect()
    }

    fn extension(&self, documents: impl Iterator<Item = usize>) -> Extension {
        let mut cover = self.0.everything();
        cover.clear();
        cover.extend(documents);
        Extension { size: cover.count_ones(..) as f64, cover }
    }
}

impl Extension {
    /// The share of the panel.
    pub fn share(&self) -> f64 {
        self.size / self.cover.len() as f64
    }

    /// The phi coefficient: 1 for equal sets, and 0 for independent ones.
    pub fn correlation(&self, other: &Self) -> f64 {
        let (all, both) = (self.cover.len() as f64, count_both(&self.cover, &other.cover) as f64);
        let spread = self.size * (all - self.size) * other.size * (all - other.size);
        (all * both - self.size * other.size) / spread.sqrt().max(1e-9)
    }

    /// The position of the most similar of `others`, if any is similar.
    pub fn nearest<'a>(
        &self,
        others: impl Iterator<Item = &'a Self>,
        similar: f64,
    ) -> Option<usize> {
        let correlations = others.map(|other| self.correlation(other)).enumerate();
        let nearest = correlations.max_by(|a, b| a.1.total_cmp(&b.1));
        nearest.filter(|&(_, correlation)| correlation >= similar).map(|(position, _)| position)
    }
}

/// Positions by cluster. Each joins the cluster whose first member is most similar, or starts one.
pub(super) fn cluster<'a>(
    extensions: impl Iterator<Item = &'a Extension>,
    similar: f64,
) -> Vec<Vec<usize>> {
    let (mut leaders, mut clusters) = (Vec::new(), Vec::<Vec<usize>>::new());
    for (position, extension) in extensions.enumerate().filter(|(_, own)| own.size > 0.0) {
        match extension.nearest(leaders.iter().copied(), similar) {
            Some(nearest) => clusters[nearest].push(position),
            None if clusters.len() < CLUSTERS => {
                leaders.push(extension);
                clusters.push(vec![position]);
            }
            None => {}
        }
    }
    clusters
}
