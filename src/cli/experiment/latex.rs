//! An experiment's tables as LaTeX.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::exhibit::Table;

pub fn table(Table { caption, header, names, rows }: &Table) -> String {
    // The empty group keeps a name that starts with [ or * from being read as part of \\.
    let row = |cells: &Vec<String>| {
        format!("    {{}}{} \\\\\n", cells.iter().map(|c| escape(c)).join(" & "))
    };
    let columns = "l".repeat(*names) + &"r".repeat(header.len() - names);
    format!(
        "% Needs \\usepackage{{booktabs}}.\n\\begin{{table}}\n  \\centering\n  \\caption{{{}}}\n  \
         \\begin{{tabular}}{{{columns}}}\n    \\toprule\n{}    \\midrule\n{}    \\bottomrule\n  \
         \\end{{tabular}}\n\\end{{table}}\n",
        escape(caption),
        row(header),
        rows.iter().map(row).join(""),
    )
}

/// Characters that only mathematics has, each with its command.
const SYMBOLS: &str = "α alpha β beta γ gamma δ delta ε varepsilon ζ zeta η eta θ theta ι iota κ kappa \
    λ lambda μ mu µ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi χ chi ψ psi ω omega \
    Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Φ Phi Ψ Psi Ω Omega \
    ± pm × times · cdot ≤ leq ≥ geq ≠ neq ≈ approx → rightarrow ∞ infty ℓ ell";
/// Letters that have commands of their own, and combining accents.
const LETTERS: &str = "ß ss æ ae Æ AE œ oe Œ OE ø o Ø O ł l Ł L ı i";
const ACCENTS: &str = "\u{300} ` \u{301} ' \u{302} ^ \u{303} ~ \u{304} = \u{306} u \u{307} . \u{308} \" \
    \u{30a} r \u{30b} H \u{30c} v \u{327} c";

/// The result is ASCII, so it compiles under any engine and font encoding. A character that has no
/// command is spelled as its code point.
fn escape(text: &str) -> String {
    let mut pieces = Vec::<String>::new();
    for c in text.nfc().flat_map(|c| match command(SYMBOLS, c) {
        Some(_) => vec![c],
        None => c.nfd().collect(),
    }) {
        let piece = match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
            '\\' => r"\textbackslash{}".into(),
            '^' => r"\textasciicircum{}".into(),
            '~' => r"\textasciitilde{}".into(),
            '<' | '>' | '|' => format!("${c}$"),
            '−' => "$-$".into(),
            '–' | '—' => "--".into(),
            '‘' | '’' => "'".into(),
            _ if c.is_control() || c.is_whitespace() => " ".into(),
            _ if c.is_ascii() => c.to_string(),
            _ if let Some(name) = command(SYMBOLS, c) => format!("$\\{name}$"),
            _ if let Some(name) = command(LETTERS, c) => format!("\\{name}{{}}"),
            _ if let Some(name) = command(ACCENTS, c)
                && let Some(letter) = pieces.pop_if(|own| own.chars().all(char::is_alphabetic)) =>
            {
                format!("\\{name}{{{letter}}}")
            }
            _ => format!("{{[U+{:04X}]}}", u32::from(c)),
        };
        pieces.push(piece);
    }
    pieces.concat()
}

fn command(table: &str, c: char) -> Option<&str> {
    table.split(' ').tuples().find(|(own, _)| own.starts_with(c)).map(|(_, name)| name)
}
