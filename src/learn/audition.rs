//! Tries the enlargements on held-out labels. A teacher stands in for the far slower search.

use super::stage::{Rehearsal, Stage};
use crate::borrow::Enlargement;

/// By how many standard errors each of [`Enlargement::BORROWING`] must rank better, and lower the
/// log-loss. Single users' labels are noisier than the crowd's opinion, and cost more time.
const GAINS: [(f64, f64); 3] = [(1.0, 1.5), (3.0, -3.0), (3.0, -3.0)];
/// A teacher who saves only this share of the ranking errors has nothing that clauses would keep.
const SLIGHT: f64 = 0.02;
/// With this share of the gain, an enlargement may yet show all of it on more trials.
const PROMISE: f64 = 0.25;

/// What became of some enlargements.
pub(super) struct Audition<'a> {
    /// With all that gain.
    pub best: Rehearsal<'a>,
    /// Those that neither clearly gain nor clearly fail to.
    pub open: Vec<Enlargement>,
}

/// Adds each of the `optional` enlargements, with its dual, to those of `base` if it gains by
/// itself. One that adds nothing to another for a linear teacher may still do so for clauses.
pub(super) fn audition<'a>(
    stage: &Stage<'a>,
    base: Rehearsal<'a>,
    optional: &[Enlargement],
) -> Audition<'a> {
    let (mut gaining, mut open) = (Vec::new(), Vec::new());
    let lead = |own: &Rehearsal| own.forecast.ranks_better_by(SLIGHT, &base.forecast, stage.trials);
    for (pair, (gain, fit)) in Enlargement::BORROWING.into_iter().zip(GAINS) {
        let added = Vec::from_iter(pair.iter().copied().filter(|step| optional.contains(step)));
        let first = (!added.is_empty() && !stage.is_out_of_time())
            .then(|| stage.rehearse([&base.steps[..], &added].concat(), base.ridge));
        let Some(own) = first.filter(|own| lead(own) > -1.0).map(|own| stage.perfect(own)) else {
            continue;
        };
        let lead = lead(&own);
        if lead > gain && own.forecast.fits_better(&base.forecast, stage.trials) > fit {
            gaining.push(own);
        } else if lead > PROMISE * gain {
            open.extend(added);
        }
    }
    let best = if let [first, _, ..] = &gaining[..] {
        let is_taken = |step: &_| gaining.iter().any(|own| own.steps.contains(step));
        stage.perfect(
            stage.rehearse(Enlargement::ALL.into_iter().filter(is_taken).collect(), first.ridge),
        )
    } else {
        gaining.pop().unwrap_or(base)
    };
    Audition { best, open }
}
