//! What a cell means, whichever program wrote it.

use std::borrow::Cow;

use itertools::Itertools;

/// Whether a cell is empty, or has what pandas, R, Excel, SQL or Weka write for a missing value.
pub fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "" | "?" | "NA" | "N/A" | "n/a" | "#N/A" | "<NA>" | "NaN" | "nan" | "NULL" | "null" | r"\N"
    )
}

/// `1` for `1.0`, as pandas writes the integers of a column with gaps. Any other cell stays as it is.
pub fn without_zero_fraction(cell: &str) -> &str {
    let whole = cell.split_once('.').filter(|(whole, zeros)| {
        whole.parse::<i64>().is_ok() && !zeros.is_empty() && zeros.bytes().all(|own| own == b'0')
    });
    whole.map_or(cell, |own| own.0)
}

/// The items of a list of strings as JSON, Python or NumPy write it, or of IRIs in angle brackets.
pub fn list_items(cell: &str) -> Option<Vec<Cow<'_, str>>> {
    if cell.starts_with('<') {
        let iris = cell.split([' ', '|']).filter(|own| !own.is_empty()).map(|own| {
            own.trim_end_matches([',', ';'])
                .strip_prefix('<')?
                .strip_suffix('>')
                .filter(|own| own.contains("://"))
        });
        return iris.map(|own| own.map(Cow::from)).collect();
    }
    let inner = cell.strip_prefix('[')?.strip_suffix(']')?;
    if let Ok(items) = serde_json::from_str::<Vec<String>>(cell) {
        return Some(items.into_iter().map_into().collect());
    }
    let (mut chars, mut items) = (inner.chars(), Vec::new());
    while let Some(quote) = chars.find(|own| *own != ',' && !own.is_whitespace()) {
        let mut item = ['\'', '"'].contains(&quote).then(String::new)?;
        loop {
            match chars.next()? {
                '\\' => item.push(unescaped(&mut chars)?),
                own if own == quote => break,
                own => item.push(own),
            }
        }
        items.push(item.into());
    }
    Some(items)
}

/// What follows a backslash in a Python string.
fn unescaped(chars: &mut std::str::Chars) -> Option<char> {
    let digits = match chars.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        other => return Some(other),
    };
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}
