//! Cards, slaps and palms: their splitting, their sequence, and the finger that a list names.

use std::sync::Arc;

use engine::analysis::Exemplar;
use engine::cards::{Kind, Split};
use engine::formats::ansi_nist::{self, Envelope};
use engine::formats::write_image;
use engine::geometry::Point;
use engine::print::{Markup, Print, Segment};
use engine::synth::{Alteration, Form, Grade, Mishap, Palm, Sheet, Slap, Surgery};
use image::DynamicImage;

use crate::support::{Scratch, hands, position};

fn split(print: &Print, stated: Option<u8>) -> Split {
    let read = Exemplar::read(print, &Markup::default()).unwrap();
    Split::of(&read, print.scale.unwrap().zoom(), stated.map(position))
}

/// Splits the sheet, and checks that it finds each finger under its true name, and no other.
#[track_caller]
fn splits_truly(sheet: &Sheet, stated: Option<u8>) -> Split {
    let found = split(&sheet.print, stated);
    let name = |truth: &Segment| {
        Segment::at(&found.segments, truth.centre()).map(|at| found.segments[at].to_string())
    };
    let names: Vec<_> = sheet.segments.iter().map(name).collect();
    assert_eq!(names, Vec::from_iter(sheet.segments.iter().map(|truth| Some(truth.to_string()))));
    assert_eq!(found.segments.len(), names.len());
    found
}

fn redrawn(sheet: &Sheet, pixels: DynamicImage, place: impl Fn(Point) -> Point) -> Sheet {
    let moved = |own: &Segment| Segment { outline: own.outline.map(&place), ..own.clone() };
    let print = Print { pixels: Arc::new(pixels), ..sheet.print.clone() };
    Sheet { print, segments: sheet.segments.iter().map(moved).collect() }
}

fn on_its_side(sheet: &Sheet) -> Sheet {
    let height = sheet.print.pixels.height() as f32;
    redrawn(sheet, sheet.print.pixels.rotate90(), |at| Point::new(height - at.y, at.x))
}

#[test]
fn a_lone_slap_tells_its_hand_however_it_lies() {
    let person = hands(1);
    let [right, left, thumbs] =
        [Slap::Right, Slap::Left, Slap::Thumbs].map(|slap| person.slap(slap, 0, Mishap::None));
    for slap in [&right, &on_its_side(&left)] {
        let found = splits_truly(slap, None);
        assert_eq!((found.kind, found.remarks), (Some(Kind::Slap), vec![]));
    }
    assert!(splits_truly(&thumbs, None).remarks[0].contains("taken for the two thumbs"));
    let lacking = person.slap(Slap::Left, 1, Mishap::Missing(position(8)));
    assert_eq!(
        splits_truly(&lacking, Some(14)).remarks,
        ["the left middle could not be found on it"]
    );
    assert!(split(&right.print, Some(14)).remarks.concat().contains("other hand"));
    assert_eq!(split(&person.finger(position(2)).rolled(0).print, None), Split::default());
}

#[test]
fn cards_of_every_form_split_and_only_a_swap_is_out_of_sequence() {
    let cards = [
        (Form::Usual, Mishap::Missing(position(1)), "no rolled print of the right thumb was found"),
        (Form::SlapsFirst, Mishap::Swapped(position(2), position(7)), "out of sequence"),
        (Form::HandByHand, Mishap::None, ""),
        (Form::Columns, Mishap::None, ""),
    ];
    for (person, (form, mishap, remark)) in (1..).zip(cards) {
        let card = hands(person).card(form, 0, mishap);
        let found =
            splits_truly(&if form == Form::HandByHand { on_its_side(&card) } else { card }, None);
        assert_eq!(
            (found.kind, found.remarks.len()),
            (Some(Kind::Card), remark.len().min(1)),
            "{found:?}"
        );
        assert!(found.remarks.concat().contains(remark), "{found:?}");
    }
}

