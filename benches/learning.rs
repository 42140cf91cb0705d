//! Learning generated worlds, with and without the Prolog check.

use criterion::Criterion;
use oyster::experiment::WorldSpec;
use oyster::learn::{Goal, Learner};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let unchecked = Learner { check: None, ..Learner::default() };
    let consistent = Learner { goal: Goal::Consistent, ..unchecked.clone() };
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, learner, users, labels) in [
        ("default", &unchecked, 1, 500),
        ("default", &unchecked, 1, 5_000),
        ("default", &unchecked, 1, 50_000),
        ("default", &unchecked, 500, 187),
        ("consistent", &consistent, 1, 500),
        ("checked", &Learner::default(), 1, 5_000),
    ] {
        let spec = WorldSpec { users, labels, groups: users.min(10), ..WorldSpec::default() };
        let dataset = spec.generate()?.dataset;
        criterion.bench_function(&format!("{name}, {users} x {labels} labels"), |b| {
            b.iter(|| learner.learn(&dataset).expect("the world is valid"))
        });
    }
    criterion.final_summary();
    Ok(())
}
