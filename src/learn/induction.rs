//! From one user's labels to their model and its report.

use std::time::Instant;

use super::{Goal, LearnError, Tuning, UserReport, aspects, finish};
use super::{evidence::Evidence, labels::Kept, pupil::Pupil, run::Run, start::Origin};
use crate::borrow::Population;
use crate::dataset::Label;
use crate::induce::Strategy;
use crate::model::UserModel;
use crate::prolog::Claim;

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
        let origin = run.learner.start.as_ref().map_or(Origin::Nothing, |start| start.origin(user));
        let pupil = Pupil { course: self, evidence: &evidence, origin };
        let (enlarged, (objective, mut induced)) = match weighted {
            Some(tuning) => pupil.in_group(tuning).unwrap_or_else(|| pupil.weighted(tuning)),
            None => pupil.handful(),
        };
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
}