#[test]
fn a_list_names_the_finger_and_enrolment_flags_sequence_and_other_names() {
    let (scratch, person) = (Scratch::new(), hands(1));
    scratch.write_sheet(
        "card.png",
        &person.card(Form::Usual, 0, Mishap::Swapped(position(3), position(4))),
    );
    scratch.write_sheet("slap.png", &person.slap(Slap::Left, 0, Mishap::None));
    scratch.write_sheet("again.png", &person.slap(Slap::Right, 0, Mishap::None));
    scratch.write_sheet("other.png", &hands(2).slap(Slap::Left, 0, Mishap::None));
    let run = scratch
        .run(&["enroll", "g.db", "card.png", "--subject", "Doe", "--csv"])
        .exits(0)
        .says("sequence");
    assert_eq!(run.column(0), ["card"]);
    for quiet in [["again.png", "DOE"], ["other.png", "Poe"]] {
        let run = scratch.run(&["enroll", "g.db", quiet[0], "--subject", quiet[1]]).exits(0);
        assert!(!run.stderr.contains("warning"), "{run:?}");
    }
    scratch
        .run(&["enroll", "g.db", "slap.png", "--subject", "Roe"])
        .exits(0)
        .says("another name: compare with Doe (card)");

    let hit = |finger: u64, print: &str| {
        scratch.write_latent(finger);
        let run = scratch.run(&[
            "search",
            "g.db",
            &format!("latents/l{finger}.png"),
            "--name",
            print,
            "--csv",
        ]);
        run.exits(0).column(5).swap_remove(0)
    };
    assert_eq!([hit(3, "card"), hit(6, "card"), hit(9, "slap")], ["3", "6", "9"]);
    // What a print is said to show prevails, also when that is said later.
    scratch.run(&["gallery", "describe", "g.db", "slap", "--finger", "7"]).exits(0);
    assert_eq!(hit(9, "slap"), "7");
}

#[test]
fn a_transaction_keeps_its_own_boxes_and_has_its_sequence_checked() {
    let (scratch, person) = (Scratch::new(), hands(1));
    let slap = person.slap(Slap::Right, 0, Mishap::None);
    let item = |print: &Print, code| engine::formats::Item {
        finger: Some(position(code)),
        ..engine::formats::Item::new(print.clone(), Markup::default())
    };
    let rolled = |code| person.finger(position(code)).rolled(0).print;
    let items = [item(&slap.print, 13), item(&rolled(2), 2), item(&rolled(4), 3)];
    let transaction = ansi_nist::collection(&Envelope::at(Default::default()), &items).unwrap();
    // The sender has boxed the ring finger alone.
    let ring = slap.segments[2].outline.bounds().unwrap();
    let row =
        [4.0, ring.min.x, ring.max.x, ring.min.y, ring.max.y].map(|number| format!("{number:.0}"));
    let mut records = transaction.records().to_vec();
    records
        .iter_mut()
        .find(|record| record.kind() == 14)
        .unwrap()
        .set(21, row.join("\x1f").as_bytes());
    scratch.write("t.an2", records.iter().flat_map(|record| record.to_bytes()).collect::<Vec<_>>());
    let run = scratch.run(&["enroll", "g.db", "t.an2", "--csv"]).exits(0).says("out of sequence");
    assert_eq!(
        run.says("rolled as the right middle agrees with the plain right ring").column(2),
        ["13", "2", "3"]
    );
    let gallery = engine::gallery::Gallery::open(scratch.path("g.db")).unwrap();
    let segments = gallery.segments(gallery.find("t-01").unwrap().unwrap().id).unwrap();
    assert!(matches!(&segments[..], [only] if only.is_same_skin(&slap.segments[2])));
}

#[test]
fn a_palm_is_recognised_and_a_list_names_its_part_once_its_hand_is_stated() {
    let (scratch, palm) = (Scratch::new(), Palm::new(7, 1));
    let print = palm.print(0);
    let is_thenar = |at: Point| at.x < -200.0 && at.y > 100.0;
    let latents = (0..40).map(|index| palm.latent(index, engine::synth::Grade::Good));
    let on_palm = |it: &engine::synth::Impression| {
        it.truth.to_finger(it.markup.roi.bounds().unwrap().centre())
    };
    scratch.write_print(
        "mark.png",
        &latents.into_iter().find(|it| is_thenar(on_palm(it))).unwrap(),
        true,
    );
    scratch.write_print("palm.png", &print, false);
    scratch.run(&["enroll", "g.db", "palm.png"]).exits(0).says("taken for a palm");
    let search =
        |only| scratch.run(&["search", "g.db", "mark.png", "--quick", "--csv", "--finger", only]);
    assert_eq!(search("right-thenar").exits(0).column(5), ["20"]);
    scratch
        .run(&["enroll", "g.db", "palm.png", "--finger", "right-lower-palm"])
        .exits(0)
        .says("corrected");
    assert_eq!(search("right-thenar").exits(0).column(5), ["32"]);
    search("left-thenar").exits(1).says("nothing to search");
}

