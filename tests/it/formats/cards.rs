//! Transactions as agencies send them: whose prints they are, and what they say about a search.

use casework::{Case, Evidence, Purpose};
use engine::formats::ansi_nist::{self, Examination, Lean};
use engine::gallery::{Guidance, SearchRequest};
use engine::print::{PatternClass, Position};
use engine::synth::Grade;

use super::specimens::{lossless_jpeg, pgm};
use super::transactions::{binary, compared, file, raw_image, tagged};
use super::*;
use crate::support::{Scratch, finger};

fn print(idc: u8) -> (u8, Vec<u8>) {
    (14, raw_image(14, idc, "8:1 9:500 10:500"))
}

fn subjects(file: &[u8]) -> Vec<String> {
    items(file).into_iter().map(|item| item.subject.unwrap_or_default()).collect()
}

#[test]
fn a_record_that_gives_no_print_is_named_and_the_rest_loads() {
    let grey = stripes(120, 100).into_luma8();
    let coded = |kind, idc, data: &[u8]| {
        (kind, tagged(kind, idc, "6:120 7:100 8:1 9:500 10:500 11:OTHER 13:2", Some(data)))
    };
    let amputated = [&[0, 0, 0, 18][..], &binary(1, 2, false, false)[4..18]].concat();
    let card = file(&[
        (4, amputated),
        coded(14, 2, &lossless_jpeg(&grey, 16)),
        coded(14, 3, b"a vendor's own"),
        coded(14, 4, &pgm(&grey)),
        coded(16, 5, &pgm(&grey)),
    ]);
    let found = items(&card);
    assert_eq!(found.iter().map(|item| &item.name).collect::<Vec<_>>(), ["file-01", "file-03"]);
    assert!(found.iter().all(|item| item.print.as_ref().unwrap().pixels.to_luma8() == grey));
    let Item { warnings, refused, .. } = &found[0];
    assert!(
        warnings[0].starts_with("record 2 (Type-4)")
            && warnings[1].starts_with("record 6 (Type-16)")
    );
    assert!(refused.len() == 1 && refused[0].starts_with("record 4 (Type-14)"));

    let scratch = Scratch::new();
    let rolled = Item::new(finger(1).rolled(0).print, Markup::default());
    let whole = ansi_nist::collection(&envelope(), &[rolled.clone(), rolled]).unwrap().to_bytes();
    scratch.write("cut.eft", &whole[..whole.len() - 500]);
    let run =
        scratch.run(&["enroll", "g.db", "cut.eft", "--csv"]).exits(1).says("record 4 (Type-14)");
    assert_eq!(run.column(0), ["cut-01"]);
}

#[test]
fn different_people_never_become_one_subject() {
    let list = |names: &str| file(&[(2, tagged(2, 0, names, None)), print(1), print(2)]);
    assert_eq!(
        subjects(&list("64:11|DOE,JANE~22|ROE,RICHARD")),
        ["DOE,JANE (11)", "ROE,RICHARD (22)"]
    );
    let longer = list("18:ASKED,FOR 64:11|A~22|B~33|C");
    assert!(
        subjects(&longer) == ["", ""] && items(&longer)[0].warnings[0].contains("several people")
    );
    let each = file(&[
        (2, tagged(2, 1, "18:ONE", None)),
        (2, tagged(2, 2, "18:TWO", None)),
        print(2),
        print(1),
    ]);
    assert_eq!(subjects(&each), ["TWO", "ONE"]);
    assert_eq!(subjects(&list("10:DE|42 14:7 30:TEST/ONE"))[0], "TEST/ONE (DE,42)");

    let named = |letter: u8| {
        subjects(&replaced(&list("18:M?LLER"), b"M?L", &[b'M', letter, b'L'])).remove(0)
    };
    assert_eq!(named(0xDC), "MÜLLER");
    let spaced = |name: String| name.split_whitespace().collect::<String>();
    let all: std::collections::BTreeSet<_> = (0x80..=0xFF).map(named).map(spaced).collect();
    assert_eq!(all.len(), 128);
}

/// A search request for a good latent of finger 1, whose pixels are `shown` in some way.
fn request(shown: fn(&DynamicImage) -> DynamicImage, efs: Examination) -> Vec<u8> {
    let mut print = finger(1).latent(0, Grade::Good).print;
    print.pixels = shown(&print.pixels).into();
    ansi_nist::image_search(&envelope(), &Item { efs, ..Item::new(print, Markup::default()) })
        .unwrap()
        .to_bytes()
}

