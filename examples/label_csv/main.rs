//! Runs the loop on a numeric CSV file with a header.
//!
//!     cargo run --release --example label_csv -- FILE
//!
//! With a `label` column of 0s and 1s, it answers from that column for 70% of the rows, and
//! reports the error on the other 30% as labels accumulate. With none, it asks at the terminal.

mod table;

use std::error::Error;
use std::io::{self, BufRead, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use dbal::{Config, Learner, Rows, Separator};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use table::Table;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;
type Owned<'pool> = Learner<'pool, Vec<u64>>;

/// Learns a linear separator from a numeric CSV file, asking for as few labels as it can.
#[derive(Parser)]
struct Options {
    /// A CSV file with a header. A column named "label" gives the answers.
    file: PathBuf,
    /// Seeds the learner, and the split into pool and held-out rows.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop once the average diameter is confidently below this; 0 never stops.
    #[arg(long)]
    epsilon: Option<f32>,
    /// The file writes twelve and a half as 12,5.
    #[arg(long)]
    decimal_comma: bool,
}

fn learner_over<'a>(pool: Rows<'a>, options: &Options) -> Outcome<Owned<'a>> {
    let mut config = Config::new(&Separator, pool.dim());
    config.seed = options.seed;
    config.epsilon = options.epsilon.unwrap_or(config.epsilon);
    let mut learner = Learner::new(config, vec![0; config.memory_words()?])?;
    learner.set_pool(pool)?;
    Ok(learner)
}

fn replay_labels(table: &Table, options: &Options, out: &mut impl Write) -> Outcome {
    let mut order: Vec<usize> = (0..table.labels.len()).collect();
    order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(options.seed));
    let (pool_rows, held_out_rows) = order.split_at(order.len() * 7 / 10);
    let gather = |rows: &[usize]| rows.iter().flat_map(|&row| table.row(row)).copied().collect();
    let (pool, held_out): (Vec<f64>, Vec<f64>) = (gather(pool_rows), gather(held_out_rows));
    let dim = table.names.len();
    let mut learner = learner_over(Rows::new(&pool, dim)?, options)?;

    writeln!(
        out,
        "{dim} features; {} rows in the pool, {} held out",
        pool_rows.len(),
        held_out_rows.len()
    )?;
    writeln!(out, "labels  diameter  held-out error")?;
    let mut predicted = vec![0; held_out_rows.len()];
    loop {
        let (question, status) = (learner.ask()?, learner.status());
        let every = if status.labels < 100 { 10 } else { 100 };
        if question.is_none() || (status.labels > 0 && status.labels.is_multiple_of(every)) {
            learner.model().predict(&Rows::new(&held_out, dim)?, &mut predicted)?;
            let answers = held_out_rows.iter().map(|&row| table.labels[row]);
            let wrong = answers.zip(&predicted).filter(|(answer, guess)| answer != *guess).count();
            let error = 100.0 * wrong as f64 / predicted.len() as f64;
            writeln!(out, "{:6}  {:8.4}  {error:13.2}%", status.labels, status.diameter)?;
        }
        let Some(row) = question else { return report(table, &learner, out) };
        learner.tell(row, table.labels[pool_rows[row]])?;
    }
}

fn ask_user(
    table: &Table,
    options: &Options,
    input: impl BufRead,
    out: &mut impl Write,
) -> Outcome {
    let mut learner = learner_over(Rows::new(&table.values, table.names.len())?, options)?;
    let mut input = input.lines();
    let mut answers = Vec::new();
    'questions: while let Some(row) = learner.ask()? {
        writeln!(out, "\nline {} (diameter {:.3})", table.lines[row], learner.status().diameter)?;
        for (name, value) in table.names.iter().zip(table.row(row)) {
            writeln!(out, "  {name} = {value}")?;
        }
        let label = loop {
            write!(out, "label? 0, 1, or q to quit: ")?;
            out.flush()?;
            // Input that cannot be read ends the questions too, so that no answer is lost.
            match input.next().and_then(Result::ok).as_deref().map(str::trim) {
                Some("0") => break 0,
                Some("1") => break 1,
                Some("q") | None => break 'questions,
                Some(_) => {}
            }
        };
        learner.tell(row, label)?;
        answers.push((table.lines[row], label));
    }
    writeln!(out, "\nyour answers\nline,label")?;
    for (line, label) in answers {
        writeln!(out, "{line},{label}")?;
    }
    report(table, &learner, out)
}

