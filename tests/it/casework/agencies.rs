//! Requests that leave a case, and the lists that come back to it.

use casework::{Adjustments, Answer, BrushStroke, Gyro, Notes, Outgoing, Settings};
use engine::formats::ansi_nist::{Lean, Method};
use engine::formats::{self, Item};
use engine::ridges::Clarity;

use super::*;
use crate::formats::responses::response;
use crate::formats::transactions::{file, raw_image, tagged};
use crate::formats::xml_specimens::hit;
use crate::support::Scratch;

fn request(case: &Case, mark: MarkId) -> Outgoing {
    case.build_request(&case.draft_request(mark).unwrap()).unwrap()
}

/// Writes a request, and gives its control number.
fn send(case: &mut Case, mark: MarkId) -> String {
    let written = request(case, mark).write(case, &Scratch::new().path("out.lffs")).unwrap();
    case.apply(written).unwrap();
    case.sent.last().unwrap().1.control_number.clone()
}

fn answer(name: &str, bytes: impl Into<Vec<u8>>) -> Answer {
    Answer::decode(name, &bytes.into().into(), None).unwrap().unwrap()
}

#[test]
fn a_request_carries_the_analysis_and_no_private_note() {
    let (mut case, mark, listed) = searched_case();
    let notes = Notes {
        area: "Right index or R. Middle".into(),
        pattern: "loop".into(),
        remarks: "SECRET".into(),
        found_at: "SECRET".into(),
        complex: true,
        ..Notes::default()
    };
    case.edit(mark, Edit::Notes(notes)).unwrap();
    case.edit(mark, Edit::Adjust(Adjustments { rotation: 40.0, ..Default::default() })).unwrap();
    case.edit(mark, Edit::Grade(Point::new(250.0, 170.0), Gyro::Red)).unwrap();
    for (clarity, x) in [(Clarity::SureEdges, 225.0), (Clarity::Background, 254.0)] {
        case.edit(
            mark,
            Edit::Paint(BrushStroke { clarity, radius: 5.0, path: vec![Point::new(x, 150.0)] }),
        )
        .unwrap();
    }
    let Outgoing { bytes, shown: Item { markup, efs, .. }, .. } = request(&case, mark);
    assert!(!holds(&bytes, "SECRET") && !holds(&bytes, "window-sill"));
    assert_eq!((efs.positions, efs.patterns), (vec![2, 3], vec!["LS".into(), "RS".into()]));
    assert_eq!(efs.orientation, Some(Lean { degrees: -40, uncertainty: 15 }));
    assert!(efs.assessment.unwrap().complex && markup.minutiae[1].confidence < 0.5);
    let map = efs.quality.unwrap();
    let levels =
        [(225.0, 150.0), (254.0, 150.0), (232.0, 162.0)].map(|at| map.get(at.into()).copied());
    assert_eq!(levels, [4, 0, 2].map(Some));

    conclude(&mut case, mark, listed[1], Conclusion::Exclusion);
    let bytes = case.build_comparison(mark, listed[1]).unwrap().bytes;
    let said = &formats::decode("x", &bytes, None).unwrap()[0].efs.determinations[0];
    assert_eq!(
        (said.conclusion.code(), said.is_final, &*said.by.surname),
        ("EX_SRC", false, "Examiner")
    );
    assert!(!holds(&bytes, "SECRET"));

    let beside = case.add_mark_beside(mark).unwrap();
    refused(case.build_request(&case.draft_request(beside).unwrap()), "holds other marks");
}

