//! Details, cards, renaming, removal and unsolved latents.

use engine::formats;
use image::{GenericImage, GrayImage, Luma};

use super::*;

#[test]
fn details_come_from_a_table_and_narrow_a_search() {
    let scratch = Scratch::new();
    let files = scratch.write_minutiae(0..4);
    let table = "\u{feff}Booked in May\r\nPrint;Subject;Finger\r\nm0;Ann\u{a0};2.0\r\n;;\r\n\
                 m1.xyt;Ann;Left index\r\nm2;Bo;13\r\nm9;Cy;1\r\n";
    scratch.write("details.csv", table);
    let run = scratch.run_on(&["enroll", "g.db", "--details", "details.csv"], &files).exits(0);
    run.says("m3.xyt: not in details.csv").says("m9: in details.csv");
    let searched = |filter: &[&str], stated: &str| {
        let command = [&["search", "g.db", "m0.xyt", "--csv"], filter].concat();
        let mut found = scratch.run(&command).exits(0).says(stated).column(2);
        found.sort();
        found
    };
    assert_eq!(searched(&["--subject", "ann"], "only subject ann; 2 searched"), ["m0", "m1"]);
    assert_eq!(searched(&["--finger", "right-index"], "or unknown finger"), ["m0", "m2", "m3"]);
    scratch.run(&["gallery", "describe", "g.db", "m3", "m0", "--finger", "7"]).exits(0);
    assert_eq!(searched(&["--finger", "7", "--subject", "Ann"], "left index"), ["m0", "m1"]);
    scratch
        .run(&["search", "g.db", "m0.xyt", "--subject", "Di"])
        .exits(1)
        .says("nothing to search");

    scratch.write("wrong.csv", "print,finger\nm0,2\nm1,toe\n");
    let run = scratch.run(&["gallery", "describe", "g.db", "--details", "wrong.csv"]);
    run.exits(1).says("wrong.csv: line 3: `toe` is no finger");
}

#[test]
fn a_transaction_brings_its_subject_and_finger() {
    let scratch = Scratch::new();
    scratch.write_exemplars([0]);
    let convert = ["convert", "prints/f0.png", "card.an2", "--subject", "DOE,J", "--finger", "7"];
    scratch.run(&convert).exits(0);
    let run = scratch.run(&["enroll", "g.db", "card.an2", "--csv"]).exits(0);
    assert_eq!(run.rows()[0][..3], ["card", "DOE,J", "7"]);
    scratch.run(&["gallery", "export", "g.db", "card", "--out", "back.an2"]).exits(0);
    assert!(scratch.read("back.an2") == scratch.read("card.an2"));
}

#[test]
fn the_fingers_of_a_card_share_its_original_until_the_last_is_removed() {
    let scratch = Scratch::new();
    let mut card = GrayImage::from_pixel(1100, 560, Luma([255]));
    for (number, left) in [(0, 10), (1, 560)] {
        card.copy_from(&finger(number).rolled(0).print.pixels.to_luma8(), left, 20).unwrap();
    }
    formats::write_image(&scratch.path("card.png"), &card.into(), Some(500.0)).unwrap();
    let boxes = ["--box", "1=10,20,512,512", "--box", "right-index=560,20,999,512"];
    let enroll = [&["enroll", "g.db", "card.png", "--subject", "Ann"], &boxes[..]].concat();
    scratch.run(&enroll).exits(0).says("2 enrolled");
    scratch.run(&enroll).exits(0).says("2 already there");
    scratch.run(&["enroll", "g.db", "card.png", "--box", "3=2000,0,9,9"]).exits(1).says("box");
    scratch.write_latent(1);
    let list = scratch.run(&["search", "g.db", "latents", "--csv"]).exits(0).rows();
    assert_eq!([&list[0][2], &list[0][4], &list[0][5]], ["card-02", "Ann", "2"]);

    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let id = gallery.find("card-02").unwrap().unwrap().id;
    assert_eq!(gallery.print(id).unwrap().pixels.width(), 540);
    assert_eq!(gallery.thumbnail(id).unwrap().width(), 160);
    scratch.run(&["gallery", "remove", "g.db", "card-01"]).exits(0).says("stays for card-02");
    assert!(gallery.original(id).unwrap() == scratch.read("card.png"));
    scratch.run(&["gallery", "remove", "g.db", "card-02"]).exits(0).says("and its original");
    assert!(!holds(&scratch.read("g.db"), &scratch.read("card.png")[50_000..50_032]));
}

#[test]
fn a_renamed_print_keeps_its_id_and_takes_no_other_name() {
    let scratch = with_minutiae(2);
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let id = gallery.find("m0").unwrap().unwrap().id;
    scratch.run(&["gallery", "rename", "g.db", "m0", "m1"]).exits(1).says("already named m1");
    scratch.run(&["gallery", "rename", "g.db", "m0", " "]).exits(1).says("not blank");
    scratch.run(&["gallery", "remove", "g.db", "M0"]).exits(1).says("but there is m0");
    scratch.run(&["gallery", "rename", "g.db", "m0", "Zed"]).exits(0);
    assert_eq!(gallery.entry(id).unwrap().name, "Zed");
    assert_eq!(names(&scratch, "g.db"), ["m1", "Zed"]);
}

