//! The stop rule on both sides of each boundary that docs/stopping.md states.

use crate::committee::census::{Census, SEARCH_ANSWERS, Tally};
use crate::committee::stop::Verdict::{self, *};
use crate::committee::stop::{Evidence, judge, judge_trials, target};

/// Evidence on classes, each with its labels, its answers, and the rows that it wins.
fn among<const N: usize>(classes: [[u32; 3]; N], rest: Evidence) -> Evidence {
    let tallies = classes.map(|[labels, answers, rows]| Tally { labels, answers, rows, psi: 0 });
    Evidence { census: Census::of(&tallies, SEARCH_ANSWERS), ..rest }
}

/// Ample evidence of a diameter that is half of 0.01.
const SURE: Evidence = Evidence {
    census: Census {
        predicted: 2,
        counted: 2,
        awaits_a_label: false,
        unexplained: 0,
        minority: 0.3,
    },
    members: 64,
    pool_rows: 1 << 20,
    draws: 32,
    rows: 1 << 16,
    rows_this_draw: 1 << 16,
    open_rows: 1 << 16,
    open_diameter: 0.005,
    unlabelled_diameter: 0.0,
    rivals: false,
    ambiguity: 0.0,
    open_ambiguity: 0.0,
};

#[track_caller]
fn assert_verdict(evidence: Evidence, verdict: Verdict) {
    assert_eq!(judge(&evidence, 0.01), verdict);
}

#[test]
fn nothing_stops_with_no_epsilon_or_no_open_row() {
    assert_verdict(SURE, Converged);
    let one_class = among([[999, 999, 9], [0; 3]], SURE);
    for evidence in [Evidence { open_diameter: 0.0, ..SURE }, one_class] {
        assert_eq!(judge(&evidence, 0.0), Continue);
        assert_verdict(Evidence { open_rows: 0, ..evidence }, Continue);
    }
}

#[test]
fn a_diameter_above_the_target_ends_the_round_at_the_first_look() {
    let first_look = Evidence { draws: 1, rows: 16, rows_this_draw: 16, open_rows: 16, ..SURE };
    assert_verdict(Evidence { open_diameter: 0.0101, ..first_look }, Continue);
    assert_verdict(Evidence { open_diameter: 0.0099, ..first_look }, MoreRows);
}

#[test]
fn a_class_under_a_tenth_lowers_the_target() {
    assert_eq!([0.5, 0.1, 0.025, 0.0].map(|share| target(0.5, share)), [0.5, 0.5, 0.125, 0.0]);
    assert_verdict(among([[60, 60, 94], [40, 40, 6]], SURE), Converged);
    assert_verdict(among([[60, 60, 96], [40, 40, 4]], SURE), Continue);
}

#[test]
fn each_draw_votes_on_its_share_of_the_rows() {
    let at = |open_diameter| Evidence { open_diameter, ..SURE };
    for (evidence, epsilon, rows_a_draw) in [
        // At least 4,096 rows over four draws, or the whole pool.
        (SURE, 0.01, 4096 / 4),
        (Evidence { pool_rows: 500, ..SURE }, 0.01, 500),
        // 64 / epsilon rows at the target, fewer in proportion below it, and at least 1/16 of that.
        (at(0.75 / 128.0), 1.0 / 128.0, 64 * 128 * 3 / 4 / 4),
        (at(0.0), 1.0 / 4096.0, 64 * 4096 / 16 / 32),
        // At most 65,536 in all. With rivals to tell apart, each draw sees that many.
        (at(0.5 / 4096.0), 1.0 / 4096.0, 65_536 / 32),
        (Evidence { rivals: true, ..SURE }, 0.01, 65_536),
    ] {
        let verdicts = [rows_a_draw - 1, rows_a_draw]
            .map(|rows_this_draw| judge(&Evidence { rows_this_draw, ..evidence }, epsilon));
        assert_eq!(verdicts, [MoreRows, Converged], "{evidence:?}");
    }
}

#[test]
fn it_takes_4_to_32_draws_that_hold_1_4_over_epsilon_members() {
    for (members, epsilon, needed) in [(64, 0.01, 4), (8, 0.01, 18), (64, 0.002, 11), (8, 1e-9, 32)]
    {
        for (draws, verdict) in [(needed - 1, FreshDraw), (needed, Converged)] {
            let evidence = Evidence { members, draws, open_diameter: 0.0, ..SURE };
            assert_eq!(judge(&evidence, epsilon), verdict, "{evidence:?}");
            assert_eq!(judge_trials([100, 40], members, draws, 0.0, epsilon), verdict);
        }
    }
}

