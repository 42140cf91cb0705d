//! The operators of standard Prolog, with those that SWI-Prolog, Aleph and our models add.

use rustc_hash::FxHashMap;

/// Each line has a priority, a type and some names.
const USUAL: &str = r"1200 xfx :- -->
1200 fx :- ?-
1150 fx dynamic discontiguous initialization multifile table module_transparent
1100 xfy ;
1050 xfy -> *->
1000 xfy ,
900 fy \+ not
700 xfx = \= == \== @< @> @=< @>= =.. is =:= =\= < > =< >=
600 xfx $
500 yfx + - /\ \/ xor
500 fy # *
400 yfx * / // mod rem div << >>
200 xfx **
200 xfy ^ :
200 fy - + \";

/// An operator's priority, and the greatest of its left and its right operand.
#[derive(Clone, Copy)]
pub(super) struct Priorities {
    pub own: u16,
    pub left: u16,
    pub right: u16,
}

#[derive(Clone)]
pub(super) struct Operators {
    pub prefix: FxHashMap<String, Priorities>,
    pub infix: FxHashMap<String, Priorities>,
}

impl Default for Operators {
    fn default() -> Self {
        let mut operators = Self { prefix: FxHashMap::default(), infix: FxHashMap::default() };
        for mut words in USUAL.lines().map(|line| line.split(' ')) {
            if let (Some(Ok(priority)), Some(kind)) = (words.next().map(str::parse), words.next()) {
                words.for_each(|name| operators.declare(priority, kind, name));
            }
        }
        operators
    }
}

impl Operators {
    /// As `op/3` would. Postfix operators are not known.
    pub fn declare(&mut self, own: u16, kind: &str, name: &str) {
        let operand = |is_open: bool| own.saturating_sub(u16::from(!is_open));
        let priorities = Priorities {
            own,
            left: operand(kind.starts_with('y')),
            right: operand(kind.ends_with('y')),
        };
        let table = match kind {
            "fx" | "fy" => &mut self.prefix,
            "xfx" | "xfy" | "yfx" => &mut self.infix,
            _ => return,
        };
        match own {
            0 => table.remove(name),
            _ => table.insert(name.to_owned(), priorities),
        };
    }
}
