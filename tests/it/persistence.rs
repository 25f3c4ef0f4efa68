//! The two-level models of genuine scores.

use engine::progress::Progress;
use engine::synth::Finger;
use lab::studies::persistence::{
    Covariate, Error, Fingers, ModelName, Options, Published, Scores, Simulation, Study,
};

use crate::support::Scratch;

fn simulated(subjects: usize, truth: Published) -> Scores {
    Simulation { subjects, truth, ..Simulation::default() }.scores()
}

fn study(scores: &Scores, options: Options) -> Study {
    Study::run(scores, &options, &Progress::default()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], share: f64) {
    let close = found.len() == expected.len()
        && found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() < share);
    assert!(close, "{found:?} against {expected:?}");
}

/// The expected values are those of `benches/peers/mixed_models.py` on the same table.
#[test]
fn the_fits_agree_with_independent_ones() {
    let study = study(
        &simulated(150, Published::D),
        Options { threshold: Some(-2.0), ..Options::default() },
    );
    assert_close(
        &study.linear.fit.parameters(),
        &[0.0543044, -0.039533, 0.755023, 1.20366, -0.0162595, 0.00101485],
        2e-4,
    );
    let deviances: Vec<f64> =
        study.compared.iter().map(|(_, fit)| fit.as_ref().unwrap().deviance).collect();
    assert_close(
        &deviances,
        &[12247.86, 12177.57, 12108.99, 11517.56, 12173.05, 12176.59, 11279.46],
        1e-6,
    );
    assert_close(
        &study.decision.unwrap().unwrap().fit.parameters(),
        &[5.17151, -0.199459, 9.7592, -0.346363, 0.0141179],
        2e-4,
    );

    let fit = &study.linear.fit;
    assert_close(
        &[fit.aic() - fit.deviance, fit.bic() - fit.deviance],
        &[12.0, 6.0 * (fit.observations as f64).ln()],
        1e-9,
    );
}

#[test]
fn the_published_parameters_are_recovered_from_data_drawn_with_them() {
    for truth in Published::ALL {
        let study = study(
            &simulated(2000, truth),
            Options { model: truth.model(), bootstrap: 100, ..Options::default() },
        );
        let bootstrap = study.linear.bootstrap.as_ref().unwrap();
        for (index, (found, published)) in
            study.linear.fit.parameters().into_iter().zip(truth.parameters()).enumerate()
        {
            let [low, high] = bootstrap.interval(|fit| fit.parameters()[index]).unwrap();
            // The interval is about four standard errors wide.
            assert!(
                (found - published).abs() < high - low,
                "{truth:?} {index}: {found} against {published}"
            );
        }
        let best = study
            .compared
            .iter()
            .min_by(|a, b| a.1.as_ref().unwrap().bic().total_cmp(&b.1.as_ref().unwrap().bic()));
        assert_eq!(best.unwrap().0, truth.model());
    }
}

#[test]
fn the_bootstrap_agrees_with_the_standard_error_on_any_number_of_threads() {
    let scores = simulated(100, Published::BT);
    let options = Options { bootstrap: 400, threshold: Some(-1.5), ..Options::default() };
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| study(&scores, options.clone()))
    };
    let study = on(1);
    assert_eq!(study.findings().tables, on(3).findings().tables);
    for estimate in [&study.linear, study.decision.as_ref().unwrap().as_ref().unwrap()] {
        let [low, high] =
            estimate.bootstrap.as_ref().unwrap().interval(|fit| fit.fixed[1]).unwrap();
        assert_close(&[(high - low) / 3.92], &[estimate.fit.combination(&[0.0, 1.0]).1], 0.25);
    }
}

#[test]
fn the_bootstrap_counts_its_fits_and_stops_when_cancelled() {
    let (scores, progress) = (simulated(300, Published::BT), Progress::default());
    let options = Options { bootstrap: 1_000_000, ..Options::default() };
    let outcome = std::thread::scope(|scope| {
        let running = scope.spawn(|| Study::run(&scores, &options, &progress));
        while progress.counts().0 < 50 && !running.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        progress.cancel();
        running.join().unwrap()
    });
    assert_eq!(outcome.unwrap_err().to_string(), "cancelled");
    assert!(progress.counts().0 < progress.counts().1);
}

#[test]
fn a_subject_whose_scores_fall_steeply_is_the_first_outlier() {
    let mut scores = simulated(200, Published::BT);
    for pair in scores.pairs.iter_mut().filter(|pair| pair.subject == 41) {
        pair.score -= 0.8 * pair.get(Covariate::Interval).unwrap();
    }
    let findings = study(&scores, Options::default()).findings();
    let first = &findings.table("outliers").unwrap().rows[0];
    assert_eq!(
        (first[0].as_str(), first[5].as_str()),
        ("S00042", "slope on interval is far below the rest")
    );
    assert_eq!(findings.table("subjects").unwrap().rows.len(), 200);
}

