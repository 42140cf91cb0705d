//! The arguments that turn judgements into verdicts.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use crate::model::{Decision, Policy};
use crate::text::share;

#[derive(Args)]
pub struct Verdicts {
    /// What makes a verdict +
    #[arg(long, value_enum, default_value_t = PolicyName::Score)]
    policy: PolicyName,
    /// The lowest score that counts as a like, or base-rate for the user's share of likes
    /// [default: 0.5]
    #[arg(long, value_name = "P", value_parser = threshold)]
    threshold: Option<Decision>,
}

#[derive(Clone, Copy, ValueEnum)]
enum PolicyName {
    /// The score reaches the threshold
    Score,
    /// A pinterest clause covers the document
    Strong,
    /// No ninterest clause covers the document
    Weak,
}

impl Verdicts {
    pub fn decision(&self) -> Result<Decision> {
        Ok(match (self.policy, self.threshold) {
            (PolicyName::Score, threshold) => threshold.unwrap_or_default(),
            (_, Some(_)) => bail!("--threshold has a meaning only with --policy score"),
            (PolicyName::Strong, None) => Decision::By(Policy::Strong),
            (PolicyName::Weak, None) => Decision::By(Policy::Weak),
        })
    }
}

fn threshold(text: &str) -> Result<Decision, &'static str> {
    let score = || share(text).map_err(|_| "it must be a number from 0 to 1, or base-rate");
    Ok(if text == "base-rate" {
        Decision::AtBaseRate
    } else {
        Decision::By(Policy::Score(score()?))
    })
}