fn report(table: &Table, learner: &Owned<'_>, out: &mut impl Write) -> Outcome {
    let mut weights = vec![0.0; table.names.len()];
    let bias = learner.model().weights(&mut weights)?;
    writeln!(out, "the label is 1 where this sum is positive:\n  {bias:+e}")?;
    for (name, weight) in table.names.iter().zip(weights) {
        writeln!(out, "  {weight:+e} * {name}")?;
    }
    // This comes last, so that a long rule cannot push a poor fit off the screen.
    let status = learner.status();
    writeln!(out, "inferred noise {:.1}%\nstopped at {status}", 100.0 * status.noise)?;
    Ok(())
}

fn run(options: &Options) -> Outcome {
    let table = Table::read(std::fs::File::open(&options.file)?, options.decimal_comma)?;
    for name in &table.left_out {
        eprintln!("label_csv: the column {name:?} holds no numbers, so it is left out");
    }
    if table.labels.is_empty() {
        eprintln!("label_csv: no column is named \"label\", so the questions are for you");
        ask_user(&table, options, io::stdin().lock(), &mut io::stdout())
    } else {
        replay_labels(&table, options, &mut io::stdout())
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    let Err(error) = run(&options) else { return ExitCode::SUCCESS };
    eprintln!("label_csv: {}: {error}", options.file.display());
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn options() -> Options {
        Options::parse_from(["label_csv", "unused.csv"])
    }

    /// The output for a square grid of points, labelled by a rule.
    fn replay(side: u32, options: &Options, mut rule: impl FnMut(u32, u32) -> bool) -> String {
        let points = (0..side * side).map(|i| (i % side, i / side));
        let rows = points.map(|(x, y)| format!("{},{x},{y}\n", rule(x, y)));
        let text = format!("Label,x,y\n{}", rows.collect::<String>());
        let mut out = Vec::new();
        replay_labels(&Table::read(text.as_bytes(), false).unwrap(), options, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn a_poor_fit_is_the_last_thing_said() {
        let endless = Options { epsilon: Some(0.0), ..options() };
        let mut coins = Xoshiro256PlusPlus::seed_from_u64(1);
        for out in [
            replay(16, &endless, |_, _| coins.random()),
            replay(16, &endless, |x, y| (x < 8) != (y < 8)),
        ] {
            assert!(out.lines().last().unwrap().contains("poor fit"), "{out}");
        }
    }

    #[test]
    fn a_label_column_is_replayed_until_the_learner_stops() {
        let out = replay(30, &options(), |x, y| x > y);
        let (curve, end) = out.split_once("%\nthe label is 1").unwrap();
        let last_error: f64 = curve.rsplit(' ').next().unwrap().parse().unwrap();
        assert!(last_error < 3.0 && end.contains("converged") && !end.contains("poor"), "{out}");
    }

    #[test]
    fn answers_at_the_terminal_are_learned_and_listed() {
        let table = Table::read("x\n1\n2\n3\n4\n".as_bytes(), false).unwrap();
        let mut out = Vec::new();
        ask_user(&table, &options(), "what?\n1\n 0 \nq\n".as_bytes(), &mut out).unwrap();

        let out = String::from_utf8(out).unwrap();
        let asked: Vec<&str> = out.split("\nline ").skip(1).map(|rest| &rest[..1]).collect();
        let listed = format!("line,label\n{},1\n{},0\nthe label is 1", asked[0], asked[1]);
        assert!(out.contains(&listed) && out.contains("stopped at 2 labels"), "{out}");
    }
}
