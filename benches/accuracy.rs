//! The default learner's accuracy on the real datasets in `../shared/data`, and on planted models.

use std::error::Error;
use std::path::Path;

use itertools::Itertools;
use oyster::dataset::{Dataset, Feedback, Label};
use oyster::experiment::WorldSpec;
use oyster::formats::DatasetFiles;
use oyster::learn::Learner;
use oyster::model::{Policy, UserModel};
use oyster::validation::auc;

const MOVIELENS_USERS: &str = "u427 u469 u131 u323 u562 u528 u448 u361 u522 u41 u64 u288 u559 u22 \
    u342 u184 u98 u317 u579 u82 u223 u368 u187 u166 u384 u517 u6 u19 u408 u479";

fn main() -> Result<(), Box<dyn Error>> {
    let learner = Learner { check: None, ..Learner::default() };
    println!("data\tusers\taccuracy\tauc\tliterals");
    for name in ["cohen-mesh", "movielens-small", "debian-blends"] {
        let folder = Path::new("../shared/data").join(name);
        let dataset = DatasetFiles::in_folder(&folder)?.read(&mut Vec::new())?;
        let (test, training) = split(&dataset);
        let model = learner.learn_from(&dataset, &training)?.model;
        let is_reported = |user: &str| {
            let likes = dataset.labels(user).iter().filter(|label| label.liked).count();
            let dislikes = dataset.labels(user).len() - likes;
            match name {
                "movielens-small" => MOVIELENS_USERS.split(' ').contains(user),
                "debian-blends" => likes + dislikes >= 60 && likes.min(dislikes) >= 15,
                _ => true,
            }
        };
        let users = model.users().iter().filter(|(user, _)| is_reported(user));
        report(name, users.filter_map(|(user, model)| measure(&dataset, model, &test[user])));
    }
    for labels in [500, 5_000, 50_000] {
        let mut measures = Vec::new();
        for seed in 1..=10 {
            let world = WorldSpec { labels, seed, ..WorldSpec::default() }.generate()?;
            let model = learner.learn(&world.dataset)?.model;
            measures.extend(measure(&world.dataset, model.user("u1")?, &world.test["u1"]));
        }
        report(&format!("planted, {labels} labels"), measures.into_iter());
    }
    Ok(())
}

/// The test labels and the training labels.
fn split(dataset: &Dataset) -> (Feedback, Feedback) {
    let parts = dataset.feedback.iter().map(|(user, labels)| {
        let (test, training) = labels.iter().partition(|label| {
            let key = format!("{user}\t{}", dataset.document(label.document).name);
            crc32fast::hash(key.as_bytes()) % 10 < 3
        });
        ((user.clone(), test), (user.clone(), training))
    });
    parts.unzip()
}

fn measure(dataset: &Dataset, model: &UserModel, test: &[Label]) -> Option<[f64; 3]> {
    let judge = |l: &Label| model.judge(dataset.ontology(), dataset.document(l.document).facts);
    let right = test.iter().filter(|l| judge(l).verdict(Policy::default()) == l.liked).count();
    let auc = auc(test.iter().map(|l| (judge(l).log_odds, l.liked)))?;
    Some([right as f64 / test.len() as f64, auc, model.literals() as f64])
}

fn report(name: &str, measures: impl Iterator<Item = [f64; 3]>) {
    let measures = measures.collect_vec();
    let mean = |i: usize| measures.iter().map(|m| m[i]).sum::<f64>() / measures.len() as f64;
    println!("{name}\t{}\t{:.4}\t{:.4}\t{:.1}", measures.len(), mean(0), mean(1), mean(2));
}
