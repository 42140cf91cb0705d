//! One user's search, from their labels to their model and its report.

use std::time::Instant;

use super::{Goal, LearnError, Learner, Tuning, UserReport, finish};
use super::{evidence::Evidence, labels::Kept, pipeline::Run};
use crate::dataset::Label;
use crate::induce::{Consistent, Induced, Sample, Search, Stop, Weighted};
use crate::model::{Head, UserModel};
use crate::prolog::Claim;
use crate::random::stream;

/// For a handful of labels with exceptions: nearly any clause that explains a label pays.
const LENIENT: Weighted = Weighted { price: 0.02, ridge: 0.1 };

/// All that one search leaves behind.
pub(super) type Outcome = (UserModel, UserReport, Claim);

impl Run<'_> {
    pub fn search_one(
        &self,
        user: &str,
        labels: &[Label],
        tuning: Option<&Tuning>,
        deadline: Option<Instant>,
    ) -> Result<Outcome, LearnError> {
        let Learner { goal, strategy, seed, trace, .. } = self.learner;
        let start = Instant::now();
        let mut kept = Kept::new(self, user, labels)?;
        if let Some(trust) = tuning.and_then(|tuning| tuning.trust) {
            kept.weigh_by(trust);
        }
        let (left_out, mut evidence) = (kept.left_out, Evidence::new(self, user, kept));
        let is_consistent = tuning.is_none() && !matches!(goal, Goal::Custom(_));
        if is_consistent {
            evidence.keep_reliable_stand_ins();
        }
        let sample = evidence.sample();
        let search = || Search::new(&sample, strategy, stream(*seed, user)).until(deadline);
        let (objective, mut induced) = match (goal, tuning) {
            (Goal::Custom(objective), _) => ("custom", search().finish(&**objective)),
            (_, Some(tuning)) => ("weighted", search().finish(&tuning.price.objective)),
            (_, None) => self.search_consistent(&evidence, &sample, search),
        };
        finish::round_weights(&mut induced.model);
        finish::number_aspects(&mut induced.model, &sample);

        let contradictions = match objective {
            "consistent" => finish::contradictions(self.dataset.ontology(), &evidence, &sample),
            _ => Vec::new(),
        };
        let likes = evidence.labels.iter().filter(|label| label.liked).count();
        let report = UserReport {
            user: user.to_owned(),
            likes,
            dislikes: evidence.labels.len() - likes,
            left_out,
            stand_ins: evidence.stand_ins.len(),
            has_prior: self.is_informed,
            objective,
            elapsed: start.elapsed(),
            stop: induced.stop,
            no_clauses: finish::why_no_clauses(
                &induced,
                &evidence,
                &sample,
                strategy,
                &contradictions,
            ),
            contradictions,
            traces: if *trace { induced.traces } else { Vec::new() },
            sources: if *trace { evidence.sources() } else { Vec::new() },
        };
        let claim = Claim::new(user, &induced.model, evidence.documents(), sample.index());
        Ok((induced.model, report, claim))
    }

    /// A like with a disliked special case has no consistent clause. Under [`Goal::Auto`] a
    /// weighted model, which can state the exception, is taken if it agrees with more labels.
    fn search_consistent<'s>(
        &self,
        evidence: &Evidence,
        sample: &Sample,
        search: impl Fn() -> Search<'s>,
    ) -> (&'static str, Induced) {
        let mut objective = Consistent::default();
        if evidence.only == Some(Head::Ninterest) {
            // With no likes to go by, what M- does not cover is of interest: the paper's weak reading.
            objective.bias = -objective.bias;
        }
        let consistent = search().finish(&objective);
        let misjudged = |induced: &Induced| finish::misjudged(&induced.model, evidence, sample);
        if matches!(self.learner.goal, Goal::Auto) && misjudged(&consistent) > 0 {
            let weighted = search().finish(&LENIENT);
            if weighted.stop != Stop::TimeLimit && misjudged(&weighted) < misjudged(&consistent) {
                return ("weighted", weighted);
            }
        }
        ("consistent", consistent)
    }
}
