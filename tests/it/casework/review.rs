//! Blind packages, merging and differences of opinion.

use casework::{Agreement, Dispute, Pair, Pairing, Settings, Standing};

use super::*;
use crate::support::Scratch;

/// The searched case, signed with `conclusion` on its first candidate.
pub fn signed_case(conclusion: Conclusion) -> (Case, MarkId, Vec<MarkId>) {
    let (mut case, mark, listed) = searched_case();
    let settings = Settings {
        title: "Burglary 17".into(),
        context: "confessed".into(),
        ..Settings::default()
    };
    case.apply(Command::Settings(settings)).unwrap();
    let examiners = ["First Examiner", "Verifier", "V", "Second", "Third"];
    case.apply(Command::Adopt(roster(&examiners))).unwrap();
    conclude(&mut case, mark, listed[0], conclusion);
    sign(&mut case, mark);
    (case, mark, listed)
}

/// Issues a package and gives its bytes and the verifier's view of it.
fn issue(case: &mut Case, verifier: &str) -> (Vec<u8>, Case) {
    let scratch = Scratch::new();
    case.apply(case.write_package(&[MarkId(0)], &scratch.path("p")).unwrap()).unwrap();
    (scratch.read("p"), Case::open(&scratch.path("p"), verifier).unwrap())
}

/// A package in which `verifier` has signed these conclusions.
pub fn verified(case: &mut Case, verifier: &str, said: &[(MarkId, Conclusion)]) -> Case {
    let (mut hers, mark) = (issue(case, verifier).1, MarkId(0));
    mark_up(&mut hers, mark, View::Original, |markup| markup.minutiae.push(minutia(160.0, 110.0)));
    hers.edit(mark, Edit::Value(Some(Value::Identification))).unwrap();
    hers.apply(Command::Commit(mark)).unwrap();
    for &(print, conclusion) in said {
        let against = counterpart(case, print);
        hers.apply(Command::View { mark, against }).unwrap();
        let pairs = vec![Pair::new(Point::new(160.0, 110.0), Point::new(5.0, 6.0))];
        hers.edit(
            mark,
            Edit::Compare { against, comparison: Comparison { pairs, ..Comparison::default() } },
        )
        .unwrap();
        conclude(&mut hers, mark, against, conclusion);
    }
    sign(&mut hers, mark);
    hers
}

#[test]
fn a_packages_bytes_hold_nothing_of_the_first_examination() {
    let mut shapes = Vec::new();
    for conclusion in [Conclusion::Identification, Conclusion::Exclusion, Conclusion::Inconclusive]
    {
        let (mut case, mark, _) = signed_case(conclusion);
        let (bytes, hers) = issue(&mut case, "Verifier");
        let words = [
            "First Examiner",
            "Burglary",
            "confessed",
            "Suspect",
            "card-",
            "window-sill",
            "county",
            "87.25",
            "as seen",
            "Identification",
            "Exclusion",
            "Inconclusive",
            "minutiae",
            "ssh-",
        ];
        let hashes = case.log.iter().map(|step| step.stamp.hash.to_string());
        for secret in words.map(String::from).into_iter().chain(hashes).chain([case.id.clone()]) {
            assert!(!holds(&bytes, &secret), "the package holds {secret:?}");
        }
        assert!(hers.marks.iter().all(|each| each.findings == Default::default()));
        // The region is 80 by 50 pixels, with 5 mm around it.
        assert_eq!(hers.original(hers.marks[0].image).unwrap().size, (280, 250));
        assert_eq!(hers.ppi(&hers.marks[0]), case.ppi(case.mark(mark).unwrap()));
        let mut lengths: Vec<_> = hers.journal().lines().iter().map(|line| line.0.len()).collect();
        lengths.sort_unstable();
        shapes.push(lengths);
    }
    assert!(shapes.iter().all(|shape| *shape == shapes[0]), "packages differ by conclusion");
}

#[test]
fn the_identified_print_comes_anywhere_under_any_label() {
    let (mut case, _, listed) = signed_case(Conclusion::Identification);
    let mut places = std::collections::BTreeSet::new();
    for _ in 0..60 {
        let hers = issue(&mut case, "V").1;
        let print = counterpart(&case, listed[0]);
        places.insert(hers.candidates(MarkId(0)).iter().position(|each| each.id == print).unwrap());
    }
    assert_eq!(places.len(), 4);
}

