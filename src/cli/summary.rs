//! What `learn` and `check` tell the user on standard error.

use std::{cmp::Reverse, time::Duration};

use itertools::Itertools;

use super::output::say;
use crate::dataset::Dataset;
use crate::induce::{Stop, Strategy};
use crate::learn::{Contradiction, Grounds, Learned, Pooled, Setting, Source, UserReport};
use crate::model::UserModel;
use crate::prolog::{Atom, Checked, Notation};
use crate::select::Validation;
use crate::taxonomy::{Concept, Taxonomy};
use crate::text::count;

/// How many items of a list a summary spells out.
const SHOWN: usize = 20;

pub fn learned(learned: &Learned, dataset: &Dataset, limits: &Strategy, elapsed: Duration) {
    let Learned { model, reports, pooled, .. } = learned;
    for report in reports {
        let own = &model.users()[&report.user];
        let is_too_large = !limits.has_room(own.clauses.len(), own.literals());
        if reports.len() <= SHOWN || report.no_clauses.is_some() || is_too_large {
            user(report, own);
        }
        if is_too_large {
            say!("  The pinned clauses take it past --size or --max-clauses.");
        }
        if report.passed_over > 0 && reports.len() <= SHOWN {
            let candidates = count(report.passed_over, "candidate");
            say!("  The search passed over {candidates} that would take too long to prove.");
        }
        if report.overruled > 0 {
            let (user, labels) = (report.user.escape_debug(), count(report.overruled, "label"));
            say!("{user}: set aside {labels} that pinned clauses contradict.");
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
    if let Some(Pooled { setting, users, held_out }) = pooled {
        say!("Together, {held_out} held-out labels of {users} users favour {setting}.");
    }
    if reports.len() > SHOWN {
        let kinds = reports.iter().map(|report| match report.no_clauses {
            Some(_) => "no clauses".to_owned(),
            None => report.setting.to_string(),
        });
        for (users, kind) in kinds.sorted().dedup_with_count().sorted_by_key(|own| Reverse(own.0)) {
            say!("{} got {kind}.", count(users, "user"));
        }
        held_out("In all, on", reports.iter().filter_map(validation));
    }
    if let stopped @ 1.. = reports.iter().filter(|report| report.stop == Stop::TimeLimit).count() {
        say!(
            "The time limit stopped the search for {}: this is the best model so far, and another run may differ.",
            count(stopped, "user")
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

pub fn checked(&Checked { clauses, pairs, of, is_cut_short, elapsed }: &Checked) {
    if is_cut_short {
        return say!(
            "The time limit let Prolog check only {pairs} of the {of} (clause, document) pairs."
        );
    }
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
    if report.pseudo_negatives > 0 {
        labels += &format!(", {} presumed to be of the other class", report.pseudo_negatives);
    }
    if report.left_out > 0 {
        labels += &format!(", {} more past the budget", report.left_out);
    }
    if report.has_prior {
        labels += "; knowledge prior";
    }
    let mut result =
        format!("{}, {}", count(model.clauses.len(), "clause"), count(model.literals(), "literal"));
    if let borrowed @ 1.. = model.clauses.iter().filter(|clause| clause.borrowed).count() {
        result += &format!(", {} borrowed", count(borrowed, "clause"));
    }
    if report.stop == Stop::SizeLimit {
        result += ", cut to fit --size or --max-clauses";
    }
    let name = report.user.escape_debug();
    match report.no_clauses {
        Some(reason) => say!("{name} ({labels}): no clauses, because {reason}"),
        None => say!("{name} ({labels}): {} ({result})", report.setting),
    }
    if let Grounds::Compression(saving) = report.grounds {
        say!("  They fit every label, and compress the labels by {saving:.0} nats.");
    }
    held_out("  On", validation(report).into_iter());
    let mut close = validation(report).into_iter().flat_map(|own| &own.close);
    if let Some(rival) = close.next().filter(|_| report.no_clauses.is_none()) {
        say!("  The choice was close: the other was {rival}.");
    }
}

fn validation(report: &UserReport) -> Option<&Validation<Setting>> {
    if let Grounds::HeldOut(validation) = &report.grounds { Some(validation) } else { None }
}

fn held_out<'a>(opening: &str, validations: impl Iterator<Item = &'a Validation<Setting>>) {
    let (mut labels, mut own, mut base) = (0, 0.0, 0.0);
    for Validation { held_out, log_loss, base_log_loss, .. } in validations {
        labels += held_out;
        own += log_loss * *held_out as f64;
        base += base_log_loss * *held_out as f64;
    }
    if labels > 0 {
        let (own, base) = (own / labels as f64, base / labels as f64);
        let verdict =
            if own < base { "" } else { ", so there is no sign yet that it predicts anything" };
        say!(
            "{opening} {} the log-loss was {own:.3}, against the base rate's {base:.3}{verdict}.",
            count(labels, "held-out example")
        );
    }
}

fn contradictions(report: &UserReport, dataset: &Dataset) {
    if let Some(Contradiction { like, dislike }) = report.contradictions.first() {
        let [like, dislike] = [like, dislike].map(|&id| Atom(dataset.document(id).name));
        let (user, likes) =
            (report.user.escape_debug(), count(report.contradictions.len(), "like"));
        say!(
            "{user}: dislikes contradict {likes}, left uncovered: any clause that covers the like {like} covers the dislike {dislike}"
        );
    } else if report.uncovered > 0 {
        say!(
            "{}: no clause covers {}.",
            report.user.escape_debug(),
            count(report.uncovered, "like")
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
                    Source::PseudoNegative => " (presumed)".to_owned(),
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
