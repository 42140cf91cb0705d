//! The logic's operators on documents of a generated world.

use std::hint::black_box;

use criterion::Criterion;
use itertools::Itertools;
use oyster::coverage::Index;
use oyster::experiment::WorldSpec;
use oyster::logic::{Body, intra_construct, lgg, subsumes, truncations};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = WorldSpec { labels: 5_000, test_labels: 0, ..WorldSpec::default() }.generate()?;
    let ontology = world.dataset.ontology();
    let documents = world.dataset.documents().map(|document| document.facts).collect_vec();
    let bodies = documents.iter().map(|facts| Body::of(ontology, facts)).collect_vec();
    let mut criterion = Criterion::default().configure_from_args();

    let mut on_pairs = |name: &str, operator: &dyn Fn(&Body, &Body) -> usize| {
        let mut pairs = bodies.iter().cycle().tuple_windows();
        criterion.bench_function(name, |b| b.iter(|| pairs.next().map(|(a, b)| operator(a, b))));
    };
    on_pairs("subsumes", &|a, b| subsumes(ontology, a, b).into());
    on_pairs("lgg", &|a, b| lgg(ontology, a, b).len());
    on_pairs("truncations", &|a, _| truncations(ontology, a).len());
    on_pairs("intra-construction", &|a, b| {
        let shared = a.literals().iter().skip(1).cloned();
        let twin = Body::new(ontology, shared.chain(b.literals().first().cloned()));
        intra_construct(ontology, &[a, &twin]).map_or(0, |body| body.len())
    });
    let index = Index::new(ontology, documents.iter().copied());
    on_pairs("cover of 5,000 documents", &|a, _| index.cover(a).count_ones(..));
    criterion.bench_function("index of 5,000 documents", |b| {
        b.iter(|| Index::new(ontology, black_box(&documents).iter().copied()))
    });
    criterion.final_summary();
    Ok(())
}
