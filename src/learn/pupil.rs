//! The ways to search for one user's clauses.

use super::enlarged::Enlarged;
use super::{Goal, Tuning, aspects, exceptions, finish, group_models};
use super::{evidence::Evidence, induction::Course, start::Origin};
use crate::borrow::Enlargement;
use crate::induce::{Consistent, Induced, Objective, Sample, Search, Stop, Teacher, Weighted};
use crate::model::{Clause, Head};
use crate::random::stream;

/// For a handful of labels with exceptions: nearly any clause that explains a label pays.
const LENIENT: Weighted = Weighted { price: 0.02, ridge: 0.1 };

/// One user in a course.
#[derive(Clone, Copy)]
pub(super) struct Pupil<'a> {
    pub course: &'a Course<'a>,
    pub evidence: &'a Evidence<'a>,
    pub origin: Origin<'a>,
}

/// The result of a search, with the name of its objective.
type Found = (&'static str, Induced);

impl<'a> Pupil<'a> {
    /// Fits clauses to the enlarged sample's labels, or to a teacher's scores, as tuned.
    pub fn weighted(&self, tuning: &Tuning) -> (Enlarged<'a>, Found) {
        let mut enlarged = self.enlarged(&tuning.borrowing);
        if tuning.objective.is_none() || enlarged.has_crowd() {
            let opinions = enlarged.consult(&Teacher::new(&enlarged.sample), tuning.ridge);
            enlarged.label_crowd(&opinions);
            if tuning.objective.is_none() {
                enlarged.smooth(&opinions, tuning.ridge);
            }
        }
        let induced = match tuning.objective {
            Some(objective) => {
                self.search(&enlarged, &objective, |own| own.anneal(objective, tuning.halvings))
            }
            None => self.search(&enlarged, &Search::DISTILLING, |own| {
                own.distil(self.course.run.learner.size)
            }),
        };
        (enlarged, ("weighted", induced))
    }

    /// Adds to the model of the user's group, if there is one, what their own labels show.
    pub fn in_group(&self, tuning: &'a Tuning) -> Option<(Enlarged<'a>, Found)> {
        let is_free = matches!(self.origin, Origin::Nothing) && self.evidence.only.is_none();
        let groups = tuning.groups.as_ref().filter(|_| is_free)?;
        let alone = self.enlarged(&[]);
        let member = Self { origin: Origin::Template(groups.choose(&alone.sample)?), ..*self };
        let induced = member.finish(&alone, &group_models::OBJECTIVE);
        Some((alone, ("weighted", induced)))
    }

    /// A handful of labels must not be contradicted for the sake of borrowed ones, so a model that
    /// borrows gets exceptions for them, and must then agree with as many as one that does not.
    pub fn handful(&self) -> (Enlarged<'a>, Found) {
        let alone = self.enlarged(&[]);
        let found = match &self.course.run.learner.goal {
            Goal::Custom(objective) => ("custom", self.finish(&alone, &**objective)),
            _ => self.consistent(&alone),
        };
        if let Some(tuning) = self.course.tuning.filter(|tuning| !tuning.borrowing.is_empty())
            && let (enlarged, (name, mut induced)) = self.weighted(tuning)
            && enlarged.borrowed() > 0
        {
            exceptions::add(&mut induced, &enlarged, self.course.strategy);
            let wrong = finish::misjudged(&induced.model, &enlarged);
            if !induced.model.clauses.is_empty()
                && wrong <= finish::misjudged(&found.1.model, &alone)
            {
                return (enlarged, (name, induced));
            }
        }
        (alone, found)
    }

    /// A like with a disliked special case has no consistent clause. Under [`Goal::Auto`] a
    /// weighted model, which can state the exception, is taken if it agrees with more labels.
    fn consistent(&self, enlarged: &Enlarged) -> Found {
        let mut objective = Consistent::default();
        let likes_the_rest = match self.origin {
            Origin::Template(template) => template.bias > 0.0,
            // With no likes to go by, what M- does not cover is of interest: the paper's weak reading.
            _ => self.evidence.only == Some(Head::Ninterest),
        };
        if likes_the_rest {
            objective.bias = -objective.bias;
        }
        let consistent = self.finish(enlarged, &objective);
        let misjudged = |induced: &Induced| finish::misjudged(&induced.model, enlarged);
        if matches!(self.course.run.learner.goal, Goal::Auto) && misjudged(&consistent) > 0 {
            let weighted = self.finish(enlarged, &LENIENT);
            if weighted.stop != Stop::TimeLimit && misjudged(&weighted) < misjudged(&consistent) {
                return ("weighted", weighted);
            }
        }
        ("consistent", consistent)
    }

    fn enlarged(&self, steps: &[Enlargement]) -> Enlarged<'a> {
        Enlarged::new(self.evidence, &[], self.course.population, steps)
    }

    fn finish(&self, enlarged: &Enlarged, objective: &dyn Objective) -> Induced {
        self.search(enlarged, objective, |search| search.finish(objective))
    }

    /// Starts a search from the origin, or one for each aspect, and has `conclude` run it.
    fn search(
        &self,
        enlarged: &Enlarged,
        objective: &dyn Objective,
        conclude: impl Fn(Search) -> Induced,
    ) -> Induced {
        let Course { run, strategy, deadline, .. } = *self.course;
        let start = self.origin.clauses(enlarged, objective.keeps_least_general());
        let search = |sample: &Sample, start: &[Clause]| {
            let search =
                Search::new(sample, strategy, stream(run.learner.seed, self.evidence.user));
            conclude(search.until(deadline).starting_from(start, objective))
        };
        let by_aspect = run.learner.enlargements.contains(&Enlargement::Aspects);
        let mut induced = (by_aspect.then(|| aspects::search_each(enlarged, &start, search)))
            .flatten()
            .unwrap_or_else(|| search(&enlarged.sample, &start));
        finish::complete(&mut induced, enlarged, start);
        if let Origin::Template(_) = self.origin {
            induced.model.clauses.iter_mut().for_each(|clause| clause.pinned = false);
            finish::round_weights(&mut induced.model);
        }
        induced
    }
}
