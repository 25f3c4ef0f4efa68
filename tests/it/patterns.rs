//! Global flow models, the shared classifiers, FingerCode, classes, screening and the filters.

use std::sync::Arc;

use engine::analysis::{Analyser, Params, WholePrint};
use engine::flow::models::{Compressed, Extension, FlowModel, ModelKind, ModelParams, Observed};
use engine::flow::singular_orientation;
use engine::geometry::{Bounds, Orientation, Point};
use engine::learn::{
    Classifier, Example, Neighbours, Pairing, Perceptron, PerceptronParams, Stored, Svm, SvmParams,
    cross_validate,
};
use engine::matching::{Matcher, Probe, SearchOptions, Template};
use engine::pattern::{
    ClassModel, CodeParams, Design, Filtered, FingerCode, PatternFilter, Screening, classify,
};
use engine::print::{Field, FlowField, Markup, PatternClass, Print, SingularPoints};
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Sketch};
use engine::{formats, learn};
use image::{DynamicImage, GrayImage, Luma};
use lab::classic::{MatcherKind, Panel};
use lab::studies::{classes, indexing};

use crate::support::Scratch;

const SQUARE: Bounds = Bounds { min: Point::new(0.0, 0.0), max: Point::new(448.0, 448.0) };

fn of_class(number: u64) -> Finger {
    Finger::of_class(61, number, PatternClass::ALL[number as usize % 5])
}

fn a_loop() -> (SingularPoints, FlowField) {
    let points = SingularPoints {
        cores: vec![Point::new(203.0, 171.0)],
        deltas: vec![Point::new(309.0, 322.0)],
    };
    let flow =
        Field::from_fn(SQUARE, 16.0, |at| singular_orientation(&points, at).turned(0.1).doubled());
    (points, flow)
}

fn picture(level: impl Fn(u32, u32) -> u8) -> Print {
    let pixels = DynamicImage::from(GrayImage::from_fn(400, 400, |x, y| Luma([level(x, y)])));
    let scale = engine::print::Scale::new(500.0, engine::print::ScaleSource::File);
    Print { name: "picture".into(), pixels: Arc::new(pixels), scale }
}

/// With a few forks, since an image without minutiae is refused rather than flagged.
fn stripes() -> Print {
    picture(|x, y| {
        let (x, y) = (x as f32, y as f32);
        let fork = |k: i32| {
            let around = (y - 60.5 - 55.0 * k as f32).atan2(x - 70.5 - (k * 97 % 260) as f32);
            around * (-1.0_f32).powi(k)
        };
        (128.0 + 100.0 * (0.6 * x + 0.3 * y + (0..6).map(fork).sum::<f32>()).sin()) as u8
    })
}

#[test]
fn every_model_recovers_its_own_field() {
    let params = ModelParams::default();
    for number in [0, 2, 4] {
        let observed = Observed::new(&of_class(number).rolled(0).truth.flow).unwrap();
        for kind in ModelKind::ALL {
            let own = kind.fit(&observed, &params).field(SQUARE.padded(-64.0, 16.0), 16.0);
            let again = kind.fit(&Observed::new(&own).unwrap(), &params);
            let residuals: Vec<f32> = again.residuals(&own).cells.into_iter().flatten().collect();
            let mean = residuals.iter().sum::<f32>() / residuals.len() as f32;
            // Compression throws most of the field away.
            let limit = if kind == ModelKind::CompressedFomfe { 2.0 } else { 1.0 };
            assert!(mean < limit, "{kind:?} on class {number}: {mean}°");
        }
    }
}

#[test]
fn the_equations_have_the_points_that_they_are_allowed() {
    let (truth, flow) = a_loop();
    let (observed, plane) = (Observed::new(&flow).unwrap(), SQUARE.padded(1e7, 1.0));
    for (kind, pairs) in [(ModelKind::Ode0, 0), (ModelKind::Ode2, 1), (ModelKind::Ode4, 2)] {
        let model = kind.fit(&observed, &ModelParams::default());
        let found = model.singular(plane);
        assert_eq!((model.parameters(), found.cores.len(), found.deltas.len()), (17, pairs, pairs));
    }
    for kind in [ModelKind::OdeConstrained, ModelKind::Rational] {
        let found = kind.fit(&observed, &ModelParams::default()).singular(SQUARE);
        assert!(found.cores[0].distance(truth.cores[0]) < 4.0, "{kind:?}: {found:?}");
        assert!(found.deltas[0].distance(truth.deltas[0]) < 4.0, "{kind:?}: {found:?}");
    }
}