#[test]
fn the_verifier_commits_first_and_the_examiner_signs_first() {
    refused(
        searched_case().0.write_package(&[MarkId(0)], &Scratch::new().path("p")),
        "sign the opinion",
    );
    let (mut hers, mark) = (issue(&mut signed_case(Conclusion::Exclusion).0, "V").1, MarkId(0));
    refused(hers.apply(Command::View { mark, against: MarkId(1) }), "commit your own analysis");
    refused(hers.apply(Command::Commit(mark)), "decide the mark's value");
}

#[test]
fn agreement_verifies_and_a_later_change_voids_it_for_good() {
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let hers = verified(
        &mut case,
        "Verifier",
        &[(listed[0], Conclusion::Identification), (listed[2], Conclusion::Exclusion)],
    );
    let before = case.marks.clone();
    case.merge(&hers).unwrap();
    assert_eq!((case.standing(mark), &case.marks), (Standing::Verified, &before));
    let review = case.reviews(mark).next().unwrap().clone();
    assert_eq!(review.viewed, [listed[0], listed[2]].into());
    // Her crop began at (80, 40).
    assert_eq!(review.findings.markup.minutiae[0].at, Point::new(240.0, 150.0));
    assert_eq!(
        review.comparisons[&listed[0]].pairs,
        [Pair::new(Point::new(240.0, 150.0), Point::new(5.0, 6.0))]
    );

    mark_up(&mut case, mark, View::Original, |markup| _ = markup.minutiae.pop());
    assert_eq!(case.standing(mark), Standing::Draft);
    sign(&mut case, mark);
    refused(case.merge(&hers), "no work that is new");
    assert_eq!(
        (case.standing(mark), case.agreement(&review)),
        (Standing::Unverified, Agreement::Void)
    );
}

#[test]
fn only_an_independent_complete_signed_review_of_this_case_counts() {
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let agreeing = [(listed[0], Conclusion::Identification)];
    let mut changed = verified(&mut case, "Verifier", &agreeing);
    mark_up(&mut changed, MarkId(0), View::Original, |markup| markup.minutiae.clear());
    for (returned, agreement) in [
        (verified(&mut case, " first examiner", &agreeing), Agreement::SameExaminer),
        (
            verified(&mut case, "Verifier", &[(listed[1], Conclusion::Exclusion)]),
            Agreement::Incomplete,
        ),
        (changed, Agreement::Unsigned),
    ] {
        case.merge(&returned).unwrap();
        assert_eq!(case.agreement(case.reviews(mark).last().unwrap()), agreement);
        assert_eq!(case.standing(mark), Standing::Unverified);
    }
    let foreign = verified(&mut signed_case(Conclusion::Identification).0, "Verifier", &agreeing);
    refused(case.merge(&foreign), "not issued by this case");
    refused(case.merge(&case.clone()), "not issued by this case");
}

#[test]
fn a_difference_of_opinion_keeps_both_until_a_third_examiner_and_after() {
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let second = verified(&mut case, "Second", &[(listed[0], Conclusion::Inconclusive)]);
    case.merge(&second).unwrap();
    let resolve = Command::Resolve(mark, "Panel of three".into());
    refused(case.apply(resolve.clone()), "further examiner");
    let third = verified(&mut case, "Third", &[(listed[0], Conclusion::Identification)]);
    case.merge(&third).unwrap();
    assert_eq!(case.standing(mark), Standing::Disputed);
    case.apply(resolve).unwrap();
    let scratch = Scratch::new();
    case.save(&scratch.path("c")).unwrap();
    let case = Case::open(&scratch.path("c"), "").unwrap();
    assert_eq!(case.standing(mark), Standing::Resolved);
    let said: Vec<_> =
        case.reviews(mark).map(|review| review.conclusion(listed[0]).unwrap()).collect();
    assert_eq!(said, [Conclusion::Inconclusive, Conclusion::Identification]);
}

#[test]
fn a_source_that_the_first_examiner_passed_over_is_a_difference() {
    let (mut case, mark, listed) = signed_case(Conclusion::Exclusion);
    let hers = verified(
        &mut case,
        "V",
        &[(listed[0], Conclusion::Exclusion), (listed[3], Conclusion::Identification)],
    );
    case.merge(&hers).unwrap();
    assert_eq!(case.standing(mark), Standing::Disputed);
}