#[test]
fn ten_fingers_are_fused_by_their_sum() {
    let mut scores =
        Simulation { subjects: 40, ten_fingers: true, ..Simulation::default() }.scores();
    let sum: f64 = scores.pairs[10..20].iter().map(|pair| pair.score).sum();
    scores.pairs.remove(3);
    let (fused, notes) = scores.select(Fingers::Fused).unwrap();
    assert_close(&[fused.pairs[0].score], &[sum], 1e-12);
    assert!(notes[1].starts_with("9 scores are left out"), "{notes:?}");
    let with_quality =
        Options { fingers: Fingers::Fused, model: ModelName::D, ..Options::default() };
    assert!(matches!(
        Study::run(&scores, &with_quality, &Progress::default()),
        Err(Error::FusedQuality)
    ));
    assert!(
        scores
            .select(Fingers::Usual)
            .unwrap()
            .0
            .pairs
            .iter()
            .all(|pair| pair.finger == "2".parse().ok())
    );
}

/// Eight subjects with `visits` scores each.
fn small_table(visits: u32, score: impl Fn(f64, f64) -> f64) -> String {
    let rows = (0..8 * visits).map(|row| (row / visits, row % visits + row / visits % 3));
    let rows = rows.map(|(subject, years)| {
        format!("s{subject},{years},{}\n", score(f64::from(subject), f64::from(years)))
    });
    format!("subject,interval,score\n{}", rows.collect::<String>())
}

fn noisy(subject: f64, years: f64) -> f64 {
    subject + (subject * 7.0 + years * years).sin()
}

#[test]
fn what_cannot_be_fitted_gets_its_cause_and_no_number() {
    let scratch = Scratch::new();
    let exact = |subject: f64, years: f64| subject.sin() - subject.cos() * years;
    for (content, option, cause) in [
        (small_table(5, noisy).replace("interval", "years"), "--model=BT", "no column `interval`"),
        (small_table(5, noisy), "--model=BA", "no column `age`"),
        (small_table(5, noisy), "--fused", "no column `finger`"),
        (small_table(1, noisy), "--model=BT", "too few visits a subject"),
        (small_table(1, noisy), "--model=A", "too few visits a subject"),
        (small_table(5, exact), "--model=BT", "did not converge"),
        (small_table(5, |_, _| 3.3), "--model=BT", "did not converge"),
        (
            small_table(5, |subject, years| 1e200 * noisy(subject, years)),
            "--model=BT",
            "not a usable number",
        ),
        (small_table(5, noisy) + "s1,2,high\n", "--model=BT", "line 42"),
        ("subject,interval,score\n".into(), "--model=BT", "no scores"),
        (
            "print,subject,date\na,1,2020-01-01\nb,2,2021-01-01\n".into(),
            "--model=BT",
            "one visit a subject",
        ),
        ("print,subject,date\na,1,01/02/2020\n".into(), "--model=BT", "year first"),
    ] {
        scratch.write("t.csv", content);
        assert_eq!(
            scratch.run(&["stats", "persistence", "t.csv", option]).exits(1).says(cause).stdout,
            ""
        );
    }
}

#[test]
fn a_decision_that_cannot_be_modelled_leaves_the_linear_model_standing() {
    let scratch = Scratch::new();
    scratch.write("t.csv", small_table(6, |subject, years| 0.1 * noisy(subject, years) - years));
    for (threshold, cause) in [("-100", "every pair is accepted"), ("-3.1", "did not converge")] {
        let run = scratch
            .run(&["stats", "persistence", "t.csv", "--threshold", threshold])
            .exits(1)
            .says(cause);
        assert!(run.stdout.contains("The score by time") && !run.stdout.contains("Log odds"));
    }
}

#[test]
fn saved_scores_give_the_same_fit_as_a_spreadsheet_saves_them() {
    let scratch = Scratch::new();
    let models = |source: &[&str]| {
        scratch
            .run(&[&["stats", "persistence", "--csv", "--table", "models"], source].concat())
            .exits(0)
    };
    let first = models(&["--simulate", "60", "--save-scores", "s.csv", "--plot", "trend.png"])
        .says("simulated data")
        .rows();
    let saved = String::from_utf8(scratch.read("s.csv"))
        .unwrap()
        .to_uppercase()
        .replace(',', ";")
        .replace('.', ",");
    scratch.write("saved.csv", format!("\u{feff}Scores by year\n\n{saved}").replace('\n', "\r\n"));
    assert_eq!(models(&["saved.csv"]).rows(), first);
    assert!(image::open(scratch.path("trend.png")).is_ok());
}

#[test]
fn dated_prints_are_scored_in_pairs() {
    let scratch = Scratch::new();
    let mut table = String::from("print,subject,date,born\n");
    for (subject, visit) in (0..4).flat_map(|subject| (0..3).map(move |visit| (subject, visit))) {
        scratch.rolled(&format!("p{subject}{visit}.png"), &Finger::new(9, subject), visit);
        table +=
            &format!("p{subject}{visit},{subject},{}-06-01,1990/6/1\n", 2010 + visit * (visit + 1));
    }
    scratch.write("t.csv", table);
    scratch
        .run(&["stats", "persistence", "t.csv", "--model", "A", "--save-scores", "s.csv"])
        .exits(0);
    let scores = Scores::read(&scratch.path("s.csv"), None, &Progress::default()).unwrap();
    let of = |covariate| {
        scores.pairs[..3].iter().map(|pair| pair.get(covariate).unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(scores.pairs.len(), 12);
    assert_close(&of(Covariate::Interval), &[2.0, 6.0, 4.0], 0.01);
    assert_close(&of(Covariate::Age), &[22.0, 26.0, 26.0], 0.01);
    assert!(of(Covariate::Quality).iter().all(|quality| (1.0..=5.0).contains(quality)));
}