#[test]
fn sparse_models_keep_only_the_terms_asked_for() {
    let (_, flow) = a_loop();
    let (observed, params) = (Observed::new(&flow).unwrap(), ModelParams::default());
    assert_eq!(ModelKind::Fomfe.fit(&observed, &params).parameters(), 2 * 121);
    for kind in [ModelKind::SparseFomfe, ModelKind::CompressedFomfe] {
        let [few, many] =
            [5, 30].map(|sparsity| kind.fit(&observed, &ModelParams { sparsity, ..params }));
        assert_eq!((few.parameters(), many.parameters()), (10, 60));
        assert!(many.error(&flow) < few.error(&flow).min(4.0));
    }
}

#[test]
fn a_flow_is_recovered_from_a_third_as_many_measurements_as_samples() {
    let (_, flow) = a_loop();
    let (observed, params) = (Observed::new(&flow).unwrap(), ModelParams::default());
    let compressed = Compressed::measure(&observed, &params);
    let (measurements, samples) = compressed.sizes();
    assert!(3 * measurements < samples, "{measurements} of {samples}");
    let error = compressed.recover(&params).error(&flow);
    assert!(error < ModelKind::SparseFomfe.fit(&observed, &params).error(&flow) + 3.0, "{error}");
    // With the samples gone, too few measurements must fail.
    let starved = ModelParams { oversampling: 0.3, ..params };
    assert!(Compressed::measure(&observed, &starved).recover(&params).error(&flow) > 3.0 * error);
}

#[test]
fn flow_takes_the_papers_own_values() {
    let scratch = Scratch::new();
    scratch.write_latent(1);
    let mut runs = 0;
    let mut flow = |options: &[&str]| {
        runs += 1;
        let out = format!("out{runs}");
        scratch.run(&[&["flow", "latents/l1.png", "--out", &out], options].concat()).exits(0);
        scratch.read(&format!("{out}/l1.csv"))
    };
    let linear = flow(&["--method", "sparse-fomfe", "--refinements", "0"]);
    assert!(linear != flow(&["--method", "sparse-fomfe"]));
    assert!(linear != flow(&["--method", "sparse-fomfe", "--as-published"]), "20 terms, not 30");
    let published = flow(&["--as-published"]);
    assert!(published == flow(&["--method", "ransac", "--as-published"]));
    assert!(published != flow(&["--method", "ransac"]));
}

#[test]
fn a_model_proposes_the_delta_beyond_the_edge() {
    let (truth, flow) = a_loop();
    let region = flow.map(|at, _| at.y < 280.0);
    let marked = SingularPoints { cores: truth.cores.clone(), deltas: vec![] };
    let extension = Extension::new(&flow, &region, &marked, ModelKind::Rational, 140.0).unwrap();
    assert!(extension.proposed.cores.is_empty());
    assert!(
        extension.proposed.deltas[0].distance(truth.deltas[0]) < 15.0,
        "{:?}",
        extension.proposed
    );
    let (inside, beyond) = (Point::new(100.0, 100.0), Point::new(104.0, 328.0));
    assert_eq!(extension.flow.sample(inside), [0.0; 2]);
    assert!(extension.flow.orientation(beyond).minus(flow.orientation(beyond)).abs() < 0.1);
}

