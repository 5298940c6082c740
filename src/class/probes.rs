//! Rows that are typical of the data.

use crate::log::Examples;
use crate::rows::walk::Walk;
use crate::rows::{Row, Rows};

/// Rows that are typical of the data, by which a summary is calibrated.
#[derive(Debug)]
pub struct Probes<'a> {
    pool: &'a Rows<'a>,
    examples: &'a Examples<'a>,
    walk: Walk,
    left: usize,
}

impl<'a> Probes<'a> {
    /// Up to `most` rows along `walk`, or where it has none, of the examples.
    pub(crate) fn new(
        pool: &'a Rows<'a>,
        walk: Walk,
        examples: &'a Examples<'a>,
        most: usize,
    ) -> Self {
        let left = if walk.count() > 0 { walk.count() } else { examples.count() };
        Self { pool, examples, walk, left: left.min(most) }
    }
}

impl<'a> Iterator for Probes<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        self.left = self.left.checked_sub(1)?;
        Some(if self.walk.count() > 0 {
            Row::Given(self.pool, self.walk.next())
        } else {
            self.examples.row(self.left)
        })
    }
}
