//! Each posterior against a posterior that is worked out with none of its code.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::{Beta, StandardNormal};

use super::disjunction::Disjunction;
use super::parameters::{Disjunctions, Separators};
use super::posterior::poll_singly;
use super::separator::Separator;
use super::*;
use crate::base::label::Noise;
use crate::committee::resample::resample;
use crate::committee::votes::ayes;
use crate::log::mark::Mark;
use crate::rows::Rows;
use crate::rows::walk::Walk;

/// Those of the paper's separators, and of up to three literals.
fn parameters(dim: usize, noise: Noise) -> Parameters {
    let (bounces, gram_labels) = (8 + dim.min(56), 128);
    let separator =
        Separators { bounces, gram_labels, bias: false, standardize: false, drift: None };
    let disjunction = Disjunctions { seats: 3, exact: false, designed: false };
    Parameters { dim, classes: 2, members: 64, capacity: 128, noise, separator, disjunction }
}

fn sweep(posterior: &mut dyn Posterior, members: usize, seen: &Examples<'_>, random: &mut Random) {
    let mut waiting: Vec<usize> = (0..members).collect();
    while !waiting.is_empty() {
        waiting.drain(..posterior.step(&waiting, seen, random));
        while posterior.resume() {}
    }
}

/// Labels the first rows, and hands the posterior to `run`.
fn with_posterior(
    (class, parameters): (&dyn Class, Parameters),
    rows: Rows<'_>,
    labels: &[bool],
    run: &mut dyn FnMut(&mut dyn Posterior, &Examples<'_>, &mut Random),
) {
    let (Parameters { dim, members, capacity, .. }, mut layout) = (parameters, Layout::default());
    Log::plan(&mut layout, capacity, dim);
    class.plan(&parameters, &mut layout);
    let mut memory = vec![0; layout.words()];
    let mut summary = vec![0; class.summary_words(&parameters)];
    let (random, arena) = (&mut Random::new(7, 0), &mut Arena::new(&layout, &mut memory));
    let log = &mut Log::default();
    log.take(arena, dim);
    class.open(&parameters, &mut summary, arena, &mut |posterior| {
        posterior.start();
        posterior.survey(&rows, 0..dim);
        posterior.fit(&rows, log, 0, 0);
        (0..members).for_each(|member| posterior.draw(member, random));
        let (mut count, mut weights) = (0, vec![1.0; members]);
        for (row, label) in labels.iter().map(|&label| Label::from(label)).enumerate() {
            posterior.store(log, row, &rows, row);
            posterior.relabel(row, label);
            log.set_mark(row, Mark { label, ..Mark::default() });
            count += 1;
            let seen = &Examples { log, count };
            posterior.weigh(seen, &mut weights);
            resample(&mut weights, random, |from, to| posterior.copy(from, to));
            weights.fill(1.0);
            (0..4).for_each(|_| sweep(posterior, members, seen, random));
        }
        run(posterior, &Examples { log, count }, random);
    });
}

/// How often a long run of the posterior votes 1 on each row, once the first are labelled.
fn vote_shares(config: (&dyn Class, Parameters), rows: Rows<'_>, labels: &[bool]) -> Vec<f64> {
    const SWEEPS: usize = 1500;
    let (members, mut shares) = (config.1.members, vec![0.0; rows.count()]);
    with_posterior(config, rows, labels, &mut |posterior, seen, random| {
        for _ in 0..SWEEPS {
            sweep(posterior, members, seen, random);
            for (row, share) in shares.iter_mut().enumerate() {
                let mut votes = [0];
                posterior.vote(Row::Given(&rows, row), &mut votes);
                *share += f64::from(ayes(&votes)) / (SWEEPS * members) as f64;
            }
        }
    });
    shares
}

/// Compares the shares with the weighted mean of some hypotheses' predictions.
fn assert_matches(shares: &[f64], hypotheses: impl Iterator<Item = (f64, Vec<bool>)>) {
    let (mut sums, mut total) = (vec![0.0; shares.len()], 0.0);
    for (weight, predictions) in hypotheses {
        total += weight;
        sums.iter_mut()
            .zip(predictions)
            .for_each(|(sum, one)| *sum += weight * f64::from(u8::from(one)));
    }
    let expected: Vec<f64> = sums.iter().map(|sum| sum / total).collect();
    assert!(
        expected.iter().filter(|share| (0.1..0.9).contains(*share)).count() >= 3,
        "too easy: {expected:?}"
    );
    for (share, expected) in shares.iter().zip(&expected) {
        assert!((share - expected).abs() < 0.015, "{share} for {expected}");
    }
}

#[test]
fn separators_follow_the_posterior() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let points: Vec<f64> = (0..40)
        .flat_map(|_| {
            let x: [f64; 3] = std::array::from_fn(|_| rng.sample(StandardNormal));
            x.map(|value| value / x.iter().map(|value| value * value).sum::<f64>().sqrt())
        })
        .collect();
    for (noise, gram_labels) in
        [(Noise::None, 16), (Noise::None, 0), (Noise::Auto, 16), (Noise::Auto, 0)]
    {
        let mut labels: Vec<bool> = points.chunks(3).take(9).map(|x| x[0] > x[1]).collect();
        labels[2] ^= noise == Noise::Auto;
        let mut parameters = parameters(3, noise);
        parameters.separator.gram_labels = gram_labels;
        let config = (&Separator as &dyn Class, parameters);

        // Draws from the prior, each weighed by its likelihood.
        let hypotheses = (0..400_000).map(|_| {
            let w: [f64; 3] = std::array::from_fn(|_| rng.sample(StandardNormal));
            let blur = rng.random_range(0.003_f64.sqrt()..1.0).powi(2);
            let flip = 0.5 * rng.sample(Beta::new(1.0, 19.0).unwrap());
            let margins: Vec<f64> =
                points.chunks(3).map(|x| w[0] * x[0] + w[1] * x[1] + w[2] * x[2]).collect();
            let chance = |(&margin, &label): (&f64, &bool)| {
                let margin = if label { margin } else { -margin };
                match noise {
                    Noise::None => f64::from(u8::from(margin > 0.0)),
                    Noise::Auto => 0.5 + (0.5 - flip) * libm::erf(margin / blur / 2_f64.sqrt()),
                }
            };
            (
                margins.iter().zip(&labels).map(chance).product(),
                margins.iter().map(|&m| m > 0.0).collect(),
            )
        });
        assert_matches(&vote_shares(config, Rows::new(&points, 3).unwrap(), &labels), hypotheses);
    }
}

