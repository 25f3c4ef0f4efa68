//! A damaged case names its damage, and a salvage keeps all that is intact.

use casework::{Error, Salvage, Standing};
use engine::progress::Progress;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::support::Scratch;

/// A signed and verified case with three originals, as `a.ridgecase`.
fn worked() -> (Scratch, Case) {
    let scratch = Scratch::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1/worked.ridgecase");
    let case =
        Case::open(&scratch.write("a.ridgecase", std::fs::read(fixture).unwrap()), "").unwrap();
    (scratch, case)
}

fn salvage(scratch: &Scratch, folder: &str) -> Result<Salvage, Error> {
    Case::salvage(
        &scratch.path("a.ridgecase"),
        &scratch.path(folder),
        &[],
        "Ann",
        &Progress::default(),
    )
}

fn alter(scratch: &Scratch, sql: &str) {
    rusqlite::Connection::open(scratch.path("a.ridgecase")).unwrap().execute_batch(sql).unwrap();
}

#[test]
fn damage_in_hundreds_of_places_is_named_and_no_salvage_invents_or_hides_anything() {
    let ((scratch, case), mut dice) = (worked(), rand_pcg::Pcg64::seed_from_u64(14));
    let whole = scratch.read("a.ridgecase");
    let used: Vec<usize> = (0..whole.len()).filter(|&at| whole[at] != 0).collect();
    let rounds = std::env::var("DAMAGE_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let (mut named, mut restored) = (0, 0);
    for round in 0..rounds {
        // Every tenth is in the header or the schema.
        let at = used[dice.random_range(0..if round % 10 == 9 { 400 } else { used.len() })];
        let mut bytes = whole.clone();
        match round % 10 {
            0 => bytes.truncate(at.max(4096)),
            1 | 2 => bytes[at / 512 * 512..][..512].fill(0),
            3 => bytes[at / 4096 * 4096..][..4096].fill(0),
            _ => bytes[at] ^= 1 << dice.random_range(0..8),
        }
        let context = format!("round {round}, byte {at}");
        match Case::open(&scratch.write("a.ridgecase", &bytes), "") {
            Ok(opened) => {
                assert_eq!(*opened, *case, "{context}");
                continue;
            }
            Err(error) => {
                let text = error.to_string();
                assert!(text.contains("damaged") && text.contains("salvage"), "{context}: {text}");
            }
        }
        named += 1;
        let done = salvage(&scratch, &round.to_string()).expect(&context);
        assert!(scratch.read("a.ridgecase") == bytes, "{context}");
        assert!(done.entries == case.revision() || done.losses.from_entry.is_some(), "{context}");
        restored += usize::from(done.losses.in_words().is_empty());
        let Some(path) = done.case else { continue };
        let new = Case::open(&path, "").expect(&context);
        assert_eq!(new.journal().lines()[..done.entries], case.journal().lines()[..done.entries]);
        assert!(new.salvage_notice().starts_with("Salvaged"), "{context}");
        for (index, original) in new.originals.iter().enumerate() {
            let (image, lost) = (casework::ImageId(index), &done.losses.originals);
            let kept = new.bytes(image).is_ok_and(|bytes| bytes == case.bytes(image).unwrap());
            assert_ne!(kept, lost.iter().any(|lost| lost.1 == original.sha256), "{context}");
        }
    }
    eprintln!("{rounds} rounds: {named} named, {restored} salvaged with no loss");
    assert!(named > rounds / 2 && restored > rounds / 5);
}

#[test]
fn a_flipped_bit_in_the_journal_is_mended_but_the_case_never_passes_as_intact() {
    let (scratch, case) = worked();
    alter(&scratch, "UPDATE journal SET entry = replace(entry, 'time:', 'tile:') WHERE number = 9");
    scratch.run(&["verify", "a.ridgecase"]).exits(1).says("ridgeline salvage");
    scratch.run(&["report", "a.ridgecase", "--out", "a.pdf"]).exits(1).says("ridgeline salvage");
    scratch.run(&["salvage", "a.ridgecase", "--out", "out"]).exits(0).says("42 journal entries");
    scratch.run(&["salvage", "a.ridgecase", "--out", "out"]).exits(1).says("exists");
    let new = "out/a-salvaged.ridgecase";
    let run = scratch.run(&["verify", new]).exits(1).says("salvaged from a damaged file");
    assert!(!run.stderr.contains("intact"));
    assert_eq!(
        Case::open(&scratch.path(new), "").unwrap().standing(MarkId(0)),
        case.standing(MarkId(0))
    );
    scratch.run(&["report", new, "--out", "a.pdf"]).exits(0);
    let mut text = std::process::Command::new("pdftotext");
    let text = text.arg(scratch.path("a.pdf")).args(["-l", "1", "-"]).output().unwrap().stdout;
    assert!(String::from_utf8(text).unwrap().contains("Salvaged from a damaged file"));
}

#[test]
fn no_signature_stands_once_later_entries_are_lost() {
    let (scratch, case) = worked();
    let lost = case.standing_opinion(MarkId(0)).unwrap().stamp.entry + 1;
    alter(&scratch, &format!("UPDATE journal SET entry = 'lost' WHERE number = {lost}"));
    let run = scratch.run(&["salvage", "a.ridgecase", "--out", "out"]).exits(1);
    run.says(&format!("lost the journal from entry {lost} on"));
    let new = Case::open(&scratch.path("out/a-salvaged.ridgecase"), "").unwrap();
    assert_eq!(new.standing(MarkId(0)), Standing::Draft);
    let last = &case.journal().lines()[41].0;
    assert!(
        String::from_utf8(scratch.read("out/journal.txt"))
            .unwrap()
            .ends_with(&format!("42\tintact\t{last}\n"))
    );
}

#[test]
fn a_damaged_original_is_named_and_a_good_copy_takes_its_place() {
    let (scratch, case) = worked();
    let [first, second] = [0, 1].map(|index| &case.originals[index]);
    alter(
        &scratch,
        &format!("UPDATE originals SET bytes = x'00' WHERE sha256 = '{}'", first.sha256),
    );
    let done = salvage(&scratch, "out").unwrap();
    assert_eq!(done.losses.originals, [(first.file_name.clone(), first.sha256.clone())]);
    let kept = scratch.read(&format!("out/{}-{}", second.sha256.short(), second.file_name));
    assert!(kept == **case.bytes(casework::ImageId(1)).unwrap());
    assert_eq!(Case::open(&done.case.unwrap(), "").unwrap().marks, case.marks);

    scratch.write("good.png", case.bytes(casework::ImageId(0)).unwrap());
    scratch.run(&["salvage", "a.ridgecase", "--out", "whole", "--originals", "good.png"]).exits(0);
    scratch.run(&["report", "whole/a-salvaged.ridgecase", "--out", "a.pdf"]).exits(0);
    scratch.run(&["salvage", "good.png", "--out", "none"]).exits(1).says("not a Ridgeline case");
}