#[test]
fn models_bear_one_cell_and_wild_marks() {
    assert!(Observed::new(&Field::from_fn(SQUARE, 16.0, |_| [0.0, f32::NAN])).is_none());
    let one = Field::from_fn(SQUARE, 16.0, |at| [f32::from(at == Point::new(8.0, 8.0)), 0.0]);
    let cores = vec![
        Point::new(8.0, 8.0),
        Point::new(1e9, f32::NAN),
        Point::new(9.0, 9.0),
        Point::new(40.0, 9.0),
    ];
    for kind in ModelKind::ALL {
        let observed = Observed::new(&one).unwrap();
        assert!(
            kind.fit(&observed, &ModelParams::default()).error(&one) < 5.0
                || kind == ModelKind::Ode4,
            "{kind:?}"
        );
        let marked = observed.with_marks(&SingularPoints { cores: cores.clone(), deltas: vec![] });
        assert!(kind.fit(&marked, &ModelParams::default()).error(&one).is_finite());
    }
}

#[test]
fn a_model_is_a_method() {
    let latent = of_class(2).latent(0, Grade::Good);
    let mut analyser = Analyser::new(latent.print.clone());
    for name in ["ode-constrained", "sparse-fomfe", "legendre"] {
        let params = Params { method: name.parse().unwrap(), ..Params::default() };
        let analysis = analyser.analyse(&latent.markup, &params, &Progress::default()).unwrap();
        let off = |at| {
            analysis.hypotheses[0]
                .flow
                .orientation(at)
                .minus(latent.truth.flow.orientation(at))
                .abs()
        };
        let errors: Vec<f32> = latent
            .truth
            .region
            .points()
            .filter(|&at| analysis.region.contains(at))
            .map(off)
            .collect();
        assert!(errors.iter().sum::<f32>() / (errors.len() as f32) < 0.25, "{name}");
    }
}

/// Three rings, which no straight line separates.
fn rings(offset: f32) -> Vec<Example> {
    let example = |index: usize| {
        let at = Point::new(0.3 + (index % 3) as f32, 0.0).rotated(index as f32 + offset);
        Example { features: vec![at.x, at.y], label: index % 3 }
    };
    (0..180).map(example).collect()
}

#[test]
fn the_classifiers_learn_curved_borders() {
    let (seen, progress) = (rings(0.0), Progress::default());
    let svm = |pairing| {
        Svm::train(&seen, &SvmParams { cost: 10.0, gamma: 1.0, pairing }, &progress).unwrap()
    };
    let params = PerceptronParams { rate: 0.03, epochs: 100, ..PerceptronParams::default() };
    let classifiers: [Box<dyn Classifier>; 4] = [
        Box::new(Neighbours::train(&seen, 3).unwrap()),
        Box::new(Perceptron::train(&seen, &params, &progress).unwrap()),
        Box::new(svm(Pairing::OneAgainstOne)),
        Box::new(svm(Pairing::OneAgainstRest)),
    ];
    for (index, classifier) in classifiers.iter().enumerate() {
        for example in rings(0.4) {
            assert_eq!(classifier.predict(&example.features), example.label, "classifier {index}");
            assert!((classifier.scores(&example.features).iter().sum::<f32>() - 1.0).abs() < 1e-4);
        }
    }
    assert_eq!(Neighbours::train(&seen[..1], 3), Err(learn::Error::TooFewClasses));
}

#[test]
fn cross_validation_never_trains_on_the_group_that_it_tests() {
    let items: Vec<u32> = (0..40).collect();
    let train = |seen: &[&u32]| Ok::<_, ()>(seen.iter().map(|&&item| item / 4).collect::<Vec<_>>());
    let answers = cross_validate(
        &items,
        |item| item / 4,
        3,
        train,
        |seen, item| (*item, seen.contains(&(item / 4))),
    );
    assert_eq!(answers.unwrap(), items.iter().map(|&item| (item, false)).collect::<Vec<_>>());
}

#[test]
fn a_damaged_model_is_refused() {
    let mut bytes = ClassModel::shipped().unwrap().to_bytes();
    assert_eq!(&ClassModel::from_bytes(&bytes).unwrap(), ClassModel::shipped().unwrap());
    assert!(ClassModel::from_bytes(&bytes[..bytes.len() - 1]).is_err());
    bytes[5000] ^= 1;
    assert!(ClassModel::from_bytes(&bytes).is_err());
}

