//! Commands, undo and the rules of ACE-V.

use casework::{
    Adjustments, Alignment, Change, Gyro, Pair, Settings, Standing, Steps, count_ridges,
};
use proptest::prelude::*;

use super::*;

#[test]
fn undo_takes_an_edit_back_and_the_journal_keeps_both() {
    let (mut case, mark, _) = searched_case();
    let (before, lines) = (case.mark(mark).unwrap().clone(), case.journal().lines().to_vec());
    mark_up(&mut case, mark, View::Original, |markup| markup.cores.push(Point::new(9.0, 9.0)));
    let after = case.mark(mark).unwrap().clone();
    case.apply(Command::Undo).unwrap();
    assert_eq!(case.mark(mark).unwrap(), &before);
    case.apply(Command::Redo).unwrap();
    assert_eq!(case.mark(mark).unwrap(), &after);
    refused(case.apply(Command::Redo), "nothing to redo");
    assert_eq!(case.revision(), lines.len() + 3);
    assert!(case.journal().lines().starts_with(&lines));
    assert!(case.log.iter().all(|step| step.stamp.examiner == "First Examiner"));
}

#[test]
fn changes_after_the_snapshot_turn_orange_and_say_who_made_them_on_what() {
    let (mut case, mark, _) = searched_case();
    case.examiner = "Second".into();
    mark_up(&mut case, mark, View::Enhanced, |markup| markup.minutiae[1] = minutia(200.0, 160.0));
    let now = case.mark(mark).unwrap();
    let colours: Vec<_> = now.markup().minutiae.iter().map(|each| case.gyro(now, each)).collect();
    assert_eq!(colours, [Gyro::Green, Gyro::Orange]);
    let (added, removed) = (minutia(200.0, 160.0), minutia(250.0, 170.0));
    assert_eq!(case.late_changes(now), [Change::Added(added), Change::Removed(removed)]);
    let placed: Vec<_> =
        now.findings.placements.iter().map(|each| (&*each.examiner, each.view)).collect();
    assert_eq!(placed, [("First Examiner", View::Original), ("Second", View::Enhanced)]);
}

#[test]
fn viewing_snapshots_and_undo_cannot_unsee() {
    let mut case = Case::new("A", Purpose::Casework).unwrap();
    let [mark, against] =
        [9.0, 10.0].map(|period| case.add_latent(evidence("mark", period)).unwrap());
    case.edit(mark, Edit::Value(Some(Value::ExclusionOnly))).unwrap();
    assert!(case.snapshots.is_empty());
    case.apply(Command::View { mark, against }).unwrap();
    case.apply(Command::Undo).unwrap();
    assert_eq!(case.snapshots[&mark].findings.value, Some(Value::ExclusionOnly));
    assert!(case.snapshots.contains_key(&against) && case.viewing(mark, against).is_some());
}

#[test]
fn conclusions_need_a_viewing_the_labs_scale_and_a_reason() {
    let (mut case, mark, listed) = searched_case();
    let against = listed[0];
    let say = |conclusion| Edit::Compare {
        against,
        comparison: Comparison { conclusion: Some(conclusion), ..Comparison::default() },
    };
    refused(case.edit(mark, say(Conclusion::Exclusion)), "view the exemplar");
    refused(case.edit(mark, Edit::Exclude(vec![against])), "view the exemplar");
    case.apply(Command::View { mark, against }).unwrap();
    assert_eq!(case.conclusion(mark, against), None);
    refused(case.edit(mark, say(Conclusion::Inconclusive)), "say why");
    refused(case.edit(mark, say(Conclusion::SupportForSame)), "not on this case's scale");
    case.apply(Command::Settings(Settings { steps: Steps::Five, ..Settings::default() })).unwrap();
    case.edit(mark, say(Conclusion::SupportForSame)).unwrap();
    refused(case.apply(Command::Settings(Settings::default())), "this scale lacks");
}

#[test]
fn none_of_these_leaves_the_unviewed_alone() {
    let (mut case, mark, listed) = searched_case();
    conclude(&mut case, mark, listed[0], Conclusion::Inconclusive);
    case.apply(Command::View { mark, against: listed[2] }).unwrap();
    assert_eq!(case.none_of_these(mark).unwrap(), 2);
    let said: Vec<_> = listed.iter().map(|&id| case.conclusion(mark, id)).collect();
    assert_eq!(said, [Some(Conclusion::Inconclusive), None, Some(Conclusion::Exclusion), None]);
    conclude(&mut case, mark, listed[1], Conclusion::Identification);
    relabel(&mut case, listed[3], "Suspect 1", "");
    case.apply(Command::View { mark, against: listed[3] }).unwrap();
    case.none_of_these(mark).unwrap();
    assert_eq!(case.conclusion(mark, listed[3]), None, "it may show the identified finger");
}

#[test]
fn a_signature_stands_until_the_substance_changes() {
    let (mut case, mark, listed) = searched_case();
    conclude(&mut case, mark, listed[0], Conclusion::Identification);
    case.edit(mark, Edit::Value(Some(Value::ExclusionOnly))).unwrap();
    refused(case.sign(mark, "", None), "cannot be identified");
    case.apply(Command::Undo).unwrap();
    sign(&mut case, mark);
    refused(case.apply(Command::Undo), "nothing to undo");
    case.edit(mark, Edit::Develop(vec![engine::print::Operation::Invert.into()])).unwrap();
    assert_eq!(case.standing(mark), Standing::Unverified);
    conclude(&mut case, mark, listed[0], Conclusion::Inconclusive);
    assert_eq!(case.standing(mark), Standing::Draft);
    assert_eq!(case.opinion(mark).unwrap().conclusion(listed[0]), Some(Conclusion::Identification));
}

