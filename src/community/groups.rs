//! Groups of users with equivalent aspects, and a model for each.

use itertools::Itertools;
use rand::seq::IteratorRandom;
use rayon::prelude::*;

use super::extension::{Extension, Panel, cluster};
use crate::borrow::Borrow;
use crate::dataset::{Dataset, Feedback};
use crate::learn::{LearnError, Learner, Start};
use crate::model::Model;
use crate::random::stream;

/// The most labels that a group's model is learned from.
const LABELS: usize = 10_000;

/// Users of one taste.
#[derive(Clone, Debug)]
pub struct Group<'a> {
    /// Its name in [`Grouping::model`].
    pub name: String,
    /// Each member, their model's correlation with the group's, and those of their aspects that
    /// are equivalent to one of the group's.
    pub members: Vec<(&'a str, f64, Vec<&'a str>)>,
}

/// The groups of a population, largest first. A user is in at most one.
#[derive(Clone, Debug, Default)]
pub struct Grouping<'a> {
    /// Those with two or more members.
    pub groups: Vec<Group<'a>>,
    /// A model for each, learned from its members' labels together. It names no member.
    pub model: Model,
}

/// Clusters the users' models, and learns one for each cluster.
///
/// Those are more precise than any member's, so users are then assigned to them afresh.
pub fn groups<'a>(
    dataset: &Dataset,
    model: &'a Model,
    learner: &Learner,
    similar: f64,
) -> Result<Grouping<'a>, LearnError> {
    let panel = Panel::new(dataset);
    let start = Start { model: model.choices(dataset.ontology()), template: None };
    let learner = Learner { borrow: Borrow::Off, start: Some(start), ..learner.clone() };
    let users =
        model.users().iter().filter(|(user, _)| !dataset.labels(user).is_empty()).collect_vec();
    let extensions: Vec<_> = users.par_iter().map(|(_, own)| panel.of_model(own)).collect();
    let learn = |clusters: &mut Vec<Vec<usize>>| {
        clusters.retain(|members| members.len() > 1);
        clusters.sort_by_key(|members| std::cmp::Reverse(members.len()));
        let pooled = (1..).zip(&*clusters).map(|(number, members)| {
            let (name, labels) = (
                format!("group{number}"),
                members.iter().flat_map(|&i| dataset.labels(users[i].0)),
            );
            (name, labels.copied().sample(&mut stream(learner.seed, "group"), LABELS))
        });

        let model = match Feedback::from_iter(pooled) {
            none if none.is_empty() => Model::default(),
            pooled => learner.learn_from(dataset, &pooled)?.model,
        };
        let extensions = model.users().values().map(|own| panel.of_model(own)).collect_vec();
        Ok::<_, LearnError>((model, extensions))
    };

    let (_, drafts) = learn(&mut cluster(extensions.iter(), similar))?;
    let distinct =
        cluster(drafts.iter(), similar).iter().map(|same| &drafts[same[0]]).collect_vec();
    let nearest = |own: &Extension| own.nearest(distinct.iter().copied(), similar);
    let mut clusters = vec![Vec::new(); distinct.len()];
    for (user, nearest) in
        extensions.par_iter().map(nearest).collect::<Vec<_>>().into_iter().enumerate()
    {
        nearest.into_iter().for_each(|group| clusters[group].push(user));
    }
    let (model, centres) = learn(&mut clusters)?;

    let groups = itertools::izip!(model.users(), &centres, clusters).map(
        |((name, shared), centre, members)| {
            let aspects = panel.of_aspects(shared);
            let members = members.into_iter().map(|i| {
                let own = panel.of_aspects(users[i].1).into_iter();
                let equivalent = own.filter(|(.., own)| {
                    own.nearest(aspects.iter().map(|(.., e)| e), similar).is_some()
                });
                (
                    users[i].0.as_str(),
                    extensions[i].correlation(centre),
                    equivalent.map(|(name, ..)| name).collect(),
                )
            });
            Group { name: name.clone(), members: members.collect() }
        },
    );
    Ok(Grouping { groups: groups.collect(), model })
}
