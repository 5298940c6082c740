//! Version spaces and posteriors that are small enough to work out exactly, with none of dbal's
//! code: an arc of separators in the plane, and a list of disjunctions.

use std::f64::consts::{PI, TAU};

use dbal::paper::{self, Outcome};

/// The separators through the origin of a plane that fit some labels, as the angles of their
/// weights, from `start` to `start + length`.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub start: f64,
    pub length: f64,
}

impl Arc {
    /// Those that give this point this label.
    pub fn of(point: &[f32], label: i32) -> Self {
        let angle = f64::from(point[1]).atan2(point[0].into());
        Self { start: angle + if label == 1 { -PI / 2.0 } else { PI / 2.0 }, length: PI }
    }

    /// Those of this arc that also give this point this label.
    pub fn given(self, point: &[f32], label: i32) -> Self {
        // Where the other half turn starts, measured from this arc's start.
        let offset = (Self::of(point, label).start - self.start + PI).rem_euclid(TAU) - PI;
        let (from, to) = (offset.max(0.0), (offset + PI).min(self.length));
        Self { start: self.start + from, length: (to - from).max(0.0) }
    }

    /// Two uniform points of an interval are a third of it apart, on average.
    pub fn diameter(self) -> f64 {
        self.length / 3.0 / PI
    }

    /// For the labels 1 and 0: the side's share of the arc, squared, times its diameter.
    pub fn sides(self, point: &[f32]) -> [f64; 2] {
        [1, 0]
            .map(|label| self.given(point, label))
            .map(|side| (side.length / self.length).powi(2) * side.diameter())
    }

    /// How far along the arc some weights are, from 0 to 1.
    pub fn place(self, weights: &[f32]) -> f64 {
        (f64::from(weights[1]).atan2(weights[0].into()) - self.start).rem_euclid(TAU) / self.length
    }
}

/// Disjunctions over at most 128 features, each as bits with its probability.
#[derive(Clone, Debug)]
pub struct Sets {
    pub sets: Vec<(u128, f64)>,
    /// The chance that a feature is on.
    pub density: f64,
}

pub fn as_bits(row: &[u8]) -> u128 {
    row.iter().rev().fold(0, |bits, &on| bits << 1 | u128::from(on))
}

impl Sets {
    /// The prior that is uniform over these sizes, and then over the sets of each size.
    pub fn prior(dim: usize, sizes: std::ops::RangeInclusive<usize>, density: f64) -> Self {
        let (mut sets, mut layer) = (Vec::new(), vec![0_u128]);
        for size in 0..=*sizes.end() {
            if size > 0 {
                let extend = |&set: &u128| {
                    (128 - set.leading_zeros() as usize..dim).map(move |k| set | 1 << k)
                };
                layer = layer.iter().flat_map(extend).collect();
            }
            if sizes.contains(&size) {
                sets.extend(layer.iter().map(|&set| (set, 1.0 / layer.len() as f64)));
            }
        }
        Self { sets, density }.weighed(|_| 1.0)
    }

    /// The posterior under this likelihood.
    pub fn weighed(mut self, likelihood: impl Fn(u128) -> f64) -> Self {
        self.sets.iter_mut().for_each(|(set, chance)| *chance *= likelihood(*set));
        self.sets.retain(|&(_, chance)| chance > 0.0);
        let total: f64 = self.sets.iter().map(|(_, chance)| chance).sum();
        self.sets.iter_mut().for_each(|(_, chance)| *chance /= total);
        self
    }

    /// Those that give this row this label.
    pub fn given(self, row: &[u8], label: i32) -> Self {
        let row = as_bits(row);
        self.weighed(|set| f64::from(i32::from(set & row != 0) == label))
    }

    /// Two sets disagree where exactly one has all of its features off.
    pub fn distance(&self, a: u128, b: u128) -> f64 {
        let all_off = |set: u128| (1.0 - self.density).powi(set.count_ones() as i32);
        all_off(a) + all_off(b) - 2.0 * all_off(a | b)
    }

    fn potential(&self, inside: impl Fn(u128) -> bool) -> f64 {
        let sets: Vec<_> = self.sets.iter().filter(|(set, _)| inside(*set)).collect();
        let from = |(a, p): &&(u128, f64)| {
            sets.iter().map(|(b, q)| p * q * self.distance(*a, *b)).sum::<f64>()
        };
        sets.iter().map(from).sum()
    }

    pub fn diameter(&self) -> f64 {
        self.potential(|_| true)
    }

    /// For the labels 1 and 0: the side's probability, squared, times its diameter.
    pub fn sides(&self, row: &[u8]) -> [f64; 2] {
        let row = as_bits(row);
        [true, false].map(|label| self.potential(|set| (set & row != 0) == label))
    }
}

pub type Published<'a> = paper::Learner<'a, Vec<u64>>;

pub fn published(config: paper::Config, pool: dbal::Rows<'_>) -> Published<'_> {
    let mut learner =
        paper::Learner::new(config, vec![!0; config.memory_words().unwrap()]).unwrap();
    learner.set_pool(pool).unwrap();
    learner
}

/// Answers up to `most` questions. Returns the rows asked about.
pub fn run_published(learner: &mut Published<'_>, labels: &[i32], most: usize) -> Vec<usize> {
    let mut asked = Vec::new();
    while asked.len() < most {
        let Outcome::Question(row) = learner.ask().unwrap() else { break };
        learner.tell(row, labels[row]).unwrap();
        asked.push(row);
    }
    asked
}

impl super::Points {
    /// The version space after these rows are labelled. There must be at least one.
    pub fn arc(&self, rows: &[usize]) -> Arc {
        let first = Arc::of(self.row(rows[0]), self.labels[rows[0]]);
        rows[1..].iter().fold(first, |arc, &row| arc.given(self.row(row), self.labels[row]))
    }
}

impl super::Trials {
    /// The version space of exactly as many literals as there are culprits.
    pub fn version_space(&self, rows: &[usize], density: f64) -> Sets {
        let (size, labels) = (self.culprits.len(), self.labels());
        let prior = Sets::prior(self.dim, size..=size, density);
        rows.iter().fold(prior, |sets, &row| sets.given(self.row(row), labels[row]))
    }
}