#[test]
fn a_latent_is_searched_as_its_file_says() {
    let scratch = Scratch::new();
    scratch.write_exemplars(0..3);
    scratch.write("details.csv", "print,finger\nf0,3\nf1,46\nf2,20\n");
    scratch.run(&["enroll", "g.db", "prints", "--details", "details.csv"]).exits(0);
    let reversed = |pixels: &DynamicImage| {
        let mut mirror = pixels.fliph();
        mirror.invert();
        mirror
    };
    let efs = Examination {
        mirrored: Some(ansi_nist::Mirrored::Surely),
        tones_reversed: Some(ansi_nist::Reversed::Wholly),
        positions: vec![7],
        ..Default::default()
    };
    scratch.write("mirrored.lfis", request(reversed, efs));
    let orientation = Some(Lean { degrees: -90, uncertainty: 30 });
    scratch.write(
        "turned.lfis",
        request(DynamicImage::rotate90, Examination { orientation, ..Default::default() }),
    );
    let found = |args: &[&str], says: &str| {
        let run = scratch.run(&[&["search", "g.db", "--csv"], args].concat()).exits(0).says(says);
        let rows = run.rows();
        assert!(
            rows[0][2] == "f1" && rows[0][6].parse::<f32>().unwrap() < engine::gallery::STANDS_OUT,
            "{run:?}"
        );
        rows.len()
    };
    assert_eq!(found(&["mirrored.lfis"], "only left index"), 1);
    scratch.write("truth.csv", "latent,mate\nmirrored.lfis,f1\n");
    let trials = engine::evaluation::read_truth(&scratch.path("truth.csv")).unwrap();
    let gallery = engine::gallery::Gallery::open(scratch.path("g.db")).unwrap();
    let (setup, quiet) = Default::default();
    let outcome =
        engine::evaluation::run(&gallery, &trials, &setup, &quiet, |_| ()).unwrap().remove(0);
    assert_eq!((outcome.rank, outcome.non_mates), (Some(1), 0));
    assert_eq!(found(&["turned.lfis", "--max-rotation", "20"], "-90°"), 3);
    let palms = scratch.run(&["gallery", "list", "g.db", "--finger", "L Thenar", "--csv"]).exits(0);
    assert_eq!(palms.column(0), ["f2"]);
}

#[test]
fn guidance_yields_to_the_examiner_and_to_any_doubt() {
    let of = |positions: &[u8], patterns: &[&str]| {
        let (positions, patterns) =
            (positions.to_vec(), patterns.iter().map(|&code| code.into()).collect());
        let efs = Examination {
            positions,
            patterns,
            orientation: Some(Lean { degrees: 0, uncertainty: 15 }),
            ..Default::default()
        };
        Guidance::of(&Item { efs, latent: true, ..Item::default() })
    };
    assert_eq!(of(&[2, 0], &["WU", "UC"]), Guidance::default());
    assert_eq!(of(&[40], &[]), of(&[2, 3], &[]));
    let (guidance, mut own) = (of(&[7], &["WU"]), SearchRequest::default());
    assert!(!guidance.applied_to(&own).filter.pattern.is_on());
    (own.filter.fingers, own.filter.pattern.bins) = (vec![Position::RIGHT_THUMB], true);
    let filter = guidance.applied_to(&own).filter;
    assert_eq!(
        (filter.fingers, filter.pattern.classes),
        (own.filter.fingers, vec![PatternClass::Whorl])
    );
}

#[test]
fn a_case_takes_in_the_guidance_and_the_senders_comparison() {
    let scratch = Scratch::new();
    let mut case = Case::new("Examiner", Purpose::Casework).unwrap();
    let sent = Evidence::decode("sent.comp", compared().to_bytes().into(), None).unwrap();
    let id = case.add_file(sent).unwrap()[0];
    case.save(&scratch.path("c.ridgecase")).unwrap();
    let case = Case::open(&scratch.path("c.ridgecase"), "").unwrap();
    let mark = case.mark(id).unwrap();
    assert_eq!(
        (engine::print::Step::invert(&mark.markup().steps), mark.adjustments.rotation),
        (true, 36.0)
    );
    assert_eq!(mark.findings.notes.pattern, "left loop or whorl");
    let request = case.request_for(&[id], &SearchRequest::default()).unwrap();
    assert_eq!((request.filter.fingers.len(), request.options.max_rotation), (2, Some(111.0)));
    let journal: String = case.log.iter().map(|step| step.text.as_str()).collect();
    assert!(
        journal.contains("2 corresponding points") && journal.contains("no overlap"),
        "{journal}"
    );
    assert!(mark.comparisons.is_empty());
    let pairs = &mark.senders_pairs[&case.exemplars().next().unwrap().id];
    assert_near(
        &[pairs[0].mark, pairs[0].exemplar],
        &[(80.5, 25.0).into(), (5.0, 95.0).into()],
        0.3,
    );
}

#[test]
fn a_stated_finger_holds_for_a_hand_and_for_leads() {
    let scratch = Scratch::new();
    scratch.run_on(&["enroll", "g.db"], &scratch.write_minutiae(0..3)).exits(0);
    let mark = scratch.write_minutiae([7]).remove(0);
    scratch.run(&["convert", &mark, "mark.lffs", "--finger", "7"]).exits(0);
    scratch.run(&["unsolved", "add", "g.db", "mark.lffs"]).exits(0);
    // The very same minutiae, filed under a finger that the file rules out and one that it allows.
    for name in ["right", "left"] {
        let minutiae = crate::support::random_minutiae(7);
        scratch.write(&format!("new/{name}.xyt"), format!("{minutiae}# {name}\n"));
    }
    scratch.write("details.csv", "print,subject,finger\nright,Ann,2\nleft,Ann,7\n");
    scratch.run(&["enroll", "g.db", "new", "--details", "details.csv"]).exits(0);
    assert_eq!(scratch.run(&["unsolved", "leads", "g.db", "--csv"]).exits(0).column(2), ["left"]);
    scratch.run(&["convert", &mark, "other.lffs", "--finger", "2"]).exits(0);
    for (file, print) in [("mark.lffs", "left"), ("other.lffs", "right")] {
        assert_eq!(scratch.run(&["hand", "g.db", file, "--csv"]).exits(0).column(5), [print]);
    }
}