#[test]
fn removal_leaves_no_byte_of_the_print() {
    let scratch = Scratch::new();
    // Enough rows for the database to split and merge its pages, which copies rows about.
    let all: Vec<String> = (0..200).map(|n| format!("person-{:03}-x", n * 37 % 200)).collect();
    for (seed, name) in (0..).zip(&all) {
        scratch.write(&format!("{name}.xyt"), random_minutiae(seed));
    }
    let files: Vec<String> = all.iter().map(|name| format!("{name}.xyt")).collect();
    scratch.run_on(&["enroll", "g.db"], &files).exits(0);
    let gallery = Gallery::open(scratch.path("g.db")).unwrap();
    let doomed: Vec<String> = (0..200).filter(|n| n % 4 != 0).map(|n| all[n].clone()).collect();
    let traces = |name: &String| {
        let entry = gallery.find(name).unwrap().unwrap();
        let template = gallery.template(entry.id).unwrap().to_bytes();
        let original = gallery.original(entry.id).unwrap();
        [name.as_bytes(), entry.sha256.as_bytes(), &original[..12], &template[1..13]]
            .map(|trace| <[u8; 12]>::try_from(&trace[..12]).unwrap())
    };
    let traces: std::collections::BTreeSet<_> = doomed.iter().flat_map(traces).collect();
    let found = || {
        let bytes = [scratch.read("g.db"), scratch.read("g.db.index")].concat();
        let windows = bytes.array_windows().filter(|window: &&[u8; 12]| window[2..6] != [0; 4]);
        windows.filter(|&window| traces.contains(window)).count()
    };
    assert!(found() >= traces.len() / 2);
    scratch.run_on(&["gallery", "remove", "g.db"], &doomed).exits(0);
    assert_eq!(found(), 0);
    let index = scratch.read("g.db.index");
    let records = index[4096..].chunks((index.len() - 4096) / 200);
    assert_eq!(records.filter(|record| record.iter().any(|&byte| byte != 0)).count(), 50);

    let before = scratch.read("g.db").len();
    scratch.run(&["gallery", "compact", "g.db"]).exits(0);
    assert!(scratch.read("g.db").len() < before / 2);
    scratch.run(&["search", "g.db", &files[0]]).exits(0).says("50 searched");
}

#[test]
fn a_new_enrolment_is_searched_against_the_unsolved_latents() {
    let scratch = Scratch::with_gallery(1);
    scratch.write_latent(2);
    scratch.run(&["unsolved", "add", "g.db", "latents", "--note", "case 12"]).exits(0);
    assert_eq!(scratch.run(&["unsolved", "list", "g.db", "--csv"]).rows()[0][2], "case 12");
    let leads = || scratch.run(&["unsolved", "leads", "g.db", "--csv"]).exits(0).column(2);
    assert!(leads().is_empty());

    scratch.write_exemplars(1..3);
    scratch.run(&["enroll", "g.db", "prints"]).exits(0).says("lead: compare l2 with f2");
    sql(&scratch, "UPDATE unsolved SET extractor = 1, probe = x'00'");
    assert_eq!(leads(), ["f2"]);
    scratch.run(&["unsolved", "reviewed", "g.db", "l2"]).exits(0);
    assert!(leads().is_empty());

    let kept = Gallery::open(scratch.path("g.db")).unwrap().unsolved_latent("l2").unwrap();
    scratch.run(&["unsolved", "remove", "g.db", "l2"]).exits(0);
    assert!(!holds(&scratch.read("g.db"), &kept.original[50_000..50_032]));
    scratch.run(&["unsolved", "remove", "g.db", "l2"]).exits(1).says("no unsolved latent");
}

#[test]
fn shares_of_a_copy_add_up_and_stay_practice_data() {
    let scratch = with_minutiae(12);
    scratch.run(&["enroll", "g.db", "m0.xyt", "--practice"]).exits(0);
    for (file, share) in [("one.db", "1/2"), ("two.db", "2/2")] {
        scratch.run(&["gallery", "copy", "g.db", file, "--shard", share]).exits(0);
        assert!((1..12).contains(&names(&scratch, file).len()));
    }
    scratch.run(&["gallery", "copy", "two.db", "one.db"]).exits(0).says("0 already there");
    let search = |file| scratch.run(&["search", file, "m5.xyt"]).says("practice gallery").stdout;
    assert_eq!(search("one.db"), search("g.db"));
}

#[test]
fn a_table_describes_enrolled_prints_by_the_names_that_it_enrols_them_by() {
    let scratch = with_minutiae(3);
    scratch.write("who.csv", "print,subject\nM0.XYT,Ann\nm1,Bo\nm9,Cy\n");
    let describe = || scratch.run(&["gallery", "describe", "g.db", "--details", "who.csv"]);
    let subjects = || scratch.run(&["gallery", "list", "g.db", "--csv"]).column(1);
    describe().exits(1).says("m9: no such print").says("2 prints described");
    assert_eq!(subjects(), ["Ann", "Bo", ""]);
    scratch.write("who.csv", "print,subject\nm0,Di\nm1,Di\nm1.xyt,Ed\n");
    describe().exits(1).says("m1 is given other details");
    assert_eq!(subjects(), ["Ann", "Bo", ""]);
}
