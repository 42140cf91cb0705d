//! The embedded Prolog as a judge of coverage.

use oyster::coverage::Index;
use oyster::dataset::Dataset;
use oyster::deadline::Deadline;
use oyster::prolog::{CheckError, Claim, Extent, check};

use crate::support::{dataset, unchecked};

fn anns_claim() -> (Dataset, Claim) {
    let library = dataset("fixtures/library");
    let model = unchecked().learn(&library).unwrap().model;
    let index = Index::new(library.ontology(), library.documents().map(|d| d.facts));
    let documents = library.documents().map(|document| document.id).collect();
    let claim = Claim::new("ann", model.user("ann").unwrap(), documents, &index);
    (library, claim)
}

#[test]
fn one_wrong_bit_is_caught_either_way() {
    let (library, claim) = anns_claim();
    let cover = &claim.covers[1].1;
    for position in [cover.ones().next().unwrap(), cover.zeroes().last().unwrap()] {
        let mut wrong = claim.clone();
        wrong.covers[1].1.toggle(position);
        let result = check(&library, &[wrong], Extent::All, 0, Deadline::default(), |_, _| {});
        let Err(CheckError::Disagreement { clause: 2, document, claimed, .. }) = result else {
            panic!("{result:?}");
        };
        assert_eq!(document, library.document(claim.documents[position]).name);
        assert_eq!(claimed, !cover[position]);
    }
}

#[test]
fn a_sample_reaches_every_clause() {
    let (library, claim) = anns_claim();
    let sample = |claim: Claim| {
        check(&library, &[claim], Extent::UpTo(10), 0, Deadline::default(), |_, _| {})
    };
    let checked = sample(claim.clone()).unwrap();
    assert!(checked.pairs <= 10 && checked.of == claim.covers.len() * claim.documents.len());
    for clause in 0..claim.covers.len() {
        let mut wrong = claim.clone();
        wrong.covers[clause].1.toggle_range(..);
        assert!(matches!(sample(wrong), Err(CheckError::Disagreement { .. })));
    }
}
