//! `ridgeline convert`, through the real binary.

use engine::formats::ImageFormat::Png;
use engine::formats::ansi_nist::Transaction;

use super::*;
use crate::support::Scratch;

/// A folder with `mark.png` at 500 ppi and its markup.
fn scratch() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mark.png", encoded(Png, &stripes(120, 100), Some(500.0)));
    scratch.write("mark.markup.ron", formats::encode_markup(&markup()).unwrap());
    scratch
}

fn load(scratch: &Scratch, name: &str) -> Item {
    formats::load(&scratch.path(name), None).unwrap().remove(0)
}

#[test]
fn markup_travels_to_every_format() {
    let scratch = scratch();
    let outputs = "a.TIF b.jpg c.bmp d.wsq e.an2 f.lffs g.lfis h.ansi i.iso j.markup.ron mark.tif";
    for output in outputs.split(' ') {
        scratch.run(&["convert", "mark.png", output]).exits(0);
        let back = load(&scratch, output);
        assert_eq!(back.ppi(), Some(500.0), "{output}");
        assert_same_minutiae(&back.markup.minutiae, &markup().minutiae);
    }
    scratch.run(&["convert", "f.lffs", "k.xyt"]).exits(0);
    scratch.run(&["convert", "k.xyt", "l.lffs", "--image", "mark.png", "--finger", "4"]).exits(0);
    assert_same_minutiae(&load(&scratch, "l.lffs").markup.minutiae, &markup().minutiae);
    assert_eq!(load(&scratch, "l.lffs").finger, "4".parse().ok());
}

#[test]
fn a_transaction_unpacks_to_a_folder_and_saves_whole() {
    let scratch = scratch();
    scratch.write("card.eft", transactions::assorted());
    assert_eq!(scratch.run(&["convert", "card.eft", "out"]).exits(0).stdout.lines().count(), 5);
    assert_eq!(load(&scratch, "out/card-01.png").markup, load(&scratch, "card.eft").markup);
    assert_eq!(load(&scratch, "out/card-02.png").ppi(), Some(1000.0));

    scratch.run(&["convert", "card.eft", "copy.an2"]).exits(0);
    assert!(scratch.read("copy.an2") == transactions::assorted());
    scratch.run(&["convert", "card.eft", "one.png"]).exits(1).says("holds 4 prints");
    scratch.run(&["convert", "card.eft", "one.png", "--item", "5"]).exits(1).says("only 4");
    scratch.run(&["convert", "card.eft", "one.lfis", "--item", "3"]).exits(0);
    assert_eq!(Transaction::parse(&scratch.read("one.lfis")).unwrap().purpose(), "LFIS");

    scratch.write("card-02.markup.ron", scratch.read("mark.markup.ron"));
    scratch.run(&["convert", "card.eft", "copy.an2", "--overwrite"]).exits(0);
    assert_same_minutiae(&items(&scratch.read("copy.an2"))[1].markup.minutiae, &markup().minutiae);
}

#[test]
fn neither_the_input_nor_anybodys_markup_is_overwritten() {
    let scratch = scratch();
    let before = [scratch.read("mark.png"), scratch.read("mark.markup.ron")];
    for output in ["mark.png", "./mark.png", ".", "mark.markup.ron"] {
        scratch.run(&["convert", "mark.png", output]).exits(1).says("would overwrite");
    }
    assert_eq!([scratch.read("mark.png"), scratch.read("mark.markup.ron")], before);

    scratch.write("other.markup.ron", "Markup(cores: [(1, 2)])");
    scratch.write("bare.png", scratch.read("mark.png"));
    for input in ["mark.png", "bare.png"] {
        scratch.run(&["convert", input, "other.png"]).exits(1).says("other markup");
    }
    assert!(!scratch.path("other.png").exists());
}

#[test]
fn a_bad_file_is_named_and_the_others_go_on() {
    let scratch = scratch();
    let png = scratch.read("mark.png");
    scratch.write("set/a.png", &png[..png.len() / 2]);
    scratch.write("set/b.jpg", &png);
    scratch.write("set/b.png", &png);
    scratch.write("set/c.png", &png);
    let run = scratch.run(&["convert", "set", "out"]).exits(1).says("a.png: damaged PNG");
    assert_eq!(run.says("b.png: would overwrite").stdout.lines().count(), 2);
    scratch.run(&["convert", "mark.png", "x.doc"]).exits(2);
    scratch.run(&["convert", "set", "x.png"]).exits(2);
}

#[test]
fn a_scale_is_passed_on_but_never_made_up() {
    let scratch = Scratch::new();
    scratch.write("photo.png", encoded(Png, &stripes(120, 100), Some(72.0)));
    scratch.run(&["convert", "photo.png", "a.lfis"]).exits(1).says("scale unknown").says("--ppi");
    scratch.run(&["convert", "photo.png", "b.tif"]).exits(0).says("scale unknown");
    assert_eq!(load(&scratch, "b.tif").ppi(), None);
    scratch.run(&["convert", "photo.png", "c.tif", "--ppi", "300"]).exits(0);
    assert_eq!(load(&scratch, "c.tif").ppi(), Some(300.0));
}

#[test]
fn an_unmarked_print_gets_automatic_minutiae_that_say_so() {
    let (scratch, rolled) = (Scratch::new(), crate::support::finger(1).rolled(0));
    scratch.write_print("p.png", &rolled, false);
    scratch.run(&["convert", "p.png", "p.lffs"]).exits(0).says("found automatically");
    let back = load(&scratch, "p.lffs");
    assert!(back.efs.is_automatic());
    let is_real = |at: Point| rolled.truth.minutiae.iter().any(|real| real.at.distance(at) < 12.0);
    let real = back.markup.minutiae.iter().filter(|found| is_real(found.at)).count();
    assert!(real >= 20 && 4 * real >= 3 * back.markup.minutiae.len(), "{real}");
}
