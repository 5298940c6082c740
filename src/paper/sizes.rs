//! How many pairs each estimate takes. docs/algorithm.md derives every constant here.

/// Algorithm 1 has no known last round, so round k gets `delta / (k (k + 1))`. These sum to
/// `delta`. Half of a round's share goes to its stop test and half to its SELECT.
pub(super) fn failure_share(delta: f64, round: u64) -> f64 {
    delta / (2.0 * round as f64 * (round + 1) as f64)
}

/// Lemma 7: with this many pairs, the stop test errs with a chance of at most `delta`.
pub(super) fn stop_pairs(epsilon: f64, delta: f64) -> u64 {
    libm::ceil(32.0 / epsilon * libm::log(1.0 / delta)) as u64
}

/// Remark 2: a lower bound on how well a fair share of all points split a version space whose
/// average diameter is above `epsilon`.
pub(super) fn least_split(epsilon: f64) -> f64 {
    epsilon / 2.0
}

/// Theorem 6: the chance of error allowed for one of `points` points in one halving.
pub(super) fn delta_zero(delta: f64, points: usize, least_split: f64) -> f64 {
    delta / (2.0 * points as f64 * (2.0 + libm::log2(1.0 / least_split)))
}

/// Lemma 5's m_t: the pairs that estimate the average diameter, which is above `epsilon`.
pub(super) fn diameter_pairs(rho: f64, epsilon: f64, delta_zero: f64) -> u64 {
    libm::ceil(48.0 / (rho * rho * epsilon) * libm::log(4.0 / delta_zero)) as u64
}

/// Lemma 5's n_t: the pairs that estimate each point's two sides, given that estimate.
pub(super) fn split_pairs(rho: f64, diameter: f64, delta_zero: f64) -> u64 {
    let pairs = (32.0 / (rho * rho * diameter)).max(40.0 / (diameter * diameter));
    libm::ceil(pairs * libm::log(4.0 / delta_zero)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance that a binomial count lies in a range, summed exactly.
    fn binomial(trials: u64, chance: f64, counts: impl Iterator<Item = u64>) -> f64 {
        let ln_factorial = |n: u64| libm::lgamma(n as f64 + 1.0);
        let ln_term = |k: u64| {
            let ways = ln_factorial(trials) - ln_factorial(k) - ln_factorial(trials - k);
            ways + k as f64 * chance.ln() + (trials - k) as f64 * (1.0 - chance).ln()
        };
        counts.map(|k| ln_term(k).exp()).sum()
    }

    // Distances of only 0 and 1 vary the most, so binomial tails are the test of each bound. The
    // lower limits show that a bound is not loose by a large factor in the sample size.

    #[test]
    fn the_stop_test_errs_as_seldom_as_lemma_7_says() {
        let (epsilon, delta) = (0.05, 0.01);
        let pairs = stop_pairs(epsilon, delta);
        let threshold = (0.75 * epsilon * pairs as f64).ceil() as u64;
        assert!((delta / 30.0..delta).contains(&binomial(pairs, epsilon, 0..threshold)));
        assert!(binomial(pairs, epsilon / 2.0, threshold..=pairs) < delta);
    }

    #[test]
    fn select_errs_as_seldom_as_lemma_5_says() {
        let (diameter, delta) = (0.2, 0.01);
        for rho in [0.5, 0.25, 0.0625] {
            let pairs = diameter_pairs(rho, diameter, delta);
            let count = |share: f64| (share * diameter * pairs as f64) as u64;
            let outside = (0..=count(1.0 - rho / 4.0)).chain(count(1.0 + rho / 4.0)..=pairs);
            assert!((1e-6..delta / 2.0).contains(&binomial(pairs, diameter, outside)));

            // A poor point passes with the estimate at its highest; a good one fails at its lowest.
            let [high, low] = [1.0 + rho / 4.0, 1.0 - rho / 4.0].map(|error| error * diameter);
            let pairs = split_pairs(rho, high, delta);
            let threshold = |estimate: f64| ((1.0 - rho) * estimate * pairs as f64) as u64;
            assert!(
                binomial(pairs, (1.0 - rho / 2.0) * diameter, 0..=threshold(high)) < delta / 4.0
            );
            let good_side = (1.0 - 2.0 * rho) * diameter + 1e-12;
            assert!(binomial(pairs, good_side, threshold(low)..=pairs) < delta / 4.0);
        }
    }

    #[test]
    fn the_rounds_share_delta() {
        let spent: f64 = (1..100_000).map(|round| 2.0 * failure_share(0.05, round)).sum();
        assert!((0.0499..0.05).contains(&spent));
    }
}
