//! A report's tables and figures, whatever they are then written as.

/// A table to read. Its first `names` columns are text, and the others numbers.
pub struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub names: usize,
    pub rows: Vec<Vec<String>>,
}

pub struct Figure {
    pub name: String,
    pub caption: String,
    pub svg: String,
}