#[test]
fn a_dispute_outlasts_every_edit_until_it_is_conceded() {
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let hers = verified(&mut case, "Second", &[(listed[0], Conclusion::Exclusion)]);
    case.merge(&hers).unwrap();
    case.add_latent(evidence("unsigned", 7.0)).unwrap();
    let edits: [&dyn Fn(&mut Case); 3] = [
        &|case| conclude(case, mark, listed[1], Conclusion::Exclusion),
        &|case| compare(case, mark, listed[0], |it| it.conclusion = None),
        &|case| conclude(case, mark, listed[0], Conclusion::Inconclusive),
    ];
    for edit in edits {
        edit(&mut case);
        assert_eq!(case.standing(mark), Standing::Disputed);
        sign(&mut case, mark);
        tells(
            &report_of(&case),
            &[
                "Standing: Disputed",
                "Exclusion (as seen) against the first examiner's Identification",
            ],
        );
    }
    refused(case.edit(mark, Edit::Remove), "stays in the case");
    conclude(&mut case, mark, listed[0], Conclusion::Exclusion);
    sign(&mut case, mark);
    assert_eq!(
        (case.dispute(&case.returned[0]), case.standing(mark)),
        (Some(Dispute::Conceded), Standing::Unverified)
    );
    tells(&report_of(&case), &["has since signed the verifier's conclusion"]);
}

#[test]
fn work_added_to_a_colleagues_file_is_not_blind_and_does_not_bury_hers() {
    let (mut case, mark, listed) = signed_case(Conclusion::Identification);
    let mut file = verified(&mut case, "Second", &[(listed[0], Conclusion::Exclusion)]);
    file.examiner = "Third".into();
    assert_eq!(file.other_workers("Third"), ["Second"].into());
    conclude(&mut file, mark, counterpart(&case, listed[0]), Conclusion::Identification);
    sign(&mut file, mark);
    case.merge(&file).unwrap();
    assert_eq!(case.standing(mark), Standing::Disputed);
    tells(
        &report_of(&case),
        &["Second (worked blind", "Third (not shown to have worked blind, since the package held"],
    );

    let again = verified(&mut case, "Second", &[(listed[0], Conclusion::Identification)]);
    case.merge(&again).unwrap();
    assert_eq!(case.returned[2].not_blind, Some("the verifier had examined the mark before"));
}

#[test]
fn agreement_is_judged_on_what_matters() {
    use Conclusion::{Exclusion, Identification, Inconclusive};
    for (first, second, agreement) in [
        (Identification, &[(0, Identification)][..], Agreement::Agrees),
        (Identification, &[(0, Identification), (1, Inconclusive)], Agreement::Agrees),
        (Identification, &[(3, Identification)], Agreement::Agrees),
        (Identification, &[(0, Identification), (2, Identification)], Agreement::Differs),
        (Identification, &[(1, Exclusion)], Agreement::Incomplete),
        (Exclusion, &[(0, Exclusion)], Agreement::Incomplete),
        (Exclusion, &[(0, Exclusion), (1, Inconclusive)], Agreement::Differs),
        (Exclusion, &[(0, Exclusion), (1, Exclusion)], Agreement::Agrees),
    ] {
        let (mut case, mark, listed) = signed_case(first);
        // A second print of the first candidate.
        relabel(&mut case, listed[3], "Suspect 0", "");
        conclude(&mut case, mark, listed[1], Exclusion);
        sign(&mut case, mark);
        let said: Vec<_> = second.iter().map(|&(print, said)| (listed[print], said)).collect();
        let hers = verified(&mut case, "V", &said);
        case.merge(&hers).unwrap();
        assert_eq!(case.agreement(&case.returned[0]), agreement, "{second:?}");
        let is_partial = agreement == Agreement::Agrees
            && first == Identification
            && said.iter().all(|it| it.0 != listed[1]);
        assert_eq!(
            report_of(&case).contains("not every other print was compared again"),
            is_partial
        );
        let missed = case.side_by_side(&case.returned[0]).iter().any(|line| line.is_missed);
        assert_eq!(missed, agreement == Agreement::Incomplete, "the table shows what is missing");
    }
}

