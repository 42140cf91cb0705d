//! An experiment's tables as LaTeX.

use itertools::Itertools;

use super::report::Table;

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

fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${c}$"),
        '±' => r"$\pm$".into(),
        '−' => "$-$".into(),
        '–' => "--".into(),
        _ if c.is_control() => " ".into(),
        _ => c.to_string(),
    });
    escaped.collect()
}