#[test]
fn flights_among_the_near_walls_alone_are_uniform_on_the_arc() {
    // The row at angle `a` is positive for the weights at angle `w` if `w > a`.
    let row = |angle: f64| [-angle.sin(), angle.cos()];
    let closing_in = (0..16).map(|step| 0.8 * 0.75_f64.powi(step));
    let edges: Vec<f64> = [1.0; 40].into_iter().chain(closing_in).flat_map(|a| [a, -a]).collect();
    let labels: Vec<bool> = edges.iter().map(|&angle| angle < 0.0).collect();
    let (half_arc, shares) = (edges[edges.len() - 2], [0.02, 0.25, 0.5, 0.9]);
    let probes = shares.map(|share| half_arc * (1.0 - 2.0 * share));
    let points: Vec<f64> = edges.iter().copied().chain(probes).flat_map(row).collect();
    let mut parameters = parameters(2, Noise::None);
    (parameters.separator.gram_labels, parameters.separator.bounces) = (16, 3);
    let config = (&Separator as &dyn Class, parameters);
    let found = vote_shares(config, Rows::new(&points, 2).unwrap(), &labels);
    let expected = labels.iter().map(|&label| f64::from(u8::from(label))).chain(shares);
    for (found, expected) in found.iter().zip(expected) {
        assert!((found - expected).abs() < 0.007, "{found} for {expected}");
    }
}

