//! Runs the loop on a numeric CSV file with a header.
//!
//!     cargo run --release --example label_csv -- FILE
//!
//! With a `label` column of 0s and 1s, it answers from that column for 70% of the rows, and
//! reports the error on the other 30% as labels accumulate. With none, it asks at the terminal.

use std::error::Error;
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use dbal::{Config, Learner, Rows, Separator};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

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
}

struct Table {
    names: Vec<String>,
    /// The features, row after row.
    values: Vec<f64>,
    /// Each row's line in the file.
    lines: Vec<u64>,
    /// Empty if there is no label column.
    labels: Vec<i32>,
}

impl Table {
    fn read(source: impl Read) -> Outcome<Self> {
        // The reader counts lines by "\n" alone.
        let text = io::read_to_string(source)?.replace("\r\n", "\n").replace('\r', "\n");
        let mut reader = csv::ReaderBuilder::new()
            .trim(csv::Trim::All)
            .flexible(true)
            .from_reader(text.as_bytes());
        let header = reader.headers()?.clone();
        if header.iter().all(|name| name.parse::<f64>().is_ok()) {
            return Err("line 1 must be a header that names the columns".into());
        }
        if header.len() == 1 && header[0].contains([';', '\t']) {
            return Err("columns must be separated by commas".into());
        }
        if let Some(column) = header.iter().position(str::is_empty) {
            return Err(format!(
                "column {} has no name: name it, or remove it if it is an index",
                column + 1
            )
            .into());
        }
        let is_label = |name: &str| name.eq_ignore_ascii_case("label");
        let names: Vec<String> =
            header.iter().filter(|name| !is_label(name)).map(Into::into).collect();
        if names.is_empty() || header.len() - names.len() > 1 {
            return Err(
                "there must be a column of features, and at most one named \"label\"".into()
            );
        }

        let mut table = Self { names, values: Vec::new(), lines: Vec::new(), labels: Vec::new() };
        for record in reader.records() {
            let record = record?;
            if record.iter().all(str::is_empty) {
                continue;
            }
            // A record's position is that of any blank lines before it.
            let start = record.position().ok_or("the reader lost its place")?;
            let blank = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n');
            let line = start.line() + blank.count() as u64;
            if record.len() != header.len() {
                let (cells, columns) = (record.len(), header.len());
                return Err(format!("line {line} has {cells} cells for {columns} columns").into());
            }
            for ((cell, name), column) in record.iter().zip(&header).zip(1..) {
                let bad = |wanted| {
                    format!("line {line}, column {column} ({name}): {cell:?} is not {wanted}")
                };
                match cell.parse::<f64>() {
                    Ok(label @ (0.0 | 1.0)) if is_label(name) => table.labels.push(label as i32),
                    _ if is_label(name) => return Err(bad("0 or 1").into()),
                    Ok(value) if value.abs() <= 1e30 => table.values.push(value),
                    _ => return Err(bad("a number between -1e30 and 1e30").into()),
                }
            }
            table.lines.push(line);
        }
        if table.lines.len() < 2 {
            return Err("there must be at least two rows below the header".into());
        }
        Ok(table)
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.names.len()..][..self.names.len()]
    }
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
    let status = learner.status();
    writeln!(out, "stopped at {} labels ({})", status.labels, status.state)?;
    let warning = if status.poor_fit { ": a separator fits these labels poorly" } else { "" };
    writeln!(out, "inferred noise {:.1}%{warning}", 100.0 * status.noise)?;

    let mut weights = vec![0.0; table.names.len()];
    let bias = learner.model().weights(&mut weights)?;
    writeln!(out, "the label is 1 where this sum is positive:\n  {bias:+e}")?;
    for (name, weight) in table.names.iter().zip(weights) {
        writeln!(out, "  {weight:+e} * {name}")?;
    }
    Ok(())
}

fn run(options: &Options) -> Outcome {
    let table = Table::read(std::fs::File::open(&options.file)?)?;
    if table.labels.is_empty() {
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
    use super::*;

    fn options() -> Options {
        Options::parse_from(["label_csv", "unused.csv"])
    }

    #[test]
    fn a_bad_file_is_refused_with_its_cause() {
        for (text, cause) in [
            ("a,b,label\n1,2,0\n3,x,1\n", "line 3, column 2 (b): \"x\""),
            ("a,b\n1,2\nnan,4\n", "line 3, column 1 (a)"),
            ("a,b\n1,\n3,4\n", "line 2, column 2 (b)"),
            ("a,label\n1,2\n3,1\n", "line 2, column 2 (label): \"2\" is not 0 or 1"),
            ("a,b\n1,2\n3\n", "line 3 has 1 cells"),
            ("a\r\n1\r\n\r\nx\r\n", "line 4, column 1"),
            ("a,b\n,\n \n1,x\n", "line 4, column 2"),
            ("a\r1\rx\r", "line 3, column 1"),
            ("a;b\n1;2\n3;4\n", "commas"),
            (",a\n0,5\n1,6\n", "column 1 has no name"),
            ("1,2\n3,4\n5,6\n", "header"),
            ("", "header"),
            ("a,b\n", "two rows"),
            ("label\n0\n1\n", "column of features"),
        ] {
            let message = Table::read(text.as_bytes()).err().unwrap().to_string();
            assert!(message.contains(cause), "{text:?} gave {message:?}");
        }
    }

    #[test]
    fn a_label_column_is_replayed_until_the_learner_stops() {
        let rows =
            (0..900).map(|i| format!("{},{},{}\n", u8::from(i % 30 > i / 30), i % 30, i / 30));
        let text = format!("Label,x,y\n{}", rows.collect::<String>());
        let mut out = Vec::new();
        replay_labels(&Table::read(text.as_bytes()).unwrap(), &options(), &mut out).unwrap();

        let out = String::from_utf8(out).unwrap();
        let (curve, end) = out.split_once("%\nstopped at").unwrap();
        let last_error: f64 = curve.rsplit(' ').next().unwrap().parse().unwrap();
        assert!(last_error < 3.0 && end.contains("converged"), "{out}");
    }

    #[test]
    fn answers_at_the_terminal_are_learned_and_listed() {
        let table = Table::read("x\n1\n2\n3\n4\n".as_bytes()).unwrap();
        let mut out = Vec::new();
        ask_user(&table, &options(), "what?\n1\n 0 \nq\n".as_bytes(), &mut out).unwrap();

        let out = String::from_utf8(out).unwrap();
        let asked: Vec<&str> = out.split("\nline ").skip(1).map(|rest| &rest[..1]).collect();
        let listed = format!("line,label\n{},1\n{},0\nstopped at 2 labels", asked[0], asked[1]);
        assert!(out.contains(&listed), "{out}");
    }
}
