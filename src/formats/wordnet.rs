//! Reads WordNet's database files, whose format is in its manual page wndb(5).

use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Cause, Error, files};
use crate::knowledge::{Network, Part, Synset};

const MAX_BYTES: usize = 1 << 28;
/// Hyponyms and instance hyponyms, which the metric does not follow.
const DOWNWARD: [&str; 2] = ["~", "~i"];
/// Marks a pointer between whole synsets, and not between two of their words.
const WHOLE_SYNSETS: &str = "0000";

/// A synset's file and byte offset.
type Address = (Part, u32);

/// The first folder with a WordNet database, of `$WNSEARCHDIR`, `$WNHOME/dict` and the usual places.
pub fn find_wordnet() -> Option<PathBuf> {
    const USUAL: [&str; 9] = [
        "/usr/share/wordnet",
        "/usr/share/wordnet-3.0/dict",
        "/usr/local/WordNet-3.0/dict",
        "/usr/local/WordNet-3.1/dict",
        "/usr/local/share/wordnet",
        "/usr/local/opt/wordnet/dict",
        "/opt/homebrew/opt/wordnet/dict",
        r"C:\Program Files\WordNet\3.0\dict",
        r"C:\Program Files (x86)\WordNet\3.0\dict",
    ];
    let named = ["WNSEARCHDIR", "WNHOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let nltk = env::home_dir().map(|home| home.join("nltk_data/corpora/wordnet"));
    named.chain(USUAL.map(PathBuf::from)).chain(nltk).find_map(|folder| database(&folder))
}

fn database(folder: &Path) -> Option<PathBuf> {
    [folder.to_owned(), folder.join("dict")].into_iter().find(|f| f.join("data.noun").is_file())
}

/// Reads WordNet 3.0 or 3.1 from the folder that has `data.noun`, or has it in `dict`.
///
/// Steps follow the pointers between whole synsets, except those to hyponyms.
pub fn read_wordnet(folder: &Path) -> Result<Network, Error> {
    let missing = || Cause::unexpected("a folder with WordNet's data.noun", "none");
    let folder = database(folder).ok_or_else(|| Error::new(folder, None, missing()))?;
    let parts = Part::ALL.par_iter().zip(["noun", "verb", "adj", "adv"]).map(|(&part, name)| {
        let exceptions = files::read_text(&folder.join(format!("{name}.exc")), MAX_BYTES)?;
        Ok((read_synsets(&folder.join(format!("data.{name}")))?, (part, exceptions)))
    });
    let parts: Vec<Result<_, Error>> = parts.collect();
    let (entries, exceptions): (Vec<_>, Vec<_>) = parts.into_iter().try_collect()?;

    let ids: FxHashMap<Address, _> = entries.iter().flatten().map(|e| e.address).zip(0..).collect();
    let synsets = entries.into_iter().flatten().map(|Entry { synset, pointers, .. }| {
        let related = pointers.iter().map(|address| ids.get(address).copied());
        let dangling = || Cause::unexpected(format!("all that {} points to", synset.id), "a gap");
        let related = related.collect::<Option<_>>();
        Ok(Synset {
            related: related.ok_or_else(|| Error::new(&folder, None, dangling()))?,
            ..synset
        })
    });
    let exceptions = exceptions.iter().flat_map(|(part, text)| {
        let lines = text.lines().filter_map(|line| line.split_once(' '));
        lines.flat_map(move |(form, bases)| {
            bases.split_whitespace().map(move |base| (*part, form, base))
        })
    });
    Ok(Network::new(synsets.collect::<Result<_, Error>>()?, exceptions))
}

struct Entry {
    address: Address,
    synset: Synset,
    pointers: Vec<Address>,
}

fn read_synsets(path: &Path) -> Result<Vec<Entry>, Error> {
    let text = files::read_text(path, MAX_BYTES)?;
    // The lines of the licence begin with spaces.
    let lines = (1..).zip(text.lines()).filter(|(_, l)| !l.is_empty() && !l.starts_with(' '));
    let entries = lines.map(|(number, line)| {
        let cause = || Cause::unexpected("a WordNet synset", format!("'{line:.40}'"));
        entry(line).ok_or_else(|| Error::new(path, Some(number), cause()))
    });
    entries.collect()
}

/// `offset file part count (word sense)... count (symbol offset part words)... | gloss`
fn entry(line: &str) -> Option<Entry> {
    let mut fields = line.split_ascii_whitespace();
    let (offset, _, letter, count) = fields.next_tuple()?;
    let words = (0..u8::from_str_radix(count, 16).ok()?).map(|_| {
        let (word, _) = fields.next_tuple()?;
        // An adjective may carry its position, as in `galore(ip)`.
        Some(word.split('(').next()?.replace('_', " "))
    });
    let words = words.collect::<Option<_>>()?;
    let mut pointers = Vec::new();
    for _ in 0..fields.next()?.parse::<u16>().ok()? {
        let (symbol, offset, letter, between) = fields.next_tuple()?;
        if between == WHOLE_SYNSETS && !DOWNWARD.contains(&symbol) {
            pointers.push(address(letter, offset)?);
        }
    }
    let address @ (part, _) = address(letter, offset)?;
    let synset = Synset { id: format!("{offset}-{letter}"), words, part, related: Vec::new() };
    Some(Entry { address, synset, pointers })
}

fn address(letter: &str, offset: &str) -> Option<Address> {
    let part = match letter {
        "n" => Part::Noun,
        "v" => Part::Verb,
        "a" | "s" => Part::Adjective,
        "r" => Part::Adverb,
        _ => return None,
    };
    Some((part, offset.parse().ok()?))
}
