//! Writes rows as pandas, R and spreadsheets read them.

use std::io::Write;

/// Writes rows of any length, and quotes only the cells that need it.
pub fn writer<W: Write>(delimiter: u8, out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(out)
}

/// The text of a table.
pub fn delimited(
    delimiter: u8,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
) -> String {
    let (mut writer, in_memory) = (writer(delimiter, Vec::new()), "writing to memory cannot fail");
    for row in rows {
        row.into_iter().try_for_each(|cell| writer.write_field(cell.as_ref())).expect(in_memory);
        writer.write_record(None::<&str>).expect(in_memory);
    }
    String::from_utf8(writer.into_inner().expect(in_memory)).expect("the cells were text")
}

/// The text of a TSV file.
pub fn tsv(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> String {
    delimited(b'\t', rows)
}