#[test]
fn a_package_points_out_its_mark_and_its_prints_look_alike() {
    let (mut case, mark, _) = signed_case(Conclusion::Exclusion);
    let tinted =
        |x: u32, _| image::Rgb([90 + (x % 24 < 12) as u8 * 60, 80, 60 + (x % 24 < 12) as u8 * 60]);
    let pixels = Arc::new(image::RgbImage::from_fn(600, 400, tinted).into());
    let odd = Print { name: "odd".into(), pixels, scale: Scale::new(1000.0, ScaleSource::File) };
    let odd = case.add_exemplar(Evidence::of_print(odd).unwrap(), Exemplar::default()).unwrap();
    let hers = verified(&mut case, "V", &[(odd, Conclusion::Identification)]);
    let at = hers.pointers[&mark] + Point::new(80.0, 40.0);
    assert!(case.marks[mark.0].markup().roi.contains(at));
    for print in hers.exemplars() {
        let grey = hers.print(print.id).unwrap().pixels.as_luma8().unwrap().clone();
        assert_eq!((grey.dimensions(), hers.ppi(print)), ((400, 300), Some(500.0)));
        assert_eq!((grey.iter().min(), grey.iter().max()), (Some(&0), Some(&255)));
    }
    case.merge(&hers).unwrap();
    // Halved, it lay 50 pixels from the sheet's left and top.
    assert_eq!(case.returned[0].comparisons[&odd].pairs[0].exemplar, Point::new(-90.0, -88.0));
    assert_eq!(case.returned[0].not_blind, None);

    let card = Print { pixels: Arc::new(GrayImage::new(1200, 300).into()), ..stripes("card", 9.0) };
    case.add_exemplar(Evidence::of_print(card).unwrap(), Exemplar::default()).unwrap();
    let hers = verified(&mut case, "Third", &[]);
    case.merge(&hers).unwrap();
    assert_eq!(case.returned[1].not_blind, Some("one of the prints stood out by its size"));

    let sibling = case.add_mark_beside(mark).unwrap();
    case.edit(sibling, Edit::Value(Some(Value::NoValue))).unwrap();
    sign(&mut case, sibling);
    refused(case.write_package(&[sibling], &Scratch::new().path("p")), "outline each mark");
}

#[test]
fn two_examiners_pairs_are_shared_lone_or_in_conflict() {
    let pair =
        |mark: f32, exemplar: f32| Pair::new(Point::new(mark, 0.0), Point::new(exemplar, 0.0));
    let found = [pair(115.0, 205.0), pair(115.0, 215.0), pair(130.0, 230.0)]
        .map(|hers| Pairing::of(&hers, &[pair(100.0, 200.0)], [1000.0, 500.0]));
    assert_eq!(found, [Pairing::Shared, Pairing::Conflicting, Pairing::Alone]);
}

#[test]
fn only_the_mark_and_the_places_that_were_measured_leave_in_a_package() {
    use engine::print::Operation;

    let (scratch, (mut case, mark, listed)) = (Scratch::new(), searched_case());
    let other = case.add_mark_beside(mark).unwrap();
    let square = |x: f32, y: f32, side: f32| {
        [(x, y), (x + side, y), (x + side, y + side), (x, y + side)].map(Point::from)
    };
    mark_up(&mut case, mark, View::Original, |it| it.roi.0 = square(0.0, 0.0, 20.0).into());
    mark_up(&mut case, other, View::Original, |it| it.roi.0 = square(320.0, 220.0, 20.0).into());
    let crest = [(390.0, 10.0), (390.0, 290.0)].map(Point::from);
    let curved = Operation::Cylinder { crest, radius: 200.0, edge: None };
    case.edit(mark, Edit::Develop(vec![curved.into()])).unwrap();
    conclude(&mut case, mark, listed[0], Conclusion::Exclusion);
    sign(&mut case, mark);
    tells(&report_of(&case), &["The mark was unrolled from a curved surface"]);

    case.apply(case.write_package(&[mark], &scratch.path("package")).unwrap()).unwrap();
    let hers = Case::open(&scratch.path("package"), "").unwrap();
    let [sent, held] = [hers.print(MarkId(0)), case.print(mark)].map(|it| it.unwrap().pixels);
    let is_sent = |(x, y)| sent.crop_imm(x, y, 9, 1) == held.crop_imm(x, y, 9, 1);
    let [on_the_mark, on_a_gauge, between, on_the_other] =
        [(5, 5), (380, 280), (200, 200), (325, 230)];
    assert_eq!([on_the_mark, on_a_gauge].map(is_sent), [true; 2]);
    assert_eq!([between, on_the_other].map(is_sent), [false; 2]);
}
