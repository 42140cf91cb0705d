//! The arguments that say how an attribute table is read.

use clap::Args;
use itertools::chain;

use crate::dataset::{Kind, Schema};
use crate::formats::TableFile;

#[derive(Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Attribute tables")]
pub struct TableFlags {
    /// The column of the classes. A model remembers it
    #[arg(long, value_name = "COLUMN")]
    pub target: Option<String>,
    /// Learn only this class, against all others
    #[arg(long, value_name = "CLASS", requires = "target", allow_hyphen_values = true)]
    positive: Option<String>,
    /// Take this column's cells for names, even if they are numbers; can be repeated
    #[arg(long, value_name = "COLUMN")]
    nominal: Vec<String>,
    /// Take this column's cells for numbers; can be repeated
    #[arg(long, value_name = "COLUMN")]
    numeric: Vec<String>,
    /// Name the rows by this column, and do not learn from it
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// Leave this column out; can be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    /// That of the model which is applied.
    #[arg(skip)]
    pub known: Option<Schema>,
}

impl TableFlags {
    pub fn get(&self) -> TableFile {
        let each = |names: &[String], kind: Kind| {
            Vec::from_iter(names.iter().map(|name| (name.clone(), kind.clone())))
        };
        let kinds = chain!(
            each(&self.nominal, Kind::Nominal(Vec::new())),
            each(&self.numeric, Kind::Numeric),
            each(self.id.as_slice(), Kind::Id),
            each(&self.ignore, Kind::Ignored),
        );
        let Self { target, positive, known, .. } = self.clone();
        TableFile { target, positive, known, kinds: kinds.collect(), ..TableFile::default() }
    }
}
