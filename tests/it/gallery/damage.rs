//! No damage to a gallery changes a list unseen, and a salvage keeps all that is intact.

use std::sync::{Arc, Mutex};

use engine::gallery::{Event, Filter, Listener, Share};
use engine::pattern::PatternFilter;
use engine::print::Position;
use rand::{RngExt, SeedableRng};

use super::*;

/// `g.db` with the prints `m0` to `m5`, their details, and an unsolved latent whose lead is `m4`.
fn worked_gallery() -> Scratch {
    let scratch = with_minutiae(3);
    scratch.run(&["unsolved", "add", "g.db", &write_mate(&scratch, "mark", 4)]).exits(0);
    let enroll = ["enroll", "g.db", "--subject", "Annabel Lee", "--finger", "2"];
    scratch.run_on(&enroll, &scratch.write_minutiae(3..6)).exits(0).says("lead: compare mark");
    scratch.run(&["gallery", "describe", "g.db", "m0", "--finger", "7"]).exits(0);
    scratch
}

/// All that a user is told from the gallery at `path`, and whether any print was skipped.
fn answers(path: &std::path::Path, probe: &Query) -> Result<(String, bool), Error> {
    let (gallery, progress) = (Gallery::open(path)?, Progress::default());
    let (mut told, mut skipped) = (String::new(), Vec::new());
    for filter in [
        Filter::default(),
        Filter { subject: Some("annabel lee".into()), ..Filter::default() },
        Filter {
            fingers: Position::from_code(2).into_iter().collect(),
            pattern: PatternFilter { bins: true, ..PatternFilter::default() },
            ..Filter::default()
        },
    ] {
        let entries = gallery.entries(&filter, 0, 99)?;
        let request = SearchRequest { filter, top: 2, ..SearchRequest::default() };
        let list = gallery.searcher(&request, &progress)?.search(probe, &progress)?;
        let (held, rows) = ((list.gallery.prints, list.gallery.practice), list.candidates);
        told += &format!("{entries:?} {held:?} {} {rows:?}\n", list.searched);
        skipped.extend(list.skipped);
    }
    for leads in gallery.leads(None, &progress)? {
        told += &format!("{} {:?}", leads.latent, leads.candidates);
        skipped.extend(leads.skipped);
    }
    assert!(skipped.iter().all(|notice| notice.cause.contains("damaged")), "{skipped:?}");
    Ok((told, !skipped.is_empty()))
}