#[test]
fn a_blind_list_is_shuffled_and_nameless_until_revealed() {
    let firsts = (0..24).map(|_| {
        let (mut case, mark, _) = searched_case();
        case.apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() }))
            .unwrap();
        let blind = case.candidates(mark);
        assert!(
            blind.iter().all(|each| each.listed.is_none() && each.name.starts_with("Candidate"))
        );
        case.apply(Command::Reveal(mark)).unwrap();
        assert_eq!(case.candidates(mark)[0].listed, Some((1, 87.25)));
        blind[0].id
    });
    assert!(firsts.collect::<std::collections::BTreeSet<_>>().len() > 1);
}

#[test]
fn elimination_prints_stay_inside_their_case() {
    let (mut case, mark, _) = searched_case();
    let source =
        Exemplar { subject: "Householder".into(), elimination: true, ..Exemplar::default() };
    let prints =
        [7.0, 8.0].map(|period| case.add_exemplar(evidence("h", period), source.clone()).unwrap());
    refused(case.build_comparison(mark, prints[0]), "stay inside");
    assert!(!case.exercise(mark, None, false, 9).candidates.contains(&prints[0]));
}

#[test]
fn a_processed_copy_is_displayed_and_the_original_stays() {
    let (mut case, mark, _) = searched_case();
    let other_size = Evidence::of_print(PRINTS.0.print.clone()).unwrap();
    refused(case.attach(mark, other_size, "cropped".into()), "width and height");
    case.attach(mark, evidence("copy", 20.0), "dodged".into()).unwrap();
    assert!(case.source(mark).unwrap().pixels == stripes("", 20.0).pixels);
    assert!(case.print(mark).unwrap().pixels == stripes("", 9.0).pixels);
}

#[test]
fn ridges_are_counted_between_two_places_at_any_scale() {
    let count = |print: &Print, from: f32, to: f32| {
        count_ridges(print, &Default::default(), Point::new(from, 100.0), Point::new(to, 130.0))
    };
    // Ridges lie at 5, 15, 25 and so on.
    assert_eq!(count(&stripes("", 10.0), 105.0, 175.0), 6);
    assert_eq!(count(&stripes("", 10.0), 100.0, 170.0), 7);
    assert_eq!(count(&stripes("", 10.0), 900.0, 970.0), 0);
    let fine = Print { scale: Scale::new(1000.0, ScaleSource::File), ..stripes("", 20.0) };
    assert_eq!(count(&fine, 110.0, 250.0), 6);
}

#[test]
fn the_cases_own_prints_are_ranked_and_paired_without_a_gallery() {
    let (latent, rolled) = &*PRINTS;
    let mut case = Case::new("A", Purpose::Casework).unwrap();
    let marked =
        Evidence::of_print(latent.print.clone()).unwrap().with_markup(latent.markup.clone());
    let mark = case.add_latent(marked).unwrap();
    let mut add = |print: Print| {
        case.add_exemplar(Evidence::of_print(print).unwrap(), Exemplar::default()).unwrap()
    };
    add(Print { scale: None, ..stripes("unscaled", 9.0) });
    let [.., mate] = [2, 1, 0].map(|index| add(rolled[index].print.clone()));
    let search = super::worklist::ranked(&mut case, mark);
    assert_eq!((search.candidates[0].exemplar, search.size), (mate, 3));
    assert!(search.parameters.contains("unscaled (Scale unknown"));
    let pairs = case.propose_pairs(mark, mate, &Default::default()).unwrap();
    let is_true = |pair: &&Pair| {
        rolled[0].truth.to_image(latent.truth.to_finger(pair.mark)).distance(pair.exemplar) < 15.0
    };
    assert!(pairs.len() >= 5 && pairs.iter().filter(is_true).count() * 10 >= pairs.len() * 8);
    assert!(case.mark(mark).unwrap().comparisons.is_empty());
}

proptest! {
    #[test]
    fn alignment_lays_pairs_level_however_either_side_is_shown(
        turn in -3.0f32..3.0, rotation in -180f32..180.0, mirrored: [bool; 2],
    ) {
        let [mark, exemplar] = mirrored.map(|mirrored| Adjustments { mirrored, rotation });
        let flip = if mirrored[0] == mirrored[1] { 1.0 } else { -1.0 };
        let pairs = [(10.0, 20.0), (90.0, 35.0), (40.0, 120.0)].map(|(x, y)| {
            Pair::new(Point::new(x, y), Point::new(x * flip, y).rotated(turn) + Point::new(300.0, 200.0))
        });
        let alignment = Alignment::fit(&pairs, &mark, &exemplar);
        let shown = Comparison { alignment, ..Comparison::default() }.exemplar_display(&mark, &exemplar);
        let anchor = alignment.unwrap().anchor;
        for pair in pairs {
            let (left, right) = (mark.turn(pair.mark - anchor.mark), shown.turn(pair.exemplar - anchor.exemplar));
            prop_assert!(left.distance(right) < 0.01);
        }
    }
}