#[test]
fn each_gabor_filter_answers_to_its_own_direction() {
    for filter in [0, 1, 5] {
        let along = Orientation::from_degrees(22.5 * filter as f32);
        let across = along.turned(std::f32::consts::FRAC_PI_2).unit();
        let grey = Field::from_fn(SQUARE, 1.0, |at| 0.3 * (at.dot(across) * 0.628).cos());
        let whole = WholePrint { grey, flow: Field::from_fn(SQUARE, 8.0, |_| along.doubled()) };
        let code = Filtered::new(&whole, SQUARE.centre(), 0.0, &CodeParams::MATCHING).code();
        let answers: Vec<f32> = (0..8).map(|index| code.values[(2, 3, index)]).collect();
        assert_eq!(learn::ranked(&answers)[0], filter, "{answers:?}");
    }
}

#[test]
fn turning_a_print_by_a_sector_shifts_its_fingercode() {
    let whole = WholePrint::of(&of_class(2).rolled(0).print, &Markup::default()).unwrap();
    let sizes = [CodeParams::MATCHING, CodeParams::CLASSIFICATION, CodeParams::KRISTENSEN]
        .map(|params| FingerCode::of(&whole, &params).unwrap().values.len());
    assert_eq!(sizes, [640, 192, 640]);
    let centre = CodeParams::MATCHING.centre(&whole).unwrap();
    let [upright, turned] = [0.0, 22.5_f32].map(|degrees| {
        Filtered::new(&whole, centre, degrees.to_radians(), &CodeParams::MATCHING).code()
    });
    assert!(turned.distance(&upright, 1) < 0.3 * turned.distance(&upright, 0));
}

#[test]
fn fingercode_ranks_a_finger_above_strangers() {
    let matcher = Panel::of(&[MatcherKind::FingercodePublished]);
    let codes = [2, 3, 4, 7].map(|number| {
        let finger = of_class(number);
        [0, 1]
            .map(|index| matcher.features(&finger.rolled(index).print, &Markup::default()).unwrap())
    });
    for (own, [probe, _]) in codes.iter().enumerate() {
        let scores = codes.each_ref().map(|[_, exemplar]| matcher.score(probe, exemplar));
        assert_eq!(learn::ranked(&scores)[0], own, "{scores:?}");
    }
}

#[test]
fn the_built_in_classifier_reads_prints_that_it_never_saw() {
    let right = |&number: &u64| {
        let finger = of_class(number);
        classify(&finger.rolled(0).print, &Markup::default()).unwrap().unwrap().class
            == finger.class()
    };
    assert!((0..20).filter(right).count() >= 17);
    let model = ClassModel::shipped().unwrap();
    let sketched = |&number: &u64| {
        let Sketch { class, flow } = Sketch::new(77, number);
        let whole = WholePrint { grey: flow.map(|_, _| 0.0), flow };
        model.classify(&whole).is_some_and(|found| found.class == class)
    };
    assert!((0..100).filter(sketched).count() >= 85);
}

#[test]
fn every_design_is_cross_validated() {
    let progress = Progress::default();
    let labelled = classes::Labelled::generated(25, 3, &Design::ALL, &progress).unwrap();
    let findings = classes::Study::new(labelled, 5, &progress).unwrap().findings(None, 0.0);
    let accuracy = findings.table("accuracy").unwrap();
    assert_eq!(accuracy.rows.len(), 7);
    for row in &accuracy.rows {
        assert!(row[1].parse::<f32>().unwrap() > 40.0, "{row:?}");
    }
    let counts = findings.table("confusion").unwrap().rows.iter().flat_map(|row| &row[1..]);
    assert_eq!(counts.map(|count| count.parse::<usize>().unwrap()).sum::<usize>(), 50);
}

