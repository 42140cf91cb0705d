//! Imports run one way, between modules and between the files of one.

use std::collections::BTreeMap;
use std::fs;

use itertools::Itertools;
use petgraph::{algo::tarjan_scc, graphmap::DiGraphMap};
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::support::{files, root};

type Path = Vec<String>;

/// The paths that a file names, as it spells them.
#[derive(Default)]
struct Names {
    used: Vec<Path>,
    /// Each `use`, by the name that it brings in.
    imported: BTreeMap<String, Path>,
}

impl Names {
    fn add(&mut self, mut path: Path, tree: &UseTree, is_export: bool) {
        let (last, name) = match tree {
            UseTree::Path(own) => {
                path.push(own.ident.to_string());
                return self.add(path, &own.tree, is_export);
            }
            UseTree::Group(own) => {
                return own.items.iter().for_each(|own| self.add(path.clone(), own, is_export));
            }
            UseTree::Glob(_) => return self.used.push(path),
            UseTree::Name(own) => (&own.ident, &own.ident),
            UseTree::Rename(own) => (&own.ident, &own.rename),
        };
        path.push(last.to_string());
        // A module that passes an item on does not depend on it.
        self.used.extend((!is_export).then(|| path.clone()));
        self.imported.insert(name.to_string(), path);
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add(Path::new(), &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let words = path.segments.iter().map(|own| own.ident.to_string()).collect_vec();
        self.used.extend(Some(words).filter(|own| own.len() > 1));
        visit::visit_path(self, path);
    }

    // Inline modules are tests, and `pub(super)` imports nothing.
    fn visit_item_mod(&mut self, _: &ItemMod) {}
    fn visit_visibility(&mut self, _: &Visibility) {}
}

/// Each file of a crate, by its module's path.
struct Modules(BTreeMap<Path, Names>);

impl Modules {
    /// From each file's path below `src`, and its code.
    fn parse(sources: impl IntoIterator<Item = (String, String)>) -> Self {
        let each = sources.into_iter().map(|(file, code)| {
            let words = file.trim_end_matches(".rs").split(['/', '\\']);
            let mut names = Names::default();
            names.visit_file(&syn::parse_file(&code).unwrap());
            (words.filter(|own| !["mod", "lib"].contains(own)).map_into().collect(), names)
        });
        Self(each.collect())
    }

    fn of_the_library() -> Self {
        Self::parse(files("src", "rs").into_iter().map(|path| {
            let file = path.strip_prefix(root().join("src")).unwrap().display().to_string();
            (file, fs::read_to_string(path).unwrap())
        }))
    }

    /// The file that defines what `path` names in the module `at`.
    fn resolve(&self, mut at: Path, path: &[String]) -> Path {
        for (position, word) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(word)].concat();
            match word.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                // The last word of `pub use lgg::lgg` is the function, which is in that file too.
                _ if self.0.contains_key(&child) => at = child,
                _ => {
                    let passed_on = self.0[&at].imported.get(word).filter(|_| position > 0);
                    return passed_on.map_or(at.clone(), |own| self.resolve(at, own));
                }
            }
        }
        at
    }

    fn imports(&self) -> impl Iterator<Item = (&Path, &Path)> {
        self.0.iter().flat_map(move |(module, names)| {
            let targets = names.used.iter().map(|path| self.resolve(module.clone(), path));
            targets.map(move |own| (module, self.0.get_key_value(&own).unwrap().0))
        })
    }

    fn circles(&self) -> Vec<String> {
        let graph = DiGraphMap::<_, ()>::from_edges(self.imports());
        let circles = tarjan_scc(&graph).into_iter().filter(|own| own.len() > 1);
        circles.map(|own| own.iter().map(|path| path.join("::")).sorted().join(", ")).collect()
    }
}

#[test]
fn a_circle_is_seen_through_groups_exports_and_plain_paths() {
    let sources = [
        ("lib.rs", "pub use a::One;"),
        ("a/mod.rs", "pub use {one::One, two::Two};"),
        ("a/one.rs", "use super::{Two as Second, two};"),
        ("a/two.rs", "fn f() { crate::b::g() }"),
        ("b.rs", "use crate::{c::C, One};"),
        ("c.rs", "use std::fmt;"),
    ];
    let modules = Modules::parse(sources.map(|(file, code)| (file.into(), code.into())));
    assert_eq!(modules.circles(), ["a::one, a::two, b"]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(Modules::of_the_library().circles(), [""; 0]);
}

#[test]
fn modules_import_only_those_above_them_in_the_architecture() {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows =
        page.split("\n\n").find(|part| part.starts_with("| `src/`")).unwrap().lines().skip(2);
    let order = rows
        .flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2))
        .collect_vec();
    let rank = |path: &Path| {
        let module = path.first().filter(|own| *own != "main")?;
        Some(order.iter().position(|own| own == module).unwrap_or_else(|| panic!("{module}")))
    };
    for (from, to) in Modules::of_the_library().imports() {
        assert!(rank(from).is_none_or(|own| rank(to) <= Some(own)), "{from:?} imports {to:?}");
    }
}
