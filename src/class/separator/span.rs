//! Takes the noise out of the committee's mean while there are fewer labels than dimensions.
//!
//! At right angles to every labelled row the posterior is still the prior, whose mean is zero. A
//! few dozen members do not average to that, so their mean is projected onto the rows' span.

use crate::base::slices::{after_mut, first_mut};
use crate::kernel::panel::Panel;
use crate::kernel::vector::{blend, square};

/// Stopping early leaves out directions that the rows barely span, which are mostly noise too.
const ITERATIONS: usize = 8;

/// Replaces `mean` with the shortest vector that has the same margins on the first `count` rows,
/// by conjugate gradients. The scratch is two padded arrays by row, and two by coordinate.
#[inline(never)]
pub(super) fn project(rows: &Panel<'_>, count: usize, mean: &mut [f32], scratch: [&mut [f32]; 4]) {
    let [misses, changes, gradient, direction] = scratch;
    let margins = |vector: &[f32], out: &mut [f32]| {
        rows.dots(vector, out);
        after_mut(out, count).fill(0.0);
    };
    margins(mean, misses);
    mean.fill(0.0);
    direction.fill(0.0);
    let mut last = f32::INFINITY;
    for _ in 0..ITERATIONS.min(count) {
        gradient.fill(0.0);
        rows.add_combination(misses, first_mut(gradient, rows.dim()));
        let steepness = square(gradient);
        blend(direction, steepness / last, gradient, 1.0);
        margins(direction, changes);
        let step = steepness / square(changes);
        if !step.is_normal() {
            break;
        }
        blend(mean, 1.0, direction, step);
        blend(misses, 1.0, changes, -step);
        last = steepness;
    }
}
