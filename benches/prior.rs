//! Test error with the knowledge prior and without, at equal budget, on generated users.

use std::error::Error;
use std::num::NonZeroUsize;

use oyster::experiment::{World, WorldSpec};
use oyster::learn::{Learner, Priors};
use oyster::model::Policy;

const SEEDS: u32 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    println!("mislabelled\ttopic level\tbudget\tuniform\tknowledge");
    let noises = [("unknown topics", 0.0, 0.5), ("any topic", 0.25, 0.0)];
    for (name, label_noise, ignorance_noise) in noises {
        for (topic_level, budget) in
            [(3, 250), (3, 500), (3, 1_000), (3, 2_000), (2, 500), (4, 500)]
        {
            let mut errors = [0.0; 2];
            for seed in (1..=SEEDS).map(u64::from) {
                let spec = WorldSpec {
                    users: 4,
                    groups: 4,
                    labels: 2_000,
                    queries: 187,
                    seed,
                    ..WorldSpec::default()
                };
                let world =
                    WorldSpec { topic_level, label_noise, ignorance_noise, ..spec }.generate()?;
                for (sum, priors) in errors.iter_mut().zip([Priors::Uniform, Priors::default()]) {
                    let budget = NonZeroUsize::new(budget);
                    let learner = Learner { priors, budget, check: None, ..Learner::default() };
                    *sum += test_error(&learner, &world)? / f64::from(SEEDS);
                }
            }
            println!("{name}\t{topic_level}\t{budget}\t{:.4}\t{:.4}", errors[0], errors[1]);
        }
    }
    Ok(())
}

fn test_error(
    learner: &Learner,
    World { dataset, test, .. }: &World,
) -> Result<f64, Box<dyn Error>> {
    let model = learner.learn(dataset)?.model;
    let (mut wrong, mut all) = (0.0, 0.0);
    for (user, labels) in test {
        for label in labels {
            let facts = dataset.document(label.document).facts;
            let verdict =
                model.user(user)?.judge(dataset.ontology(), facts).verdict(Policy::default());
            wrong += f64::from(verdict != label.liked);
            all += 1.0;
        }
    }
    Ok(wrong / all)
}