#[test]
fn a_lab_trains_on_its_own_labels() {
    let scratch = Scratch::new();
    // The lab's labels differ from the true ones, so only its own model can give them back.
    let mut table = String::from("Print;Class\r\n");
    for (number, label) in
        [(2, "whorl"), (7, "W"), (12, "w"), (4, "Plain arch"), (9, "A"), (14, "A")]
    {
        scratch.write_print(&format!("p{number}.png"), &of_class(number).rolled(0), false);
        table += &format!("p{number};{label}\r\n");
    }
    scratch.write("labels.csv", table);
    scratch
        .run(&["train", "classes", "labels.csv", "--classifier", "svm", "--out", "own.model"])
        .exits(0)
        .says("6 prints");
    let classes =
        |more: &[&str]| scratch.run(&[&["classify", "--csv", "p2.png", "p4.png"], more].concat());
    assert_eq!(classes(&[]).exits(0).column(1), ["L", "W"]);
    assert_eq!(classes(&["--model", "own.model"]).exits(0).column(1), ["W", "A"]);
    assert_eq!(classes(&["--model", "own.model", "--reject", "1"]).exits(0).column(1), ["?", "?"]);
    classes(&["--model", "labels.csv"]).exits(1).says("not a pattern classifier");
    scratch.write("bad.csv", "print,class\np2,loop\n");
    scratch.run(&["train", "classes", "bad.csv", "--out", "x.model"]).exits(1).says("`loop`");
}

#[test]
fn a_trained_classifier_bins_a_search_and_says_what_it_left_out() {
    let scratch = Scratch::new();
    let mut table = String::from("print,class\n");
    for number in [2, 7, 12, 3, 8, 13, 4, 9] {
        let finger = of_class(number);
        scratch.rolled(&format!("prints/p{number}.png"), &finger, 0);
        table += &format!("prints/p{number}.png,{}\n", finger.class().letter());
    }
    scratch.write("labels.csv", table);
    scratch.rolled("again.png", &of_class(2), 1);
    scratch.run(&["enroll", "g.db", "prints"]).exits(0);
    let train =
        ["train", "classes", "labels.csv", "--classifier", "kristensen", "--out", "svm.model"];
    scratch.run(&train).exits(0);
    let search = |probe: &str| {
        scratch.run(&[
            "search",
            "g.db",
            probe,
            "--class-model",
            "svm.model",
            "--quick",
            "--csv",
            "--hypotheses",
            "1",
        ])
    };
    let binned =
        search("again.png").exits(0).says("class L").says("3 searched, 0 skipped, 5 left out");
    assert_eq!((binned.column(2).len(), binned.column(2)[0].as_str()), (3, "p2"));
    // Minutiae alone have no class, so nothing may be left out.
    let bare = scratch.write_minutiae([2]);
    let search = ["search", "g.db", "--class-model", "svm.model", "--quick"];
    scratch
        .run_on(&search, &bare)
        .exits(0)
        .says("gave the latent none")
        .says("8 searched, 0 skipped, 0 left out");
}

#[test]
fn kristensens_filters_take_the_period_of_the_ridges() {
    let grey = Field::from_fn(SQUARE, 1.0, |at| 0.3 * (at.y * std::f32::consts::TAU / 7.5).cos());
    let whole = WholePrint { grey, flow: Field::from_fn(SQUARE, 8.0, |_| [1.0, 0.0]) };
    let [his, fixed] = [CodeParams::KRISTENSEN, CodeParams::MATCHING]
        .map(|params| Filtered::new(&whole, SQUARE.centre(), 0.0, &params).period);
    assert!((his - 7.5).abs() < 0.3 && fixed == 10.0, "{his}");
}

#[test]
fn screening_tells_prints_from_other_images() {
    let likeness = |print: &Print| Screening::of(print, &Markup::default()).unwrap().fingerprint;
    for finger in (0..5).map(of_class) {
        assert!(likeness(&finger.rolled(0).print) > 0.5 && likeness(&finger.plain(0).print) > 0.5);
    }
    let noise =
        picture(|x, y| (x * 400 + y).wrapping_mul(2_654_435_761).wrapping_pow(3).to_be_bytes()[0]);
    let checks = picture(|x, y| if (x / 12 + y / 12) % 2 == 0 { 30 } else { 220 });
    for (index, other) in [&stripes(), &noise, &checks].iter().enumerate() {
        assert!(likeness(other) < 0.5, "image {index}");
    }
    assert!(
        engine::analysis::WholePrint::of(&noise, &Markup::default()).is_err(),
        "noise has no class"
    );
}

