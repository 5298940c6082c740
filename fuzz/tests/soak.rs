//! One learner lives through a long run of mixed calls. Each is checked against the model of the
//! log, and every so often the committee must show that it has not collapsed.

use std::collections::BTreeSet;
use std::rc::Rc;

use dbal::class::Random;
use dbal::ffi::*;
use dbal_fuzz::{Session, Table, settings};

const ROWS: usize = 400;
const MEMBERS: usize = 16;
const MAX_LABELS: usize = 64;
const CALLS_BETWEEN_LOOKS: usize = 100;
/// For the disjunction, so many features equal its one culprit in every row.
const TWINS: usize = 8;

struct Problem {
    model: settings::Class,
    dim: usize,
    row: fn(&mut Random) -> Vec<f64>,
    label: fn(&[f64]) -> bool,
    /// Rows that tell apart members which agree on the whole pool.
    probes: fn(&mut Session) -> Vec<Vec<f64>>,
    fewest_distinct: usize,
}

fn separator() -> Problem {
    Problem {
        model: dbal_separator,
        dim: 4,
        row: |random| (0..4).map(|_| 2.0 * f64::from(random.uniform()) - 1.0).collect(),
        label: |x| x[0] - 2.0 * x[1] + x[2] > 0.3,
        probes: around_the_boundary,
        fewest_distinct: MEMBERS / 2,
    }
}

/// No label can tell the twins apart, so a true sample of the posterior names several.
fn disjunction() -> Problem {
    Problem {
        model: dbal_disjunction,
        dim: 2 * TWINS,
        row: |random| {
            let mut on = || f64::from(random.below(3) == 0);
            [vec![on(); TWINS], (0..TWINS).map(|_| on()).collect()].concat()
        },
        label: |x| x[0] == 1.0,
        probes: |_| {
            (0..2 * TWINS).map(|on| (0..2 * TWINS).map(|k| f64::from(k == on)).collect()).collect()
        },
        fewest_distinct: 2,
    }
}

/// Points along lines that cross the model's boundary, ever closer to it.
fn around_the_boundary(session: &mut Session) -> Vec<Vec<f64>> {
    let (weights, bias) = session.weights();
    let square = weights.iter().map(|weight| weight * weight).sum::<f64>().max(1e-12);
    let mut probes = Vec::new();
    for axis in 0..weights.len() {
        for step in 0..40 {
            let along = (-0.8_f64).powi(step) / square.sqrt() - (weights[axis] + bias) / square;
            let point = weights.iter().enumerate().map(|(k, w)| f64::from(k == axis) + along * w);
            probes.push(point.collect());
        }
    }
    probes
}

fn distinct_members(session: &mut Session, problem: &Problem, pool: &Table) -> usize {
    session.work(usize::MAX);
    let probes = Table::dense((problem.probes)(session), problem.dim, DBAL_FORMAT_F64);
    let votes = [session.votes(&probes), session.votes(pool)].concat();
    let ballot = |member| votes.iter().map(|row| row >> member & 1).collect::<Vec<_>>();
    (0..MEMBERS).map(ballot).collect::<BTreeSet<_>>().len()
}

fn soak(problem: &Problem, calls: usize) {
    let random = &mut Random::new(0, 0);
    let rows = (0..ROWS).map(|_| (problem.row)(random)).collect();
    let pool = Rc::new(Table::dense(rows, problem.dim, DBAL_FORMAT_F64));
    let truth: Vec<i32> = pool.values.iter().map(|row| (problem.label)(row).into()).collect();
    let config = dbal_config {
        committee: MEMBERS as u32,
        max_labels: MAX_LABELS as u32,
        shortlist: 16,
        scan_rows: 64,
        sample_rows: 64,
        max_literals: 3,
        ..settings::defaults(problem.model, problem.dim)
    };
    let mut session = Session::new(config);
    session.set_pool(pool.clone(), false);

    let (mut question, mut errors, mut fewest) = (None, Vec::new(), MEMBERS);
    for call in 1..=calls {
        let (keys, any_row) = (session.keys(), random.below(ROWS as u32) as usize);
        let logged = keys.get(random.below(keys.len() as u32) as usize).copied();
        let row = question.take().unwrap_or(any_row);
        let label = truth[row] ^ i32::from(random.below(30) == 0);
        // The log fills and drains by turns.
        let forgetting = if call % 1000 < 700 { 1 } else { 12 };
        match random.below(20 + forgetting) {
            0..=5 => question = session.ask(),
            6..=11 => session.tell(row, label),
            12 | 13 => session.record(row, label),
            14 => session.skip(row),
            15 | 16 => session.save(random.below(2)),
            17 if random.below(4) == 0 => session.restore(),
            17 => session.restart(config, DBAL_SAVE_EVERYTHING, true),
            _ => session.forget(logged.unwrap_or(any_row)),
        }
        if call % CALLS_BETWEEN_LOOKS == 0 {
            let distinct = distinct_members(&mut session, problem, &pool);
            // While a few labels point away from the twins, the members may rightly all agree.
            if config.model == dbal_separator() || session.literals().iter().any(|&k| k < TWINS) {
                fewest = fewest.min(distinct);
            }
            assert!(fewest >= problem.fewest_distinct, "{fewest} members after {call} calls");
            let wrong = session.predict(&pool).iter().zip(&truth).filter(|(a, b)| a != b).count();
            errors.extend((session.status().labels >= 30).then_some(wrong));
        }
    }
    // It is still learning well at the end of its life.
    let late = errors.split_off(errors.len() / 2);
    let error = late.iter().sum::<usize>() as f64 / (late.len() * ROWS) as f64;
    println!("{calls} calls: at least {fewest} distinct members; late error {error:.4}");
    assert!(error < 0.1);
}

#[test]
fn twenty_thousand_mixed_calls() {
    [separator(), disjunction()].iter().for_each(|problem| soak(problem, 10_000));
}

#[test]
#[ignore = "`make soak` runs it"]
fn a_million_mixed_calls() {
    [separator(), disjunction()].iter().for_each(|problem| soak(problem, 500_000));
}
