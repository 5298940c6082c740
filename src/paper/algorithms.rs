//! Algorithm 1 (DBAL) and Algorithm 2 (SELECT), with the estimator psi that they share.

use super::config::Config;
use super::sizes;
use super::space::{Effort, Spent, VersionSpace};
use crate::base::arena::{Arena, Layout};
use crate::base::slices::{at, put};
use crate::rows::Rows;

/// The unlabelled points of one round, and what is summed for each.
pub(super) struct Points<'a> {
    rows: &'a mut [u32],
    /// psi(E+(x)) and psi(E-(x)).
    sides: &'a mut [[f64; 2]],
    /// The votes of a pair's two hypotheses.
    votes: [&'a mut [u64]; 2],
}

impl<'a> Points<'a> {
    pub(super) fn plan(layout: &mut Layout, count: usize) {
        layout.add_unwritten::<u64>(count.div_ceil(64));
        layout.add_unwritten::<u64>(count.div_ceil(64));
        layout.add_unwritten::<u32>(count);
        layout.add_unwritten::<[f64; 2]>(count);
    }

    pub(super) fn take(arena: &mut Arena<'a>) -> Self {
        Self { votes: [arena.take(), arena.take()], rows: arena.take(), sides: arena.take() }
    }
}

/// One round of Algorithm 1, counted from 1: the row to ask about, or `None` to stop.
pub(super) fn dbal_round(
    config: &Config,
    round: u64,
    pool: &Rows<'_>,
    space: &mut dyn VersionSpace,
    points: &mut Points<'_>,
    effort: &mut Effort,
) -> Result<Option<usize>, Spent> {
    let epsilon = f64::from(config.epsilon);
    let delta = sizes::failure_share(config.delta.into(), round);
    if average_diameter(space, sizes::stop_pairs(epsilon, delta), effort)? < 0.75 * epsilon {
        return Ok(None);
    }
    for place in 0..config.points {
        let row = effort.random_row(pool);
        put(points.rows, place, row as u32);
        space.load(place, pool, row);
    }
    // Not having stopped shows only that the diameter is above epsilon / 2.
    let place = select(space, points, epsilon / 2.0, delta, effort)?;
    Ok(Some(at(points.rows, place) as usize))
}

/// Algorithm 2: guesses how well the best point splits, and halves the guess until some point is
/// seen to do that well. If none does, it gives up as if the budget were spent.
fn select(
    space: &mut dyn VersionSpace,
    points: &mut Points<'_>,
    epsilon: f64,
    delta: f64,
    effort: &mut Effort,
) -> Result<usize, Spent> {
    let (count, least_split) = (points.sides.len(), sizes::least_split(epsilon));
    let delta_zero = sizes::delta_zero(delta, count, least_split);
    let mut rho = 0.5;
    while rho > least_split / 4.0 {
        let pairs = sizes::diameter_pairs(rho, epsilon, delta_zero);
        let diameter = average_diameter(space, pairs, effort)?;
        let pairs = sizes::split_pairs(rho, diameter, delta_zero);
        let larger_sides =
            sides(space, points, count, pairs, effort)?.iter().map(|side| side[0].max(side[1]));
        let best = larger_sides.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        match best {
            Some((place, larger_side)) if larger_side <= (1.0 - rho) * diameter => {
                return Ok(place);
            }
            _ => rho /= 2.0,
        }
    }
    Err(Spent)
}

/// psi(E)/n for a fresh sequence E of n `pairs`. By Lemma 4 it is unbiased for the diameter.
pub(super) fn average_diameter(
    space: &mut dyn VersionSpace,
    pairs: u64,
    effort: &mut Effort,
) -> Result<f64, Spent> {
    let mut psi = 0.0;
    for _ in 0..pairs {
        space.draw(effort)?;
        space.draw(effort)?;
        psi += f64::from(space.distance());
    }
    Ok(psi / pairs as f64)
}

/// psi(E+(x))/n and psi(E-(x))/n for each of the first `count` loaded points x, over one fresh
/// sequence E of n `pairs`.
pub(super) fn sides<'p>(
    space: &mut dyn VersionSpace,
    points: &'p mut Points<'_>,
    count: usize,
    pairs: u64,
    effort: &mut Effort,
) -> Result<&'p [[f64; 2]], Spent> {
    let sides = crate::base::slices::first_mut(points.sides, count);
    sides.fill([0.0; 2]);
    for _ in 0..pairs {
        for votes in &mut points.votes {
            space.draw(effort)?;
            space.vote(count, votes);
        }
        let share = f64::from(space.distance()) / pairs as f64;
        let [first, second] = &points.votes;
        for (sides, (first, second)) in sides.chunks_mut(64).zip(first.iter().zip(&**second)) {
            let (both_plus, both_minus) = (first & second, !(first | second));
            for (place, [plus, minus]) in sides.iter_mut().enumerate() {
                *plus += share * f64::from((both_plus >> place) as u8 & 1);
                *minus += share * f64::from((both_minus >> place) as u8 & 1);
            }
        }
    }
    Ok(sides)
}