#[test]
fn damage_in_hundreds_of_places_gives_the_same_lists_or_is_named() {
    let scratch = worked_gallery();
    let (path, probe) = (scratch.path("g.db"), probe(&scratch, "m4.xyt"));
    let (expected, _) = answers(&path, &probe).unwrap();
    let whole = Gallery::open(&path).unwrap().entries(&Filter::default(), 0, 99).unwrap();
    let files = ["g.db", "g.db.index"].map(|name| (name, scratch.read(name)));
    // Most of so small a gallery is free space, so a page is drawn first and then a byte in use.
    let used = files.each_ref().map(|(_, bytes)| {
        let pages = (0..).step_by(16384).zip(bytes.chunks(16384));
        let used = |(start, page): (usize, &[u8])| {
            (start..).zip(page).filter(|(_, byte)| **byte != 0).map(|(at, _)| at).collect()
        };
        pages.map(used).filter(|page: &Vec<usize>| !page.is_empty()).collect::<Vec<_>>()
    });
    let events = Arc::new(Mutex::new(0));
    let (heard, own) = (events.clone(), path.display().to_string());
    let _listener = Listener::new(move |gallery, event| {
        *heard.lock().unwrap() +=
            usize::from(gallery == own && matches!(event, Event::Repaired(_)));
    });
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(400, |rounds| rounds.parse().unwrap());
    let (mut dice, mut named, mut lossy) = (rand_pcg::Pcg64::seed_from_u64(14), 0, 0);
    for round in 0..rounds {
        let which = usize::from(round % 7 == 0);
        let (name, mut bytes) = files[which].clone();
        let page = &used[which][dice.random_range(0..used[which].len())];
        let at = page[dice.random_range(0..page.len())];
        match round % 10 {
            0 => bytes.truncate(at.max(1)),
            1 => bytes[at / 512 * 512..].iter_mut().take(512).for_each(|byte| *byte = 0),
            2 => bytes[at / 4096 * 4096..].iter_mut().take(4096).for_each(|byte| *byte = 0),
            3 => bytes[at..].iter_mut().take(24).for_each(|byte| *byte = dice.random()),
            _ => bytes[at] ^= 1 << dice.random_range(0..8),
        }
        files.iter().for_each(|(name, bytes)| _ = scratch.write(name, bytes));
        scratch.write(name, bytes);
        let context = format!("round {round}, byte {at} of {name}");
        match answers(&path, &probe) {
            Ok((told, false)) => assert_eq!(told, expected, "{context}"),
            Ok((_, true)) => named += 1,
            Err(error) => {
                let text = error.to_string();
                assert!(text.contains("damaged") && text.contains("salvage"), "{context}: {text}");
                assert_eq!(which, 0, "{context}: an index is always made again");
                named += 1;
            }
        }
        if which == 1 || round % 10 == 0 && at < 16384 {
            continue;
        }
        let target = scratch.path("new.db");
        let salvage = Gallery::salvage(&path, &target, &Progress::default()).expect(&context);
        let new = Gallery::open(&target).unwrap();
        let kept = new.entries(&Filter::default(), 0, 99).unwrap();
        if salvage.lost.is_empty() {
            assert_eq!((&kept, salvage.latents), (&whole, 1), "{context}");
        } else if round % 10 != 0 {
            let is_lost = |name: &str| salvage.lost.iter().any(|notice| notice.name == name);
            assert!(whole.iter().all(|own| kept.contains(own) != is_lost(&own.name)), "{context}");
            assert_eq!(salvage.latents == 0, is_lost("mark"), "{context}");
            lossy += 1;
        }
        assert_eq!(new.check(&Progress::default()).unwrap().damaged, [], "{context}");
        std::fs::remove_file(target).unwrap();
    }
    let repairs = *events.lock().unwrap();
    eprintln!("{rounds} rounds: {named} named, {repairs} repairs, {lossy} salvages with a loss");
    assert!(named > rounds / 20 && repairs > rounds / 20 && lossy < rounds / 10);
}

#[test]
fn a_flipped_bit_in_a_name_misnames_nobody_and_is_not_copied() {
    let scratch = worked_gallery();
    scratch.run(&["gallery", "rename", "g.db", "m4", "the-mate"]).exits(0);
    let search = |file| scratch.run(&["search", file, "mark.xyt", "--csv"]);
    let (expected, sha256) =
        (search("g.db").stdout, scratch.run(&["gallery", "list", "g.db", "--csv"]).column(5));
    let row = format!("the-mate{}", sha256[5]);
    flip(&scratch, "g.db", &row.as_bytes()[..12], 1);
    assert_eq!(search("g.db").says("damaged").says("gallery salvage").stdout, expected);
    scratch.run(&["gallery", "check", "g.db"]).exits(1).says("scale of the-mate").says("damaged");
    scratch.run(&["gallery", "copy", "g.db", "copy.db"]);
    scratch.run(&["gallery", "salvage", "g.db", "new.db"]).exits(0).says("nothing was lost");
    for file in ["copy.db", "new.db"] {
        assert_eq!(search(file).exits(0).stdout, expected);
        scratch.run(&["gallery", "check", file]).exits(0).says("intact");
    }

    flip(&scratch, "g.db", &row.as_bytes()[..12], 1);
    assert_eq!(search("g.db").exits(1).says("damaged").stdout, "");
    let run = scratch.run(&["gallery", "salvage", "g.db", "last.db"]).exits(1);
    run.says("the names and details of 1 prints").says("6 prints");
    assert_eq!(search("last.db").column(2)[0], format!("nameless-{:.12}", sha256[5]));
}