#[test]
fn a_comparison_gives_the_area_of_its_pairs_and_the_turn_between_them() {
    let (mut case, mark, listed) = searched_case();
    let ours = [(200.0, 142.0), (255.0, 145.0), (250.0, 160.0), (258.0, 185.0)].map(Point::from);
    let middle = Point::new(230.0, 160.0);
    let pair =
        |at: Point| casework::Pair::new(at, middle + (at - middle).rotated(30_f32.to_radians()));
    let fields = |case: &Case, tag: &str| {
        let all = case.build_comparison(mark, listed[0]).unwrap().fields.into_iter();
        Vec::from_iter(all.filter(|field| field.tag == tag).map(|field| field.rows.concat()))
    };
    compare(&mut case, mark, listed[0], |it| it.pairs = vec![pair(ours[0])]);
    assert!(fields(&case, "9.360").is_empty() && fields(&case, "9.363").is_empty());

    compare(&mut case, mark, listed[0], |it| it.pairs = ours.map(pair).into());
    let bytes = case.build_comparison(mark, listed[0]).unwrap().bytes;
    // The region begins at pixel 180, 140, and a pixel is 5.08 units. The third pair lies inside.
    let written = ["9.360:2\x1f102,10-381,26-397,229\x1f", "9.363:2\x1f-30", "9.363:1\x1f30"];
    assert_eq!(
        written.map(|field| holds(&bytes, field)),
        [true; 3],
        "{:?}",
        fields(&case, "9.360")
    );
    assert_eq!(formats::decode("x", &bytes, None).unwrap()[1].efs.correspondences.len(), 4);

    case.edit(mark, Edit::Adjust(Adjustments { mirrored: true, rotation: 0.0 })).unwrap();
    assert_eq!((fields(&case, "9.360").len(), fields(&case, "9.363").len()), (2, 0));
}

#[test]
fn a_request_says_who_or_what_marked_its_minutiae() {
    let mut case = Case::new("Ann Lee", Purpose::Casework).unwrap();
    let method = |case: &Case, mark| {
        let detection = request(case, mark).shown.efs.detections.pop().unwrap();
        (detection.method, detection.vendor)
    };
    let mark = case.add_latent(evidence("sill", 9.0)).unwrap();
    mark_up(&mut case, mark, View::Machine, |markup| markup.minutiae = vec![minutia(40.0, 50.0)]);
    assert_eq!(method(&case, mark), (Method::Automatic, "Ridgeline".into()));
    case.edit(mark, Edit::Grade(Point::new(40.0, 50.0), Gyro::Green)).unwrap();
    assert_eq!(method(&case, mark).0, Method::Reviewed);
    mark_up(&mut case, mark, View::Original, |markup| markup.minutiae.push(minutia(70.0, 50.0)));
    assert_eq!(method(&case, mark).0, Method::Edited);
    mark_up(&mut case, mark, View::Original, |markup| _ = markup.minutiae.remove(0));
    assert_eq!(method(&case, mark), (Method::Manual, String::new()));

    let said = tagged(
        9,
        1,
        "300:500|400 301:20|5 302:2 315:L 331:102|234|90|E 350:ALL|AUTO|Acme|X7",
        None,
    );
    let bytes = file(&[(9, said), (13, raw_image(13, 1, "5:20190304 8:1 9:500 10:500"))]);
    let mark = case.add_file(Evidence::decode("in.lffs", bytes.into(), None).unwrap()).unwrap()[0];
    let Item { efs, origin, .. } = request(&case, mark).shown;
    assert_eq!((efs.mirrored.unwrap().code(), origin.captured), ("L", "2019-03-04".parse().ok()));
    assert_eq!(
        (efs.orientation, efs.positions),
        (Some(Lean { degrees: 20, uncertainty: 5 }), vec![2])
    );
    assert_eq!(method(&case, mark), (Method::Automatic, "Acme".into()));
    mark_up(&mut case, mark, View::Original, |markup| markup.minutiae.push(minutia(70.0, 50.0)));
    assert_eq!(method(&case, mark), (Method::Edited, "Acme".into()));
}

