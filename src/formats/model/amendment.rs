//! Writes a changed model into the text that it was read from, and leaves the rest as it is.

use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::{Itertools, chain, izip};

use super::writer::{coverage, is_coverage};
use super::{
    reader::{is_reserved, parse},
    version,
};
use crate::dataset::{Dataset, SHARE};
use crate::formats::syntax::{Sentence, Term, Tokens};
use crate::model::{Clause, Model, UserModel};
use crate::prolog::{Atom, Notation};

/// One sentence of a model, as we would write it.
#[derive(Clone)]
struct Entry<'a> {
    text: String,
    /// It may take the place of an old sentence of the same kind.
    kind: String,
    /// The name that it defines.
    name: Option<&'a str>,
    clause: Option<(&'a str, &'a Clause)>,
}

/// The entries of each user, after those of no user: the declarations.
type Entries<'a> = IndexMap<Option<&'a str>, Vec<Entry<'a>>>;

/// `old` is the model that `text` holds.
pub(super) fn amended(text: &str, old: &Model, new: &Model, dataset: &Dataset) -> String {
    let sentences = parse(text).unwrap_or_default();
    let (mut unread, mut unwritten) = (entries(old, dataset), entries(new, dataset));
    let meanings = sentences.iter().map(|own| meaning(own, &mut unread)).collect_vec();
    // A default bias need not be written now either.
    for (user, implicit) in unread.iter().filter(|(user, _)| user.is_some()) {
        let has_clauses = unwritten.get(user).is_some_and(|entries| entries.len() > 1);
        take(&mut unwritten, *user, |new| {
            has_clauses && implicit.iter().any(|own| own.text == new.text)
        });
    }

    // Nor need the version, if it was left out.
    if unread[0].iter().any(|entry| entry.kind == "oyster_model") {
        take(&mut unwritten, None, |entry| entry.kind == "oyster_model");
    }

    let is_gone = |name: &str| {
        old.definitions().get(name).is_some_and(|own| new.definitions().get(name) != Some(own))
    };
    let kept = izip!(&sentences, &meanings).map(|(sentence, (user, meaning))| {
        let is_stale = chain([&sentence.head], &sentence.goals)
            .flat_map(Term::subterms)
            .any(|own| own.name().is_ok_and(is_gone));
        let meaning = meaning.as_ref().filter(|_| !is_stale)?;
        take(&mut unwritten, *user, |entry| entry.text == meaning.text)
    });
    let kept = kept.collect_vec();
    let last_of: HashMap<_, _> = izip!(&meanings, 0..).map(|(own, i)| (own.0, i)).collect();

    let (mut result, mut copied) = (String::new(), 0);
    if !last_of.contains_key(&None) {
        result.extend(unwritten[0].drain(..).map(|entry| entry.text + "\n"));
    }
    for (i, (sentence, (user, meaning), kept)) in izip!(&sentences, &meanings, kept).enumerate() {
        let (layout, source) = text[copied..sentence.end].split_at(sentence.head.offset - copied);
        // A comment at the end of the line stays with its sentence.
        let line = text[sentence.end..].split(['\n', '\r']).next().unwrap_or_default();
        let trailing = if line.trim_start().starts_with('%') { line } else { "" };
        copied = sentence.end + trailing.len();

        let counted = layout.lines().last().filter(|line| is_coverage(line));
        result += counted.and_then(|line| layout.rsplit_once(line)).map_or(layout, |own| own.0);
        let counts = |entry: &Entry| counted.and(entry.coverage(dataset)).unwrap_or_default();
        match (meaning, kept) {
            (None, _) => result += source,
            (_, Some(entry)) => result += &(counts(&entry) + source),
            (Some(old), None) => {
                result.extend(Tokens::comments(source).into_iter().map(|own| format!("{own}\n")));
                match take(&mut unwritten, *user, |entry| entry.kind == old.kind) {
                    Some(entry) => result += &(counts(&entry) + &entry.text),
                    None if trailing.is_empty() && line.is_empty() => {
                        result.truncate(result.trim_end().len());
                    }
                    None => {}
                }
            }
        }
        result += trailing;
        if last_of[user] == i {
            let added = unwritten.get_mut(user).into_iter().flat_map(std::mem::take);
            result.extend(added.map(|entry| entry.appended(dataset)));
        }
    }
    result += &text[copied..];
    if unwritten.values().any(|entries| !entries.is_empty()) {
        result.truncate(result.trim_end().len());
        result.extend(unwritten.values().flatten().map(|entry| entry.appended(dataset)));
        result.push('\n');
    }
    if text.contains("\r\n") { result.replace("\r\n", "\n").replace('\n', "\r\n") } else { result }
}

