//! All sources together.

use super::lenders::Lenders;
use super::source::{Borrower, Loan, Source};
use super::{crowd::Crowd, groups::Groups, neighbours::Neighbours, steps::Enlargement};

/// With fewer users, their own searches take no longer than those of groups.
const GROUPED_FROM: usize = 200;

/// The lenders, prepared for some enlargements.
pub(crate) struct Population<'a> {
    /// Those that it can serve.
    pub steps: Vec<Enlargement>,
    groups: Option<Groups<'a>>,
    crowd: Option<Crowd<'a>>,
}

impl<'a> Population<'a> {
    pub fn new(lenders: &'a Lenders, allowed: &[Enlargement]) -> Self {
        let steps = Vec::from_iter(Enlargement::ALL.into_iter().filter(|step| match step {
            Enlargement::Aspects => false,
            Enlargement::Group if lenders.labels.len() < GROUPED_FROM => false,
            _ => allowed.contains(step),
        }));
        let needs_tastes = steps.iter().any(|&step| step != Enlargement::Crowd);
        let (groups, crowd) = rayon::join(
            || needs_tastes.then(|| Groups::new(Neighbours::new(lenders))),
            || steps.contains(&Enlargement::Crowd).then(|| Crowd::new(lenders)),
        );
        Self { steps, groups, crowd }
    }

    /// A group's template comes before one of neighbours.
    pub fn lend(&self, borrower: &Borrower, steps: &[Enlargement]) -> Loan<'_> {
        let templates = self.groups.iter().flat_map(|own| [own as &dyn Source, &own.neighbours]);
        let mut loan = Loan::default();
        for source in templates.chain(self.crowd.iter().map(|own| own as &dyn Source)) {
            source.lend(borrower, steps, &mut loan);
        }
        loan
    }
}
