//! Blind packages, merging and differences of opinion.

use casework::{Agreement, Pair, Settings, Standing};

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
    conclude(&mut case, mark, listed[0], conclusion);
    case.apply(Command::Sign(mark)).unwrap();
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
        let against = counterpart(case, print, &hers);
        hers.apply(Command::View { mark, against }).unwrap();
        let pairs = vec![Pair::new(Point::new(160.0, 110.0), Point::new(5.0, 6.0))];
        hers.edit(
            mark,
            Edit::Compare { against, comparison: Comparison { pairs, ..Comparison::default() } },
        )
        .unwrap();
        conclude(&mut hers, mark, against, conclusion);
    }
    hers.apply(Command::Sign(mark)).unwrap();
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
        let print = counterpart(&case, listed[0], &hers);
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
    case.apply(Command::Sign(mark)).unwrap();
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