impl Entry<'_> {
    fn coverage(&self, dataset: &Dataset) -> Option<String> {
        self.clause.and_then(|(user, clause)| coverage(dataset, user, clause))
    }

    fn appended(&self, dataset: &Dataset) -> String {
        format!("\n\n{}{}", self.coverage(dataset).unwrap_or_default(), self.text)
    }
}

fn entries<'a>(model: &'a Model, dataset: &'a Dataset) -> Entries<'a> {
    let notation = Notation::new(dataset.ontology(), model);
    let fact = |kind: &str, text| Entry { text, kind: kind.to_owned(), name: None, clause: None };
    let declarations = chain!(
        [fact("oyster_model", format!("oyster_model({}).", version(model)))],
        notation.target().map(|own| fact("target", own)),
        model
            .schema
            .iter()
            .flat_map(super::schema::facts)
            .map(|(kind, name, text)| Entry { name: Some(name), ..fact(kind, text) }),
        model
            .background
            .iter()
            .map(|own| fact("background", format!("background({}).", Atom(own)))),
        model.definitions().iter().map(|(name, own)| Entry {
            name: Some(name),
            ..fact("invented", notation.definition(name, own))
        }),
        notation.shares().map(|(name, text)| Entry { name: Some(name), ..fact(SHARE, text) }),
        model.rejected.iter().map(|class| fact("rejected", notation.rejection(class))),
    );
    let of_user = |(user, UserModel { bias, clauses }): (&'a String, &'a UserModel)| {
        let clauses = clauses.iter().map(|clause| Entry {
            text: notation.clause(user, clause),
            kind: format!("{} {}", clause.head, clause.aspect),
            name: None,
            clause: Some((user, clause)),
        });
        (Some(user.as_str()), chain([fact("bias", notation.bias(user, *bias))], clauses).collect())
    };
    chain([(None, declarations.collect())], model.users().iter().map(of_user)).collect()
}

/// A sentence's user, and its entry unless it has none. Clauses are in the order of their sentences.
fn meaning<'a>(
    Sentence { head, .. }: &'a Sentence,
    unread: &mut Entries<'a>,
) -> (Option<&'a str>, Option<Entry<'a>>) {
    let (functor, arguments) = head.parts();
    let is_plain = |entry: &Entry| entry.clause.is_some() && entry.kind.starts_with("pinterest");
    if unread.contains_key(&Some(functor)) && !is_reserved(head) {
        return (Some(functor), take(unread, Some(functor), is_plain));
    }
    let subject = arguments.first().and_then(|first| first.name().ok());
    let user = subject.filter(|_| matches!(functor, "bias" | "pinterest" | "ninterest"));
    let is_it = |entry: &Entry| {
        entry.kind.starts_with(functor) && entry.name.is_none_or(|own| Some(own) == subject)
    };
    (user, take(unread, user, is_it))
}

fn take<'a>(
    entries: &mut Entries<'a>,
    user: Option<&'a str>,
    wanted: impl Fn(&Entry) -> bool,
) -> Option<Entry<'a>> {
    entries.get_mut(&user)?.extract_if(.., |entry| wanted(entry)).next()
}
