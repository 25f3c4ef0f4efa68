//! The files in `tests/fixtures`, which every later version must open whole.
//!
//! Those of a released format are never made again. A new format version gets a folder of its own, from the ignored test
//! at the end.

mod worked_case;

use std::path::Path;

use casework::{Agreement, Case, Command, Conclusion, MarkId, Standing, Value, report};
use engine::formats;
use engine::gallery::Gallery;
use engine::print::{Channel, Markup, Operation, Print};
use engine::ridges::Clarity;
use engine::synth::Impression;

use crate::support::{Scratch, finger, random_minutiae};

/// Opening can write to a file, so every test works on copies.
fn copies() -> Scratch {
    copies_up_to(1)
}

/// A later folder holds only the files whose format changed.
fn copies_up_to(format: u32) -> Scratch {
    let (scratch, folder) =
        (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"));
    for file in (1..=format).flat_map(|own| folder.join(own.to_string()).read_dir().unwrap()) {
        let file = file.unwrap();
        scratch.write(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    scratch
}

#[test]
fn the_markup_file_gives_every_field() {
    let markup = formats::read_markup(&copies().path("mark.markup.ron")).unwrap();
    assert_eq!(markup, worked_case::markup());
}

#[test]
fn the_case_opens_whole_and_can_be_continued() {
    let (scratch, id) = (copies(), MarkId(0));
    let path = scratch.path("worked.ridgecase");
    let mut case = Case::open(&path, "Reader").unwrap();
    assert_eq!((case.revision(), case.journal().head().short()), (42, "7cc617af2707"));
    assert_eq!((&*case.settings.title, case.standing(id)), ("17/0042", Standing::Resolved));
    assert_eq!(case.remarks[0].2, "\"Ζωή\" =1+1");

    let mark = case.mark(id).unwrap();
    let steps = [
        Operation::Channel(Channel::Green),
        Operation::FlattenPeaks,
        Operation::LocalContrast(0.5),
        Operation::Levels { black: 0.1, white: 0.9, gamma: 1.2 },
    ];
    let markup = Markup { steps: steps.map(Into::into).into(), ..worked_case::markup() };
    assert_eq!((&*mark.label, mark.markup()), ("Window sill", &markup));
    assert_eq!(mark.findings.value, Some(Value::Identification));
    assert_eq!((&*mark.findings.notes.substrate, mark.adjustments.rotation), ("glass", 15.0));
    let map = mark.findings.clarity_map(500.0).unwrap();
    let levels = [(6.0, 2.0), (15.0, 20.0)].map(|at| *map.get(at.into()).unwrap());
    assert_eq!(levels, [Clarity::SureMinutiae, Clarity::SureEdges]);
    assert_eq!(case.latents().count(), 1);

    let listed = case.searches[0].1.candidates.iter().map(|row| {
        (
            case.marks[row.exemplar.0].subject(),
            row.score,
            case.conclusion(id, row.exemplar).unwrap(),
        )
    });
    let expected =
        [("Ann", 87.25, Conclusion::Identification), ("Subject of b", 12.5, Conclusion::Exclusion)];
    assert_eq!(listed.collect::<Vec<_>>(), expected);
    let hands = &case.hand_search(&case.searches[1].0).unwrap().hands;
    assert_eq!((&*hands[0].subject, hands[0].score, case.browsed.len()), ("Ann", 4.5, 1));
    let reviews = case.reviews(id).map(|work| (&*work.examiner, case.agreement(work)));
    let agreed: Vec<_> = reviews.map(|(by, found)| (by, found == Agreement::Agrees)).collect();
    assert_eq!(agreed, [("Second Examiner", false), ("Third Examiner", true)]);
    assert!(case.marks.iter().all(|mark| case.source(mark.id).unwrap().pixels.width() == 64));
    assert!(report::notes_pdf(&case).unwrap().starts_with(b"%PDF"));
    assert_eq!(
        report::standing(&case, id),
        "Verified after a difference of opinion, on typed names"
    );
    assert_eq!(case.opinions[0].statement.conclusions()[0], "Identification: Ann, right index");

    let version = || {
        let file = rusqlite::Connection::open(&path).unwrap();
        file.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).unwrap()
    };
    case.save(&path).unwrap();
    assert_eq!(version(), 1);
    case.apply(Command::Remark(id, "Read years later".into())).unwrap();
    case.save(&path).unwrap();
    assert_eq!((&*Case::open(&path, "").unwrap(), version()), (&*case, 2));
}

#[test]
fn the_markup_file_of_format_2_gives_every_step() {
    let markup = formats::read_markup(&copies_up_to(2).path("mark.markup.ron")).unwrap();
    assert_eq!(markup, worked_case::markup_of_format_2());
}

#[test]
fn the_case_of_format_2_opens_whole_with_its_signatures() {
    let (scratch, id) = (copies_up_to(2), MarkId(0));
    let case = Case::open(&scratch.path("worked.ridgecase"), "").unwrap();
    assert_eq!((case.revision(), case.journal().head().short()), (71, "079ff058b5ac"));
    assert_eq!(report::standing(&case, id), "Verified after a difference of opinion");
    let statement = &case.opinions[0].statement;
    assert_eq!(
        statement.conclusions(),
        ["Identification: Ann, right index", "Prints excluded: Bo, right index"]
    );
    assert_eq!(
        (&*statement.answer, statement.prints[0].features.len()),
        ("The slip explains it", 2)
    );
    let amended = case.marks.iter().find(|mark| mark.label == "Beside it").unwrap();
    let Markup { minutiae, cores, steps, crossing, .. } = amended.markup();
    assert_eq!((minutiae.len(), cores.len(), steps.len(), crossing.is_some()), (2, 0, 13, true));
    let emptied = [Operation::Invert, Operation::DodgeAndBurn(vec![]), Operation::Notches(vec![])];
    assert_eq!(steps[6..9], emptied.map(Into::into));
    assert_eq!(amended.comparisons.values().next().unwrap().pairs.len(), 4);
    let part = case.exemplars().find(|print| print.whole().is_some()).unwrap();
    assert_eq!(part.title(), "palm (Cy, right interdigital)");
    assert_eq!((&*case.sent[0].1.purpose, case.agency_lists.len()), ("LFFS", 1));
    assert!(case.shortfall_notice().contains("up to entry 99"));
    assert!(case.salvage_notice().contains("Nothing was lost"));
    assert!(case.marks.iter().all(|mark| case.source(mark.id).is_ok()));
    assert_eq!(case.export_opinions(&scratch.path("signed")).unwrap(), 3);
    assert!(report::notes_pdf(&case).unwrap().starts_with(b"%PDF"));
}

fn check_gallery(scratch: &Scratch, file: &str) {
    let listed = scratch.run(&["gallery", "list", file, "--csv"]).exits(0);
    let details: Vec<_> = listed.rows().iter().map(|row| row[..4].join(",")).collect();
    assert_eq!(details, ["bare,,,500", "card-07,Bo,7,500", "Zoë,Ann,2,500"]);
    let search = scratch.run(&["search", file, "probe.wsq", "--csv"]).exits(0);
    assert_eq!(search.says("practice gallery").column(2)[0], "Zoë");
    let leads = scratch.run(&["unsolved", "leads", file, "--csv"]).exits(0);
    assert_eq!([&leads.rows()[0][0], &leads.rows()[0][2]], ["probe", "Zoë"]);
    assert!(!leads.stderr.contains("damaged"));
    scratch.run(&["gallery", "check", file]).exits(0).says("intact");
}

#[test]
fn a_read_only_gallery_of_format_1_opens_whole_and_stays_as_it_is() {
    let scratch = copies();
    let (path, before) = (scratch.path("prints.gallery"), scratch.read("prints.gallery"));
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    check_gallery(&scratch, "prints.gallery");
    scratch.run(&["gallery", "remove", "prints.gallery", "bare"]).exits(1).says("read-only");
    scratch.run(&["gallery", "backup", "prints.gallery", "copy.db"]).exits(0);
    assert!(scratch.read("prints.gallery") == before);
    check_gallery(&scratch, "copy.db");
}

#[test]
fn a_gallery_of_format_1_is_converted_only_when_it_must_be_and_says_so() {
    let scratch = copies();
    let before = scratch.read("prints.gallery");
    for look in [&["list"][..], &["check"], &["backup", "b.db"], &["copy", "c.db"]] {
        let run = scratch.run(&[&["gallery", look[0], "prints.gallery"], &look[1..]].concat());
        assert!(!run.exits(0).stderr.contains("converted"));
    }
    assert!(scratch.read("prints.gallery") == before);
    let search = || scratch.run(&["search", "prints.gallery", "probe.wsq", "--quick"]).exits(0);
    search().says("earlier releases no longer open it").says("reading 3 prints again");
    assert!(!search().stderr.contains("prints.gallery: "));

    scratch.write("old.db", before);
    scratch.run(&["gallery", "remove", "old.db", "bare"]).exits(0).says("converted");
    assert_eq!(scratch.run(&["gallery", "list", "old.db", "--csv"]).column(0), ["card-07", "Zoë"]);
}

#[test]
fn damage_in_format_1_is_not_sealed_in_by_the_migration() {
    let scratch = copies();
    let mut bytes = scratch.read("prints.gallery");
    let at = bytes.windows(7).position(|text| text == b"card-07").unwrap();
    bytes[at] ^= 1;
    scratch.write("misnamed.db", &bytes);
    scratch.run(&["gallery", "list", "misnamed.db"]).exits(1).says("damaged").says("salvage");
    assert!(scratch.read("misnamed.db") == bytes);

    bytes[at] ^= 1;
    bytes[..4096].fill(0);
    scratch.write("headless.db", &bytes);
    scratch.run(&["gallery", "salvage", "headless.db", "new.db"]).exits(0).says("no checksums");
    check_gallery(&scratch, "new.db");
}

#[test]
fn the_gallery_of_format_1_opens_whole_and_its_templates_are_made_again() {
    opens_whole(&copies());
}

#[test]
fn the_gallery_of_format_2_opens_whole_and_its_templates_are_made_again() {
    opens_whole(&copies_up_to(2));
}

fn opens_whole(scratch: &Scratch) {
    let check = || check_gallery(scratch, "prints.gallery");
    check();
    // As a later extractor finds it.
    let file = rusqlite::Connection::open(scratch.path("prints.gallery")).unwrap();
    let stale =
        "UPDATE derived SET extractor = 0, template = x''; UPDATE unsolved SET extractor = 0";
    file.execute_batch(stale).unwrap();
    check();
    scratch.run(&["gallery", "rebuild", "prints.gallery"]).exits(0);
    let gallery = Gallery::open(scratch.path("prints.gallery")).unwrap();
    assert_eq!(gallery.unsolved_latent("probe").unwrap().note, "17/0042");
    let card = gallery.print(gallery.find("card-07").unwrap().unwrap().id).unwrap();
    assert_eq!((card.pixels.width(), card.pixels.height()), (220, 210));
}

/// A square from the middle of `impression`.
fn middle(name: &str, impression: Impression, side: u32) -> Print {
    let pixels = &impression.print.pixels;
    let square =
        pixels.crop_imm((pixels.width() - side) / 2, (pixels.height() - side) / 2, side, side);
    Print { name: name.into(), pixels: square.into(), ..impression.print }
}

#[test]
#[ignore = "writes new fixtures into the folder that FIXTURES names"]
fn write() {
    let scratch = Scratch::new();
    formats::write_markup(&scratch.path("mark.markup.ron"), &worked_case::markup_of_format_2())
        .unwrap();
    let [mark, a, b] = [("mark", 1, 1), ("a", 1, 0), ("b", 2, 0)]
        .map(|(name, number, index)| middle(name, finger(number).rolled(index), 64));
    let mut case = worked_case::worked_case(mark, [a, b], &scratch.path(""));
    let list = crate::formats::responses::list("64:1|ROE", &[2]).into();
    let answer = casework::Answer::decode("list.srl", &list, None).unwrap().unwrap();
    case.record_answer(MarkId(0), answer).unwrap();
    let [unsalvaged, folder] = ["worked", "salvage"].map(|name| scratch.path(name));
    case.save(&unsalvaged).unwrap();
    let salvage = Case::salvage(&unsalvaged, &folder, &[], "Keeper", &Default::default()).unwrap();
    std::fs::copy(salvage.case.unwrap(), scratch.path("worked.ridgecase")).unwrap();

    for (name, number, side, ppi) in [
        ("a.wsq", 1, 256, Some(500.0)),
        ("card.wsq", 2, 240, None),
        ("probe.wsq", 1, 200, Some(500.0)),
    ] {
        let print = middle(name, finger(number).rolled(0), side);
        formats::write_image(&scratch.path(name), &print.pixels, ppi).unwrap();
    }
    scratch.write("bare.xyt", random_minutiae(1));
    for command in [
        "enroll prints.gallery bare.xyt --practice",
        "unsolved add prints.gallery probe.wsq --note 17/0042 --practice",
        "enroll prints.gallery a.wsq --subject Ann --finger 2",
        "enroll prints.gallery card.wsq --subject Bo --box 7=10,20,220,210 --ppi 500",
        "gallery rename prints.gallery a Zoë",
        "unsolved leads prints.gallery",
    ] {
        scratch.run(&command.split(' ').collect::<Vec<_>>()).exits(0);
    }
    let file = rusqlite::Connection::open(scratch.path("prints.gallery")).unwrap();
    file.execute_batch("DELETE FROM folders; VACUUM").unwrap();
    let folder = std::path::PathBuf::from(std::env::var_os("FIXTURES").unwrap());
    std::fs::create_dir(&folder).unwrap();
    for name in ["mark.markup.ron", "worked.ridgecase", "prints.gallery", "probe.wsq"] {
        std::fs::copy(scratch.path(name), folder.join(name)).unwrap();
    }
}