#[test]
fn the_record_says_whose_rank_is_whose() {
    let (latent, rolled) = &*PRINTS;
    let mut case = Case::new("First Examiner", Purpose::Casework).unwrap();
    case.apply(Command::Settings(Settings { blind_lists: true, ..Settings::default() })).unwrap();
    let found =
        Evidence::of_print(latent.print.clone()).unwrap().with_markup(latent.markup.clone());
    let mark = case.add_latent(found).unwrap();
    case.edit(mark, Edit::Value(Some(Value::Identification))).unwrap();
    let number = send(&mut case, mark);
    let [mate, one, other] = rolled.each_ref().map(|print| print.print.pixels.to_luma8());
    let details = "64:1|ROE~2|POE~3|DOE~4|LOE 79:3 89:900~800~700~600";
    let list = answer(
        "list.srl",
        response("SRL", &number, details, &[(2, &one), (3, &other), (7, &mate)]),
    );
    assert_eq!(case.mark_answered(&list), Some(mark));
    case.record_answer(mark, list.clone()).unwrap();
    refused(case.record_answer(mark, list), "already");

    let list = case.latest_agency_list(mark).unwrap().clone();
    let ranked = case.rank_agency_list(&list, &Default::default(), &Default::default()).unwrap();
    case.apply(Command::AgencyList(ranked)).unwrap();
    assert!(case.snapshots.contains_key(&mark));
    assert!(case.candidates(mark).iter().all(|it| it.listed.is_none() && it.agency_rank.is_none()));
    let journal: String = case.log.iter().map(|step| case.describe(step)).collect();
    omits(&(notes_of(&case) + &journal), &["DOE", "LOE", "rank 3"]);

    let source = list.candidates[2].prints[0];
    conclude(&mut case, mark, source, Conclusion::Identification);
    sign(&mut case, mark);
    let scratch = Scratch::new();
    case.save(&scratch.path("c.ridgecase")).unwrap();
    let case = Case::open(&scratch.path("c.ridgecase"), "").unwrap();
    let third = &case.candidates(mark)[2];
    assert_eq!((third.id, third.agency_rank, third.listed.unwrap().0), (source, Some(3), 1));
    let report = report_of(&case);
    tells(
        &report,
        &[
            "Identification: DOE (3), left index",
            "STATEAFIS chose and ranked a list of 4",
            "Ridgeline ranked the prints",
            "without prints",
        ],
    );
    omits(&report, &["The software ranked"]);
    tells(
        &notes_of(&case),
        &[&number, "rank 3, score 700 | rank 1, score", "LOE (4) (no print) | rank 4"],
    );
}

#[test]
fn messages_of_one_list_join_and_are_kept_as_they_came() {
    let (mut case, mark, _) = searched_case();
    let number = send(&mut case, mark);
    let grey = stripes("", 9.0).pixels.to_luma8();
    let bare = hit(&number, 1, "Roe", &[]);
    case.record_answer(mark, answer("2.xml", hit(&number, 2, "Poe", &[(1, &grey), (2, &grey)])))
        .unwrap();
    case.record_answer(mark, answer("1.xml", bare.clone())).unwrap();
    let list = case.latest_agency_list(mark).unwrap();
    let people: Vec<_> = list.candidates.iter().map(|it| (&*it.subject, it.prints.len())).collect();
    assert_eq!(people, [("Roe,Jo (XXA,41)", 0), ("Poe,Jo (XXA,42)", 2)]);
    tells(&list.cautions().concat(), &["Only 2 of the 3"]);
    let names: Vec<_> = case.candidates(mark).into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["Person 5, right index", "Person 5, right thumb"]);

    let stray = answer("other.sre", response("SRE", "0000", "59:N", &[]));
    assert_eq!(case.mark_answered(&stray), None);
    case.record_answer(mark, stray).unwrap();
    tells(&report_of(&case), &["STATEAFIS returned no candidate", "the examiner chose the mark"]);
    let scratch = Scratch::new();
    case.save(&scratch.path("c.ridgecase")).unwrap();
    let case = Case::open(&scratch.path("c.ridgecase"), "").unwrap();
    let kept = case.originals.iter().position(|it| it.file_name == "1.xml").unwrap();
    assert_eq!(**case.bytes(casework::ImageId(kept)).unwrap(), *bare.as_bytes());
}
