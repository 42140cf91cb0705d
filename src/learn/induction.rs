//! One user's search, from their labels to their model and its report.

use std::time::Instant;

use super::enlarged::Enlarged;
use super::{Goal, LearnError, Tuning, UserReport, aspects, distillation, finish};
use super::{evidence::Evidence, labels::Kept, run::Run};
use crate::borrow::{Enlargement, Population};
use crate::dataset::Label;
use crate::induce::{
    Consistent, Induced, Objective, Sample, Search, Stop, Strategy, Teacher, Weighted,
};
use crate::model::{Clause, Head, UserModel};
use crate::prolog::Claim;
use crate::random::stream;

/// For a handful of labels with exceptions: nearly any clause that explains a label pays.
const LENIENT: Weighted = Weighted { price: 0.02, ridge: 0.1 };

/// All that one search leaves behind.
pub(super) type Outcome = (UserModel, UserReport, Claim);

/// What the searches of all users share.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub run: &'a Run<'a>,
    pub tuning: Option<&'a Tuning>,
    pub population: &'a Population<'a>,
    pub strategy: &'a Strategy,
    pub deadline: Option<Instant>,
}

/// The result of a search, with the name of its objective.
type Found = (&'static str, Induced);

impl Course<'_> {
    pub fn learn(&self, user: &str, labels: &[Label]) -> Result<Outcome, LearnError> {
        let (start, run) = (Instant::now(), self.run);
        let weighted = self.tuning.filter(|_| run.is_weighted(labels));
        let mut kept = Kept::new(run, user, labels)?;
        if let Some(trust) = weighted.and_then(|tuning| tuning.trust) {
            kept.weigh_by(trust);
        }
        let (left_out, mut evidence) = (kept.left_out, Evidence::new(run, user, kept));
        if weighted.is_none() && !matches!(run.learner.goal, Goal::Custom(_)) {
            evidence.keep_reliable_stand_ins();
        }
        let (enlarged, (objective, mut induced)) = match weighted {
            Some(tuning) => self.weighted(&evidence, tuning, None),
            None => self.handful(&evidence),
        };
        if run.learner.start.as_ref().is_some_and(|start| start.template_for(user).is_some()) {
            induced.model.clauses.iter_mut().for_each(|clause| clause.pinned = false);
            finish::round_weights(&mut induced.model);
        }
        aspects::assign(&mut induced.model, &enlarged);

        let contradictions =
            if objective == "consistent" { finish::contradictions(&enlarged) } else { Vec::new() };
        let likes = evidence.labels.iter().filter(|label| label.liked).count();
        let report = UserReport {
            user: user.to_owned(),
            likes,
            dislikes: evidence.labels.len() - likes,
            left_out,
            has_prior: run.is_informed,
            stand_ins: evidence.stand_ins.len(),
            borrowed: enlarged.borrowed(),
            objective,
            elapsed: start.elapsed(),
            stop: induced.stop,
            no_clauses: finish::why_no_clauses(&induced, &enlarged, self.strategy, &contradictions),
            contradictions,
            traces: if run.learner.trace { induced.traces } else { Vec::new() },
            sources: if run.learner.trace { enlarged.sources() } else { Vec::new() },
        };
        let claim = Claim::new(user, &induced.model, evidence.documents(), enlarged.sample.index());
        Ok((induced.model, report, claim))
    }

    /// With `emphasis`, the user's own labels are not smoothed, and count that many times.
    fn weighted<'e>(
        &self,
        evidence: &'e Evidence,
        tuning: &Tuning,
        emphasis: Option<f64>,
    ) -> (Enlarged<'e>, Found) {
        let mut enlarged = Enlarged::new(evidence, &[], self.population, &tuning.borrowing);
        if tuning.objective.is_none() || enlarged.has_crowd() {
            let opinions = enlarged.consult(&Teacher::new(&enlarged.sample), tuning.ridge);
            enlarged.learn_from(&opinions, tuning.objective.is_none());
        }
        let (strategy, earlier, objective) = match tuning.objective {
            Some(objective) => (self.strategy.clone(), Vec::new(), objective),
            None => distillation::plan(&enlarged.sample, self.strategy),
        };
        if let Some(emphasis) = emphasis {
            for own in &mut enlarged.sample.examples_mut()[..evidence.labels.len()] {
                (own.belief, own.importance) = (own.liked.into(), own.importance * emphasis);
            }
        }
        let induced =
            Course { strategy: &strategy, ..*self }.search(&enlarged, &earlier, &objective);
        (enlarged, ("weighted", induced))
    }

    /// A handful of labels must not be contradicted for the sake of borrowed ones, so a model that
    /// borrows is only taken if it agrees with as many of them as one that does not.
    fn handful<'e>(&self, evidence: &'e Evidence) -> (Enlarged<'e>, Found) {
        let alone = Enlarged::new(evidence, &[], self.population, &[]);
        let found = match &self.run.learner.goal {
            Goal::Custom(objective) => ("custom", self.search(&alone, &[], &**objective)),
            _ => self.consistent(&alone),
        };
        let wrong = finish::misjudged(&found.1.model, &alone);
        let tunings = self.tuning.iter().filter(|tuning| !tuning.borrowing.is_empty());
        let attempts = tunings.flat_map(|&tuning| [1.0, 8.0].map(|emphasis| (tuning, emphasis)));
        (attempts.map(|(tuning, emphasis)| self.weighted(evidence, tuning, Some(emphasis))))
            .take_while(|(enlarged, _)| enlarged.borrowed() > 0)
            .find(|(enlarged, (_, induced))| {
                !induced.model.clauses.is_empty()
                    && finish::misjudged(&induced.model, enlarged) <= wrong
            })
            .unwrap_or((alone, found))
    }

    /// A like with a disliked special case has no consistent clause. Under [`Goal::Auto`] a
    /// weighted model, which can state the exception, is taken if it agrees with more labels.
    fn consistent(&self, enlarged: &Enlarged) -> Found {
        let mut objective = Consistent::default();
        let template = self
            .run
            .learner
            .start
            .as_ref()
            .and_then(|start| start.template_for(enlarged.evidence.user));
        if template.map_or(enlarged.evidence.only == Some(Head::Ninterest), |own| own.bias > 0.0) {
            // With no likes to go by, what M- does not cover is of interest: the paper's weak reading.
            objective.bias = -objective.bias;
        }
        let consistent = self.search(enlarged, &[], &objective);
        let misjudged = |induced: &Induced| finish::misjudged(&induced.model, enlarged);
        if matches!(self.run.learner.goal, Goal::Auto) && misjudged(&consistent) > 0 {
            let weighted = self.search(enlarged, &[], &LENIENT);
            if weighted.stop != Stop::TimeLimit && misjudged(&weighted) < misjudged(&consistent) {
                return ("weighted", weighted);
            }
        }
        ("consistent", consistent)
    }

    fn search(
        &self,
        enlarged: &Enlarged,
        earlier: &[Weighted],
        objective: &dyn Objective,
    ) -> Induced {
        let (learner, evidence) = (self.run.learner, enlarged.evidence);
        let start = learner
            .start
            .iter()
            .flat_map(|start| start.clauses(evidence, objective.keeps_least_general()))
            .collect::<Vec<_>>();
        let search = |sample: &Sample, strategy: &Strategy, start: &[Clause]| {
            let search = Search::new(sample, strategy, stream(learner.seed, evidence.user));
            search
                .until(self.deadline)
                .starting_from(start, objective)
                .after(earlier)
                .finish(objective)
        };
        let by_aspect = learner.enlargements.contains(&Enlargement::Aspects);
        let mut induced = (by_aspect
            .then(|| aspects::search_each(enlarged, self.strategy, &start, search))
            .flatten())
        .unwrap_or_else(|| search(&enlarged.sample, self.strategy, &start));
        finish::complete(&mut induced, enlarged, start);
        induced
    }
}
