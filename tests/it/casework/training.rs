//! Exercises: setting, handing out and grading.

use casework::{Course, Verdict};
use engine::progress::Progress;

use super::*;
use crate::support::Scratch;

#[test]
fn generated_exercises_repeat_and_their_file_holds_neither_answers_nor_seed() {
    let course =
        Course { exercises: 2, mateless: 1, candidates: 2, grade: None, seed: 918_273_645 };
    let [case, again] = [(); 2].map(|()| course.generate("Trainer", &Progress::default()).unwrap());
    assert_eq!((&case.originals, &case.assignments), (&again.originals, &again.assignments));
    let lists: Vec<_> = case.exercises().map(|(_, each)| each).collect();
    assert!(lists.iter().all(|each| each.candidates.len() == 2));
    assert_eq!(lists.iter().filter(|each| each.is_mated()).count(), 1);

    let scratch = Scratch::new();
    case.write_exercises(&scratch.path("x")).unwrap();
    let bytes = scratch.read("x");
    for secret in [
        "918273645",
        "seed",
        "Trainer",
        ": mate",
        "mate:Some",
        "look-alike",
        "Exercise 1",
        "minutiae",
    ] {
        assert!(!holds(&bytes, secret), "the exercises hold {secret:?}");
    }
    let theirs = Case::open(&scratch.path("x"), "Trainee").unwrap();
    assert!(theirs.is_practice());
    assert_eq!((theirs.latents().count(), theirs.exemplars().count()), (2, 4));
    assert!(theirs.marks.iter().all(|mark| mark.findings == Default::default()));
}

#[test]
fn own_prints_make_lists_of_the_closest_non_mates() {
    let (mut case, mark, listed) = searched_case();
    let same_finger = Exemplar { subject: "Suspect 1".into(), ..Exemplar::default() };
    case.add_exemplar(evidence("second card", 30.0), same_finger).unwrap();
    let mate = Some(listed[1]);
    assert_eq!(case.exercise(mark, mate, true, 3).candidates, [listed[1], listed[0], listed[2]]);
    assert_eq!(case.exercise(mark, mate, false, 9).candidates, [listed[0], listed[2], listed[3]]);
}

#[test]
fn returned_work_is_graded_against_the_truth() {
    use Conclusion::{Exclusion, Identification, Inconclusive};
    for (mated, said, verdict) in [
        (true, &[(1, Identification)][..], Verdict::Correct),
        (true, &[(1, Identification), (0, Identification)], Verdict::ErroneousIdentification),
        (true, &[(1, Exclusion)], Verdict::ErroneousExclusion),
        (true, &[(1, Inconclusive)], Verdict::Inconclusive),
        (true, &[(0, Exclusion)], Verdict::Unfinished),
        (false, &[(0, Exclusion)], Verdict::Unfinished),
        (false, &[(0, Exclusion), (2, Exclusion)], Verdict::Correct),
        (false, &[(0, Exclusion), (2, Inconclusive)], Verdict::Inconclusive),
        (false, &[(2, Identification)], Verdict::ErroneousIdentification),
    ] {
        let ((mut case, mark, listed), scratch) = (searched_case(), Scratch::new());
        case.apply(Command::Assign(mark, case.exercise(mark, Some(listed[1]), mated, 2))).unwrap();
        case.apply(case.write_exercises(&scratch.path("x")).unwrap()).unwrap();

        let (mut theirs, latent) = (Case::open(&scratch.path("x"), "=Trainee").unwrap(), MarkId(0));
        mark_up(&mut theirs, latent, View::Original, |markup| {
            markup.minutiae.push(minutia(163.0, 112.0))
        });
        theirs.edit(latent, Edit::Value(Some(Value::Identification))).unwrap();
        theirs.apply(Command::Commit(latent)).unwrap();
        for &(index, conclusion) in said {
            let against = counterpart(&case, listed[index]);
            conclude(&mut theirs, latent, against, conclusion);
        }
        mark_up(&mut theirs, latent, View::Original, |markup| {
            markup.minutiae.push(minutia(20.0, 20.0))
        });

        case.merge(&theirs).unwrap();
        let grade = case.grade(case.attempts(mark)[0]).unwrap();
        assert_eq!(grade.verdict, verdict, "{said:?}");
        assert_eq!([grade.shared, grade.missed, grade.extra, grade.late], [1; 4]);
        let scores = String::from_utf8(case.scores().unwrap()).unwrap();
        assert!(
            scores.contains(&format!("{verdict},1,1,1,1")) && !scores.contains("\n=Trainee"),
            "{scores}"
        );
    }
}