#[test]
fn the_estimate_must_end_a_standard_error_below_the_target() {
    let (open_diameter, rows, open_rows) = (0.02, 6000, 5000);
    for pool_rows in [8000, 1 << 30] {
        // The variance is greatest if each row splits half of the pairs or none. Rows are drawn
        // with no replacement.
        let unseen = 1.0 - rows as f32 / pool_rows as f32;
        let error = (open_diameter / 2.0 / open_rows as f32 * unseen).sqrt();
        let evidence = Evidence { open_diameter, rows, open_rows, pool_rows, ..SURE };
        assert_eq!(judge(&evidence, open_diameter + 0.99 * error), Continue);
        assert_eq!(judge(&evidence, open_diameter + 1.01 * error), Converged);
    }
    let whole_pool = Evidence { pool_rows: 2000, ..SURE };
    assert_verdict(Evidence { open_diameter: 0.00999, ..whole_pool }, Converged);
    assert_verdict(Evidence { open_diameter: 0.01, ..whole_pool }, Continue);
}

#[test]
fn one_class_is_an_outcome_after_459_answers() {
    assert_verdict(among([[999, 458, 9], [0; 3]], SURE), Continue);
    for (count, verdict) in [(0, Continue), (458, Continue), (459, OneClass)] {
        assert_verdict(among([[count, count, 9], [0; 3]], SURE), verdict);
        assert_verdict(among([[0; 3], [count, count, 9]], SURE), verdict);
    }
}

#[test]
fn a_class_that_is_never_met_holds_up_the_stop_for_459_answers() {
    for (count, verdict) in [(258, Continue), (259, Converged)] {
        assert_verdict(among([[200, 200, 5], [0; 3], [count, count, 5]], SURE), verdict);
    }
    assert_verdict(among([[459, 459, 5], [0; 3], [0; 3]], SURE), OneClass);
}

#[test]
fn a_rare_class_counts_by_its_own_part_in_the_diameter() {
    let minority = |psi| {
        let class = |rows, psi| Tally { labels: 9, answers: 9, rows, psi };
        Census::of(&[class(495, 99_999), class(495, 99_999 - psi), class(10, psi)], SEARCH_ANSWERS)
            .minority
    };
    // It has 1% of the rows, and is a party to all of the disagreement, or to a quarter.
    assert!((minority(99_999) - 0.01).abs() < 1e-5);
    assert!((minority(24_999) - 0.04).abs() < 1e-5);
}

#[test]
fn a_committee_that_predicts_one_class_never_converges() {
    let unanimous = Evidence { open_diameter: 0.0, ..SURE };
    // The other class's labels look like noise only if they are outnumbered three to one.
    for (many, few, rows, verdict) in [
        (458, 9, 4096, Continue),
        (459, 9, 65_536, OneClass),
        (599, 200, 4096, Continue),
        (600, 200, 65_536, OneClass),
    ] {
        let evidence = among([[many, many, rows], [few, few, 0]], Evidence { rows, ..unanimous });
        assert_verdict(evidence, verdict);
        assert_verdict(Evidence { rows: rows - 1, ..evidence }, MoreRows);
        assert_verdict(Evidence { rows: 500, pool_rows: 500, ..evidence }, verdict);
    }
}

#[test]
fn rival_sets_must_be_less_likely_than_epsilon() {
    let rivals = |ambiguity, open_ambiguity| Evidence { ambiguity, open_ambiguity, ..SURE };
    assert_verdict(rivals(0.0099, 0.0099), Converged);
    assert_verdict(rivals(0.01, 0.01), Continue);
    assert_verdict(rivals(0.01, 0.0099), NothingLeftToAsk);
}

#[test]
fn doubt_on_skipped_rows_is_not_convergence() {
    assert_verdict(Evidence { unlabelled_diameter: 0.0099, ..SURE }, Converged);
    assert_verdict(Evidence { unlabelled_diameter: 0.01, ..SURE }, NothingLeftToAsk);
}

#[test]
fn designed_trials_stop_when_rival_sets_are_less_likely_than_epsilon() {
    for (labels, ambiguity, verdict) in [
        ([20, 9], 0.0099, Converged),
        ([20, 9], 0.01, Continue),
        ([20, 0], 0.0, OneClass),
        ([0, 0], 0.0, Continue),
    ] {
        assert_eq!(judge_trials(labels, 64, 4, ambiguity, 0.01), verdict);
    }
    assert_eq!(judge_trials([20, 9], 64, 4, 0.0, 0.0), Continue);
}
