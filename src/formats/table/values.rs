//! What a cell means, whichever program wrote it.

use std::borrow::Cow;

use itertools::Itertools;

/// Ends each item of a JSON array in its cell.
pub const LIST: char = '\x1f';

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

/// Looks an id up as it is spelled, then as an integer, then as the end of an IRI.
pub fn by_any_spelling<T>(id: &str, get: impl Fn(&str) -> Option<T>) -> Option<T> {
    get(id).or_else(|| get(without_zero_fraction(id))).or_else(|| {
        let iri = Some(id.trim_matches(['<', '>'])).filter(|own| own.contains("://"))?;
        get(iri).or_else(|| get(crate::text::local_name(iri)))
    })
}

/// Whether `mark` could separate thousands, as in `1,234` and `-12.345.678`.
pub fn is_grouped(cell: &str, mark: char) -> bool {
    let mut groups = cell.trim_start_matches('-').split(mark);
    groups.next().is_some_and(|own| matches!(own.parse(), Ok(1..1000u16)))
        && groups.all(|own| own.len() == 3 && own.parse::<u16>().is_ok())
}

/// Items as one cell: between bars, unless they would not be read back so.
pub fn list_cell(items: &[String]) -> String {
    match items.iter().any(|own| own.contains([',', ';', '|', '[', '<'])) {
        true => serde_json::json!(items).to_string(),
        false => items.join("|"),
    }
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
    if let Ok(numbers) = serde_json::from_str::<Vec<u64>>(cell) {
        return Some(numbers.iter().map(|own| own.to_string().into()).collect());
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

/// Letter case, spaces, dashes and underscores make no difference to a column's name.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let letters =
        |name| str::chars(name).filter(|c| !" _-".contains(*c)).flat_map(char::to_lowercase);
    letters(a).eq(letters(b))
}
