//! What the practice case and its evaluation set are there to show.

use std::sync::LazyLock;

use casework::{Case, MarkId, Placing, practice};
use engine::analysis::{Analyser, Method, Params};
use engine::evaluation::{self, Setup, Trial};
use engine::gallery::{Gallery, Latent, SearchRequest};
use engine::geometry::Point;
use engine::progress::Progress;

static CASE: LazyLock<Case> = LazyLock::new(|| practice::case("Ana").unwrap());
static GALLERY: LazyLock<Gallery> =
    LazyLock::new(|| practice::gallery(&Progress::default()).unwrap());

/// With its first core moved by 2 mm, in one of four directions.
fn misplaced(mut latent: Latent, way: usize) -> Latent {
    let step = Point::new(40.0, 0.0).rotated(way as f32 * std::f32::consts::FRAC_PI_2);
    latent.markup.cores.iter_mut().take(1).for_each(|core| *core = *core + step);
    latent
}

#[test]
fn the_hypotheses_on_offer_are_few_differ_and_account_for_all_the_rest() {
    let Latent { print, markup, .. } = CASE.latent(MarkId(0)).unwrap();
    let mut analyser = Analyser::new(print.unwrap());
    for method in [Method::Learned, Method::Ransac] {
        let params = Params { method, ..Params::default() };
        let analysis = analyser.analyse(&markup, &params, &Progress::default()).unwrap();
        let rivals = analysis.rivals();
        assert!((2..=3).contains(&rivals.len()) && rivals[0].hypothesis == 0, "{rivals:?}");
        let variants: usize = rivals.iter().map(|rival| rival.variants.len()).sum();
        assert_eq!((rivals.len() + variants, analysis.hypotheses.len()), (10, 10));
        let least = if method == Method::Learned { 0.7 } else { 0.15 };
        assert!(analysis.departure(0, rivals[1].hypothesis).unwrap().share >= least, "{method}");
        assert_eq!(analysis.departure(0, 0).unwrap().share, 0.0);
    }
}

#[test]
fn the_working_is_that_of_the_hypothesis_itself() {
    let Latent { print, markup, .. } = CASE.latent(MarkId(0)).unwrap();
    let (mut analyser, progress) = (Analyser::new(print.unwrap()), Progress::default());
    for method in Method::FOR_CASEWORK {
        let params = Params { method, ..Params::default() };
        let first = analyser.working(&markup, &params, 0, &progress).unwrap();
        let analysis = analyser.analyse(&markup, &params, &progress).unwrap();
        assert_eq!(first.consensus, analysis.hypotheses[0].consensus);
        for (index, hypothesis) in analysis.hypotheses.iter().enumerate().take(3) {
            let working = analyser.working(&markup, &params, index, &progress).unwrap();
            assert_eq!(working.region, analysis.marks[hypothesis.mark].region);
            assert_eq!(working.groups.concat().len(), working.elements.len());
            assert_eq!(working.source.is_some(), method.runs_trials());
            if let Some(trial) = working.source.map(|source| &working.trials[source]) {
                assert_eq!(trial.fit.as_ref().unwrap().support, hypothesis.support);
                assert!(trial.sample.len() > 15);
                assert!(trial.refused.iter().all(|index| !trial.sample.contains(index)));
            }
        }
        assert!(analyser.working(&markup, &params, 10, &progress).is_err());
    }
}

#[test]
fn a_misplaced_core_costs_the_poor_practice_mark_its_first_place() {
    let mark = CASE.latents().last().unwrap().id;
    let (latent, mate) = (CASE.latent(mark).unwrap(), practice::mate(&CASE, mark).unwrap());
    let rank = |latent: &Latent| {
        let query = SearchRequest::default().query(latent, &Progress::default()).unwrap();
        Placing::in_gallery(&GALLERY, &query, &mate).unwrap().rank
    };
    let moved = [0, 1, 2, 3].map(|way| rank(&misplaced(latent.clone(), way)));
    println!("{moved:?}");
    assert_eq!(rank(&latent), 1);
    assert!(moved.iter().filter(|&&rank| rank > 1).count() >= 2, "{moved:?}");
}

/// Prints the practice set's figures of `docs/figures.md`.
#[test]
#[ignore = "searches the whole set five times"]
fn the_practice_set_has_a_rising_cmc() {
    let trials: Vec<Trial> =
        practice::trials().into_iter().filter(|it| it.mate.is_some()).collect();
    let run = |method, moves_cores: bool| {
        let params = Params { method, ..Params::default() };
        let request = SearchRequest { params, top: 50, ..SearchRequest::default() };
        let load = |trial: &Trial| {
            let (latent, way) =
                (practice::trial_latent(trial)?, trials.iter().position(|it| it == trial));
            Ok(if moves_cores { misplaced(latent, way.unwrap()) } else { latent })
        };
        let setup = Setup { request, ..Setup::default() };
        let outcomes =
            evaluation::run_with(&GALLERY, &trials, &setup, load, &Progress::default(), |_| ())
                .unwrap();
        for (group, cmc) in evaluation::cmc_by_group(&outcomes) {
            let found = [1, 5, 20].map(|rank| cmc.at(rank).count);
            println!("{method}, cores moved: {moves_cores}, {group}: {found:?} of {}", cmc.mated());
        }
        outcomes
    };
    run(Method::None, false);
    for method in [Method::Ransac, Method::Learned] {
        let (placed, moved) = (run(method, false), run(method, true));
        let rank = |outcome: &evaluation::Outcome| outcome.rank.unwrap_or(usize::MAX);
        let count = |order| {
            placed.iter().zip(&moved).filter(|(a, b)| rank(b).cmp(&rank(a)) == order).count()
        };
        let [worse, better] = [std::cmp::Ordering::Greater, std::cmp::Ordering::Less].map(count);
        let kept = placed.iter().zip(&moved).filter(|(a, _)| rank(a) == 1);
        let mut kept: Vec<f32> =
            kept.filter_map(|(a, b)| Some(b.mate_score? / a.mate_score?)).collect();
        kept.sort_by(f32::total_cmp);
        println!(
            "{method}: {worse} fall and {better} rise; median score kept {:.2}",
            kept[kept.len() / 2]
        );
        let cmc = &evaluation::cmc_by_group(&placed)[0].1;
        assert!(cmc.at(1).count < cmc.at(20).count && cmc.at(1).share() < 0.95);
    }
}