#[test]
fn a_block_gives_the_bits_of_its_rows_one_at_a_time() {
    let random = &mut Random::new(3, 0);
    let values: Vec<u8> = (0..90 * 70).map(|_| u8::from(random.below(5) == 0)).collect();
    let rows = Rows::new(&values, 70).unwrap();
    let labels: Vec<bool> = values.chunks(70).take(12).map(|row| row[66] == 1).collect();
    for (model, committee) in [(&Separator as &dyn Class, 64), (&Separator, 72), (&Disjunction, 72)]
    {
        let mut parameters = Parameters { members: committee, ..parameters(70, Noise::Auto) };
        (parameters.separator.bias, parameters.separator.standardize) = (true, true);
        parameters.disjunction.seats = 8;
        let config = (model, parameters);
        let mut passed = 0;
        with_posterior(config, rows, &labels, &mut |posterior, seen, _| {
            posterior.summarise(seen, &mut Probes::new(&rows, Walk::default(), seen, 8));
            for (count, bar) in (1..=16).zip([0.4, 1.0, f32::MAX].into_iter().cycle()) {
                let (count, width) = (Block::rows_a_step(committee, count), committee.div_ceil(64));
                let mut votes = [[0; 16]; 3];
                let mut blocks = votes.each_mut().map(|votes| Block::new(count, votes, width));
                blocks.iter_mut().for_each(|block| block.fill(|place| 89 - 5 * place));
                let [singly, scored, voted] = &mut blocks;
                poll_singly(posterior, &rows, singly, Some(bar));
                posterior.poll(&rows, scored, Some(bar));
                posterior.poll(&rows, voted, None);
                for place in 0..singly.rows().len() {
                    assert_eq!(scored.score(place).min(bar), singly.score(place).min(bar));
                    if singly.score(place) < bar {
                        assert_eq!(scored.votes_on(place), singly.votes_on(place));
                        assert_eq!(voted.votes_on(place), singly.votes_on(place));
                        passed += 1;
                    }
                }
            }
        });
        assert!(passed > 30);
    }
}

#[test]
fn a_leap_keeps_a_rival_set_its_share() {
    // The sets that fit are {0}, {0, 1}, {0, 2}, {1, 2} and {0, 1, 2}. Only one leaves out feature 0.
    let rows = Rows::bits(&[0b011, 0b101, 0b1111_1000, 0b001], 8).unwrap();
    let [one, two, three] = [1.0 / 8.0, 1.0 / 28.0, 1.0 / 56.0];
    let expected = two / (one + 3.0 * two + three);
    let config = (&Disjunction as &dyn Class, parameters(8, Noise::None));
    let mut nays = 0;
    with_posterior(config, rows, &[true, true, false], &mut |posterior, seen, random| {
        for _ in 0..200 {
            (0..64).for_each(|member| _ = posterior.leap(&[member], seen, random));
            let mut votes = [0];
            posterior.vote(Row::Given(&rows, 3), &mut votes);
            nays += 64 - ayes(&votes);
        }
    });
    let found = f64::from(nays) / (200.0 * 64.0);
    assert!((found - expected).abs() < 0.02, "{found} for {expected}");
}

#[test]
fn disjunctions_follow_the_enumerated_posterior() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let rows: Vec<u8> = (0..40).map(|_| rng.random::<u8>() & rng.random::<u8>()).collect();
    let labels: Vec<bool> = rows[..5].iter().map(|row| row & 0b10_0100 != 0).collect();
    for noise in [Noise::None, Noise::Auto] {
        for literals in [Some(2), None] {
            let (seats, exact) = (literals.unwrap_or(3), literals.is_some());
            let disjunction = Disjunctions { seats, exact, designed: false };
            let config =
                (&Disjunction as &dyn Class, Parameters { disjunction, ..parameters(8, noise) });
            let hypotheses = (0..=u8::MAX).map(|set| {
                let predictions: Vec<bool> = rows.iter().map(|row| row & set != 0).collect();
                let size = set.count_ones() as usize;
                let allowed = literals.map_or(size <= 3, |literals| size == literals);
                let sets_of_this_size =
                    (0..=u8::MAX).filter(|other| other.count_ones() == set.count_ones());
                let wrong = predictions.iter().zip(&labels).filter(|(a, b)| a != b).count() as f64;
                let likelihood = match noise {
                    Noise::None => f64::from(u8::from(wrong == 0.0)),
                    // The Beta(1, 19) integral, up to a constant.
                    Noise::Auto => libm::tgamma(1.0 + wrong) * libm::tgamma(19.0 + 5.0 - wrong),
                };
                (
                    if allowed { likelihood / sets_of_this_size.count() as f64 } else { 0.0 },
                    predictions,
                )
            });
            assert_matches(
                &vote_shares(config, Rows::bits(&rows, 8).unwrap(), &labels),
                hypotheses,
            );
        }
    }
}