#[test]
fn a_copy_takes_no_damaged_template() {
    let scratch = worked_gallery();
    let source = Gallery::open(scratch.path("g.db")).unwrap();
    let id = source.find("m4").unwrap().unwrap().id;
    let template = source.template(id).unwrap().to_bytes();
    flip(&scratch, "g.db", &template[..40], 1);
    let (source, copy) =
        (Gallery::open(scratch.path("g.db")).unwrap(), Gallery::in_memory("copy").unwrap());
    source.copy_to(&copy, Share::WHOLE, &Progress::default()).unwrap();
    assert!(copy.template(id).unwrap().to_bytes() == template);
}

#[test]
fn after_a_zeroed_sector_nothing_is_written_and_every_command_points_to_a_salvage() {
    let scratch = worked_gallery();
    let (whole, new) = (scratch.read("g.db"), scratch.write_minutiae([9]));
    let expected = scratch.run(&["search", "g.db", "m4.xyt", "--csv"]).stdout;
    let sectors =
        ["derived", "prints", "originals", "gallery"].map(|own| first_page(&scratch, own));
    for at in sectors.into_iter().chain([0]) {
        scratch.write("g.db", &whole);
        zero_sector(&scratch, "g.db", at);
        let damaged = scratch.read("g.db");
        for command in [
            &["enroll", "g.db", &new[0]][..],
            &["gallery", "remove", "g.db", "m1"],
            &["gallery", "rebuild", "g.db"],
            &["gallery", "compact", "g.db"],
            &["gallery", "check", "g.db"],
        ] {
            scratch.run(command).exits(1).says("damaged").says("ridgeline gallery salvage");
        }
        let target = &format!("{at}.db");
        scratch
            .run(&["gallery", "salvage", "g.db", target])
            .exits(0)
            .says("6 prints and 1 unsolved");
        assert!(scratch.read("g.db") == damaged);
        assert_eq!(scratch.run(&["search", target, "m4.xyt", "--csv"]).exits(0).stdout, expected);
        assert_eq!(scratch.run(&["unsolved", "leads", target, "--csv"]).column(2), ["m4"]);
    }
    scratch.run(&["gallery", "salvage", "g.db", "0.db"]).exits(1).says("left alone");
    scratch.run(&["gallery", "salvage", "m1.xyt", "x.db"]).exits(1).says("not a Ridgeline gallery");
}

#[test]
fn a_damaged_original_is_named_until_a_good_copy_is_enrolled() {
    let scratch = worked_gallery();
    flip(&scratch, "g.db", &scratch.read("m5.xyt"), 1);
    scratch.run(&["gallery", "check", "g.db"]).exits(1).says("the original of m5 has changed");
    scratch.run(&["gallery", "backup", "g.db", "b.db"]).exits(1).says("original of m5");
    let run = scratch.run(&["gallery", "salvage", "g.db", "new.db"]).exits(1);
    run.says("lost m5: damaged original").says("Annabel Lee").says("5 prints");
    scratch.run(&["gallery", "rebuild", "g.db"]).exits(1);
    scratch.run(&["enroll", "g.db", "m5.xyt"]).exits(0).says("corrected m5.xyt: its damaged copy");
    scratch.run(&["gallery", "check", "g.db"]).exits(0);
    let run = scratch.run(&["search", "g.db", "m5.xyt", "--csv"]).exits(0);
    assert_eq!([&run.rows()[0][2], &run.rows()[0][4]], ["m5", "Annabel Lee"]);
}

#[test]
fn a_large_gallery_is_checked_before_a_change_unless_only_ridgeline_has_written_to_it() {
    use std::io::{Seek, SeekFrom, Write};
    let scratch = with_minutiae(2);
    sql(
        &scratch,
        "PRAGMA synchronous = OFF; INSERT INTO originals VALUES ('', zeroblob(270000000))",
    );
    let rename = |old, new| scratch.run(&["gallery", "rename", "g.db", old, new]);
    rename("m0", "a").exits(0).says("checking the whole file");
    assert_eq!(rename("a", "b").exits(0).stderr, "");

    // A rename never reads this table.
    let mut file = std::fs::File::options().write(true).open(scratch.path("g.db")).unwrap();
    file.seek(SeekFrom::Start(first_page(&scratch, "originals") as u64)).unwrap();
    file.write_all(&[0; 4096]).unwrap();
    drop(file);
    for _ in 0..2 {
        rename("b", "c").exits(1).says("damaged").says("salvage");
    }
}
