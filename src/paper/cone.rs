//! Decides whether a point is a sum of walls with no negative factor, for CAL.
//!
//! This is the first phase of the simplex method. It is sound: "yes" is given only after the sum
//! has been recomputed and is within [`TOLERANCE`] of the point. If rounding spoils the search, the
//! answer is "no", and CAL asks for a label that it did not need.

use super::space::{Effort, Spent};
use crate::base::arena::{Arena, Layout};
use crate::base::slices::{at, put, run, run_mut};
use crate::kernel::panel::Panel;

const TOLERANCE: f64 = 1e-7;
/// An equation that no wall has taken over yet.
const UNSOLVED: u32 = u32::MAX;

pub(super) struct Cone<'a> {
    /// One equation for each coordinate: a factor for each wall, then the right-hand side.
    tableau: &'a mut [f64],
    /// The wall that each equation is solved for.
    basis: &'a mut [u32],
    /// Scratch, as long as an equation.
    line: &'a mut [f64],
}

impl<'a> Cone<'a> {
    pub(super) fn plan(layout: &mut Layout, dim: usize, walls: usize) {
        layout.add_unwritten::<f64>(dim.saturating_mul(walls + 1));
        layout.add_unwritten::<u32>(dim);
        layout.add_unwritten::<f64>((walls + 1) * dim.min(1));
    }

    pub(super) fn take(arena: &mut Arena<'a>) -> Self {
        Self { tableau: arena.take(), basis: arena.take(), line: arena.take() }
    }

    pub(super) fn contains(
        &mut self,
        walls: &Panel<'_>,
        count: usize,
        point: &[f32],
        effort: &mut Effort,
    ) -> Result<bool, Spent> {
        let (dim, width) = (self.basis.len(), count + 1);
        // Each equation is signed so that its right-hand side is not negative.
        let sign = |k: usize| if at(point, k) < 0.0 { -1.0 } else { 1.0 };
        for k in 0..dim {
            put(self.tableau, k * width + count, f64::from(sign(k) * at(point, k)));
        }
        for wall in 0..count {
            for (k, x) in walls.vector(wall).enumerate() {
                put(self.tableau, k * width + wall, f64::from(sign(k) * x));
            }
        }
        self.basis.fill(UNSOLVED);

        // The cap guards against cycling. Usually a few pivots for each equation are enough.
        for _ in 0..50 * dim {
            effort.spend()?;
            let Some(wall) = self.entering(width) else { break };
            let Some(equation) = self.leaving(wall, width) else { break };
            self.pivot(equation, wall, width);
        }

        let solved = || self.basis.iter().enumerate().filter(|&(_, &wall)| wall != UNSOLVED);
        Ok((0..dim).all(|k| {
            let term = |(equation, &wall): (usize, &u32)| {
                let factor = at(self.tableau, equation * width + count).max(0.0);
                factor * f64::from(walls.vector(wall as usize).nth(k).unwrap_or(0.0))
            };
            (solved().map(term).sum::<f64>() - f64::from(at(point, k))).abs() <= TOLERANCE
        }))
    }

    /// The wall that most quickly shrinks what the unsolved equations leave unexplained.
    fn entering(&mut self, width: usize) -> Option<usize> {
        let gains = crate::base::slices::first_mut(self.line, width - 1);
        gains.fill(0.0);
        for (equation, _) in self.basis.iter().enumerate().filter(|&(_, &wall)| wall == UNSOLVED) {
            gains
                .iter_mut()
                .zip(run(self.tableau, equation, width))
                .for_each(|(gain, x)| *gain += x);
        }
        let best = gains.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
        best.filter(|&(_, &gain)| gain > 1e-9).map(|(wall, _)| wall)
    }

    /// The equation whose right-hand side reaches zero first as that wall's factor grows.
    fn leaving(&self, wall: usize, width: usize) -> Option<usize> {
        let cell = |equation: usize, column: usize| at(self.tableau, equation * width + column);
        let ratio = |equation: usize| cell(equation, width - 1) / cell(equation, wall);
        let falling = (0..self.basis.len()).filter(|&equation| cell(equation, wall) > 1e-9);
        falling.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))
    }

    fn pivot(&mut self, equation: usize, wall: usize, width: usize) {
        let pivot = run(self.tableau, equation, width);
        let factor = 1.0 / at(pivot, wall);
        self.line.iter_mut().zip(pivot).for_each(|(scaled, x)| *scaled = x * factor);
        for other in 0..self.basis.len() {
            let cells = run_mut(self.tableau, other, width);
            let factor = at(cells, wall);
            for (cell, scaled) in cells.iter_mut().zip(&*self.line) {
                *cell = if other == equation { *scaled } else { *cell - factor * scaled };
            }
        }
        put(self.basis, equation, wall as u32);
    }
}