#[test]
fn screen_reports_and_enrolment_flags() {
    let scratch = Scratch::new();
    scratch.write_print("finger.png", &of_class(2).rolled(0), false);
    formats::write_image(&scratch.path("stripes.png"), &stripes().pixels, Some(500.0)).unwrap();
    formats::write_image(&scratch.path("blank.png"), &picture(|_, _| 255).pixels, Some(500.0))
        .unwrap();
    let scores = scratch.run(&["screen", "--csv", "finger.png", "stripes.png"]).exits(0).column(1);
    assert!(scores[0].parse::<f32>().unwrap() > 0.5 && scores[1].parse::<f32>().unwrap() < 0.5);
    scratch.write(
        "finger.markup.ron",
        "Markup(roi: [(200.0, 200.0), (203.0, 200.0), (203.0, 203.0)])",
    );
    for (command, file) in
        [("classify", "blank.png"), ("screen", "blank.png"), ("screen", "finger.png")]
    {
        assert!(
            scratch.run(&[command, "--csv", file]).exits(1).says("Too little").rows().is_empty()
        );
    }
    std::fs::remove_file(scratch.path("finger.markup.ron")).unwrap();
    // A marked region gets the stripes past the extractor.
    scratch.write(
        "stripes.markup.ron",
        "(roi: [(20.0, 20.0), (380.0, 20.0), (380.0, 380.0), (20.0, 380.0)])",
    );
    scratch.run(&["enroll", "g", "finger.png", "stripes.png"]).says("may not be a fingerprint");
}

#[test]
fn the_filters_keep_mates_and_drop_most_strangers() {
    let study = indexing::Study::generated(15, 5, &Progress::default()).unwrap();
    let [searched, kept] = study.passing(indexing::Limits::default());
    assert!(searched.share() < 0.35 && kept.share() == 1.0, "{searched:?} {kept:?}");
}

#[test]
fn a_latent_keeps_every_class_that_it_might_be() {
    let filter = PatternFilter { bins: true, flow: true, ..PatternFilter::default() };
    for finger in (0..5).map(of_class) {
        let key =
            Template::extract(&finger.rolled(0).print, &Markup::default()).unwrap().index_key();
        let latent = finger.latent(0, Grade::Good);
        let analysis = Analyser::new(latent.print).analyse(
            &latent.markup,
            &Params::default(),
            &Progress::default(),
        );
        let query =
            Probe::new(&analysis.unwrap(), &SearchOptions::default()).unwrap().index_query();
        assert!(filter.admits(query.as_ref(), &key.unwrap()), "{:?}", finger.class());
    }
}

#[test]
fn a_filtered_search_says_so() {
    let scratch = Scratch::new();
    for number in [0, 2, 3, 4] {
        scratch.write_print(&format!("known/f{number}.png"), &of_class(number).rolled(0), false);
    }
    scratch.write_print("probe.png", &of_class(3).rolled(1), false);
    scratch.run(&["enroll", "g", "known"]).exits(0);
    let search = |more: &[&str]| {
        scratch.run(&[&["search", "--csv", "g", "probe.png"], more].concat()).exits(0)
    };
    search(&[]).says("no filter; 4 searched");
    let filtered =
        search(&["--bins", "--fomfe"]).says("classes that the latent might be").says("1 searched");
    assert_eq!(filtered.column(2), ["f3"]);
    assert_eq!(search(&["--class", "W"]).says("possible class W").column(2), ["f4"]);
}

#[cfg(feature = "gui")]
#[test]
fn the_window_extends_the_flow_and_shows_the_models() {
    let mut window = crate::driver::Window::open(None);
    window.settle().click("Extend the flow").settle();
    assert!(window.shows("Fit inside the region"));
    window.click("Lab").click("Flow models").settle();
    assert!(window.shows("Sparse Fourier series") && !window.shows("ode-"));
    assert!(window.shows("numbers follow the flow to") && window.shows("Fingerprint-ness"));
    window.click("FingerCode").settle();
    assert!(window.shows("Code at 157.5°") && window.shows("A slip of one ridge"));
}