#[test]
fn a_practice_gallery_takes_only_what_is_declared_as_practice() {
    let scratch = Scratch::new();
    scratch.write_minutiae(0..2);
    scratch.run(&["enroll", "g.db", "m0.xyt", "--practice"]).exits(0);
    scratch.run(&["enroll", "g.db", "m1.xyt"]).exits(1).says("holds practice prints");
    scratch.run(&["enroll", "g.db", "m1.xyt", "--practice"]).exits(0).says("1 enrolled");
}

#[test]
fn generate_writes_cards_and_slaps_with_their_answers() {
    let scratch = Scratch::new();
    scratch.run(&["generate", "set", "--fingers", "1", "--cards"]).exits(0);
    let text = |name| String::from_utf8(scratch.read(name)).unwrap();
    assert_eq!(text("set/staged/cards.csv").lines().nth(1), Some("good-000001,p000001,1"));
    assert_eq!(text("set/card-fingers.csv").lines().count(), 1 + 20 + 10);
    assert!(
        scratch.path("set/cards/p000001.png").exists()
            && scratch.path("set/slaps/p000001-thumbs.png").exists()
    );
}

#[test]
fn a_whole_hand_that_lies_upside_down_keeps_the_names_of_its_parts() {
    let (fingers, palm) =
        (hands(1).slap(Slap::Right, 0, Mishap::None).print, Palm::new(7, 1).print(0).print);
    let (above, below) = (fingers.pixels.to_luma8(), palm.pixels.to_luma8());
    let (width, height) = (above.width().max(below.width()), above.height() + below.height());
    let mut hand = image::GrayImage::from_pixel(width, height, [255].into());
    image::imageops::replace(&mut hand, &above, 0, 0);
    image::imageops::replace(&mut hand, &below, 0, above.height().into());
    let thenar = |pixels: image::GrayImage| {
        let found = split(&Print { pixels: Arc::new(pixels.into()), ..palm.clone() }, Some(21));
        found.segments.iter().find(|part| part.position == position(32)).unwrap().centre()
    };
    let turned =
        Point::new(width as f32, height as f32) - thenar(image::imageops::rotate180(&hand));
    assert!(thenar(hand).distance(turned) < 100.0);
}

#[test]
fn the_altered_finger_of_a_slap_is_named_and_a_slap_has_no_class() {
    let (scratch, mut slap) = (Scratch::new(), hands(1).slap(Slap::Right, 0, Mishap::None));
    let middle = slap.segments.iter().find(|own| own.position == position(3)).unwrap();
    let bounds = middle.outline.bounds().unwrap();
    let [x, y, width, height] =
        [bounds.min.x, bounds.min.y, bounds.size().x, bounds.size().y].map(|at| at as u32);
    let mut pixels = (*slap.print.pixels).clone();
    let tip = Print { pixels: pixels.crop_imm(x, y, width, height).into(), ..slap.print.clone() };
    let cut = Alteration::ZCut.apply(&tip, &Surgery::default()).print.pixels;
    image::imageops::replace(&mut pixels, &*cut, x.into(), y.into());
    slap.print.pixels = pixels.into();
    scratch.write_sheet("slap.png", &slap);
    for command in [&["enroll", "g.db", "slap.png"][..], &["screen", "slap.png"]] {
        let run = scratch.run(command).exits(0).says("right middle may have scarred");
        assert_eq!(run.stderr.matches("may have scarred").count(), 1);
    }
    let run = scratch.run(&["classify", "slap.png", "--csv"]).exits(0).says("has no class");
    assert_eq!(run.column(1), ["?"]);
}

#[test]
fn a_hand_is_found_on_slaps_that_were_enrolled_as_one_image() {
    let (scratch, person) = (Scratch::new(), hands(1));
    for (name, whose) in [("Doe", &person), ("Poe", &hands(2))] {
        let file = format!("{name}.png");
        scratch.write_sheet(&file, &whose.slap(Slap::Left, 0, Mishap::None));
        scratch.run(&["enroll", "g.db", &file, "--subject", name]).exits(0);
    }
    for (file, finger) in [("ring.png", 9), ("index.png", 7)] {
        let mark = person.finger(position(finger)).latent(0, Grade::Good);
        write_image(&scratch.path(file), &mark.print.pixels, Some(500.0)).unwrap();
    }
    let run = scratch.run(&["hand", "g.db", "ring.png", "index.png", "--top=1", "--csv"]).exits(0);
    assert_eq!([1, 2, 6].map(|column| run.column(column)), [["Doe"; 2], ["left"; 2], ["9", "7"]]);
}
