//! What `learn` and `check` tell the user on standard error.

use std::time::Duration;

use itertools::Itertools;

use super::output::say;
use crate::dataset::Dataset;
use crate::induce::Stop;
use crate::learn::{Contradiction, Learned, Source, Tuning, UserReport};
use crate::model::UserModel;
use crate::prolog::{Atom, Checked, Notation};
use crate::taxonomy::{Concept, Taxonomy};
use crate::text::count;

/// How many items of a list a summary spells out.
const SHOWN: usize = 20;

pub fn learned(learned: &Learned, dataset: &Dataset, elapsed: Duration) {
    let Learned { model, reports, tunings, .. } = learned;
    for report in reports {
        if reports.len() <= SHOWN || report.no_clauses.is_some() {
            user(report, &model.users()[&report.user]);
        }
        contradictions(report, dataset);
    }

    let notation = Notation::new(dataset.ontology(), model);
    for (name, definition) in model.definitions().iter().take(SHOWN) {
        say!("{}", notation.definition(name, definition));
    }
    if let Some(more @ 1..) = model.definitions().len().checked_sub(SHOWN) {
        say!("The model names {more} more invented categories.");
    }
    if reports.iter().any(|report| report.objective == "weighted") {
        let whom = if tunings.iter().all_equal() {
            ["", ""]
        } else {
            [" for users with queries", " for the others"]
        };
        tunings.iter().dedup().zip(whom).for_each(|(own, whom)| tuning(own, whom));
    }
    let stopped = reports.iter().filter(|report| report.stop == Stop::TimeLimit).count();
    if stopped > 0 || tunings.iter().any(|tuning| tuning.out_of_time) {
        let what = if stopped > 0 {
            format!("the search for {}", count(stopped, "user"))
        } else {
            "tuning".into()
        };
        say!(
            "The time limit stopped {what}: this is the best model so far, and another run may differ."
        );
    }
    let clauses =
        count(reports.iter().map(|r| model.users()[&r.user].clauses.len()).sum(), "clause");
    say!(
        "Learned {clauses} for {} in {:.2} s.",
        count(reports.len(), "user"),
        elapsed.as_secs_f64()
    );
    match &learned.checked {
        Some(size) => checked(size),
        None => say!("Coverage was not checked in Prolog."),
    }
}

fn tuning(Tuning { objective, borrowing, groups, trust, held_out, .. }: &Tuning, whom: &str) {
    let target = objective.map_or("a dense model's scores".into(), |own| {
        format!("the labels at the price {}", own.price)
    });
    let sources = borrowing.iter().map(|step| step.source()).dedup().join(" and ");
    let sources = if sources.is_empty() { "nobody" } else { &sources };
    say!(
        "Tuned{whom} on {held_out} held-out examples: weighted clauses fit {target}, and borrow from {sources}."
    );
    if groups.is_some() {
        say!(
            "Users whose labels fit the model of a group of similar users start from that instead."
        );
    }
    if trust.is_some() {
        say!("Labels of better known documents proved more reliable, so they weigh more.");
    }
}

pub fn checked(&Checked { clauses, pairs, of, elapsed }: &Checked) {
    let extent = if pairs == of {
        format!("all {pairs}")
    } else {
        format!("a sample of {pairs} of the {of}")
    };
    say!(
        "Prolog checked {extent} (clause, document) pairs of {} in {:.2} s, and agrees.",
        count(clauses, "clause"),
        elapsed.as_secs_f64()
    );
}

fn user(report: &UserReport, model: &UserModel) {
    let mut labels =
        format!("{}, {}", count(report.likes, "like"), count(report.dislikes, "dislike"));
    if report.stand_ins > 0 {
        labels += &format!(", {}", count(report.stand_ins, "stand-in"));
    }
    if report.borrowed > 0 {
        labels += &format!(", {} borrowed", report.borrowed);
    }
    if report.left_out > 0 {
        labels += &format!(", {} more past the budget", report.left_out);
    }
    if report.has_prior {
        labels += "; knowledge prior";
    }
    let result = match report.no_clauses {
        Some(reason) => format!("no clauses, because {reason}"),
        None => format!(
            "{}, {}",
            count(model.clauses.len(), "clause"),
            count(model.literals(), "literal")
        ),
    };
    let limit = if report.stop == Stop::ClauseLimit { ", at --max-clauses" } else { "" };
    say!("{} ({labels}; {}{limit}): {result}", report.user.escape_debug(), report.objective);
}

fn contradictions(report: &UserReport, dataset: &Dataset) {
    if let Some(Contradiction { like, dislike }) = report.contradictions.first() {
        let [like, dislike] = [like, dislike].map(|&id| Atom(dataset.document(id).name));
        let (user, likes) =
            (report.user.escape_debug(), count(report.contradictions.len(), "like"));
        say!(
            "{user}: dislikes contradict {likes}, left uncovered: any clause that covers the like {like} covers the dislike {dislike}"
        );
    }
}

pub fn trace(learned: &Learned, dataset: &Dataset) {
    let notation = Notation::new(dataset.ontology(), &learned.model);
    for report in &learned.reports {
        for (clause, steps) in
            learned.model.users()[&report.user].clauses.iter().zip(&report.traces)
        {
            say!("{}", notation.clause(&report.user, clause));
            for step in steps {
                let sources = step.examples.iter().map(|&example| match report.sources[example] {
                    Source::Labelled(id) => format!(" {}", Atom(dataset.document(id).name)),
                    Source::Borrowed => " (borrowed)".to_owned(),
                    Source::StandIn => " (a stand-in)".to_owned(),
                });
                let more = if step.examples.len() > SHOWN { ", ..." } else { "" };
                let sources = sources.take(SHOWN).join(",");
                say!("  % {}{sources}{more}: {}", step.operator, notation.body(&step.body));
            }
            say!("");
        }
    }
}

/// Names the new concepts, so that a misspelt one shows.
pub fn derived(before: &Dataset, after: &Dataset) {
    fn new<'a, C: Concept>(
        before: &'a Taxonomy<C>,
        after: &'a Taxonomy<C>,
    ) -> impl Iterator<Item = String> {
        let ids = after.concepts().map(|concept| after.id(concept));
        ids.filter(|id| before.get(id).is_none()).map(|id| format!("{} {}", C::KIND, Atom(id)))
    }
    let size = |dataset: &Dataset| dataset.documents().map(|d| d.facts.len()).sum::<usize>();
    say!("The background rules added {}.", count(size(after) - size(before), "classification"));
    let (before, after) = (before.ontology(), after.ontology());
    let new = new(&before.types, &after.types)
        .chain(new(&before.categories, &after.categories))
        .collect_vec();
    if !new.is_empty() {
        say!("They added {}: {}", count(new.len(), "concept"), new.iter().take(SHOWN).join(", "));
    }
}
