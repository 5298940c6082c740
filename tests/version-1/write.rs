//! How dbal 0.1.0 wrote the files of `cases.rs`: each snapshot, and as text, what that learner showed.
//! They are never made again. To add one, run this as a program in a checkout of that version, with
//! the example's `Threshold` made public.

mod cases;
#[path = "../../examples/threshold.rs"]
mod threshold;

use std::fs;

use cases::Case;
use dbal::{Contents, Learner, Source};

type Owned<'a> = Learner<'a, Vec<u64>>;

/// Teaches so many labels, does some `more`, and saves.
fn write(name: &str, case: Case, labels: usize, more: fn(&Case, &mut Owned<'_>)) {
    let mut learner = Learner::growing(case.config).unwrap();
    if case.config.source == Source::POOL {
        learner.set_pool(case.rows()).unwrap();
    }
    case.teach(&mut learner, labels);
    more(&case, &mut learner);
    let contents = if name == "stream" { Contents::Everything } else { Contents::Labels };
    fs::write(format!("{name}.snapshot"), learner.to_snapshot(contents)).unwrap();
    fs::write(format!("{name}.txt"), case.describe(&learner)).unwrap();
    if matches!(name, "times" | "trials") {
        let mut words = vec![0; learner.model().export_words()];
        learner.model().export(&mut words).unwrap();
        let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
        fs::write(format!("{name}.model"), bytes).unwrap();
    }
}

fn main() {
    write("times", cases::times(), 10, |case, learner| {
        for row in [7, 8] {
            learner.add(&case.rows().only(row).unwrap(), &[case.label(row)]).unwrap();
        }
        let (mut audit, mut batch) = ([0; 8], [0; 3]);
        learner.ask_audit(&mut audit).unwrap();
        audit[..6].iter().for_each(|&row| _ = learner.tell(row, case.label(row)).unwrap());
        learner.ask_batch(&mut batch).unwrap();
        learner.skip(batch[1]).unwrap();
    });
    write("unscaled", cases::unscaled(), 6, |_, _| {});
    write("crossed", cases::crossed(), 0, |case, learner| {
        let rows = Vec::from_iter(0..60);
        learner.tell_many(&rows, &Vec::from_iter(rows.iter().map(|&row| case.label(row)))).unwrap();
    });
    // The question that is left unanswered is about a row on the boundary.
    write("stream", cases::stream(), 10, |case, learner| {
        let row = [case.row(0)[1] + 1.0, case.row(0)[1]];
        let row = dbal::Rows::new(&row, 2).unwrap();
        (0..1000).find_map(|_| learner.offer(&row).unwrap()).unwrap();
    });
    write("trials", cases::trials(), 9, |_, _| {});
    write("degrees", cases::degrees(&threshold::Threshold), 4, |_, _| {});
}
