//! What is derived is disposable: no state of the index or of a template may change a list unseen.

use std::fs;

use super::*;

fn list(scratch: &Scratch) -> String {
    scratch.run(&["search", "g.db", "m1.xyt", "--csv"]).exits(0).stdout
}

#[test]
fn a_lost_or_damaged_index_is_made_again() {
    let scratch = with_minutiae(6);
    let (expected, index) = (list(&scratch), scratch.read("g.db.index"));
    let mut flipped = index.clone();
    flipped[index.len() / 2] ^= 1;
    let mut zeroed = index.clone();
    zeroed[4096..].fill(0);
    for damaged in [&index[..index.len() - 1], &index[..7], &flipped, &zeroed, &[0xff; 5000], &[]] {
        scratch.write("g.db.index", damaged);
        let run = scratch.run(&["search", "g.db", "m1.xyt", "--csv"]).exits(0);
        assert_eq!(run.says("the index was damaged").stdout, expected);
        assert!(scratch.read("g.db.index") == index);
    }
    fs::remove_file(scratch.path("g.db.index")).unwrap();
    // Nothing can be written under that name now, as on a read-only drive.
    fs::create_dir(scratch.path("g.db.index")).unwrap();
    assert_eq!(list(&scratch), expected);
}

#[test]
fn the_index_of_another_history_is_not_trusted() {
    let scratch = with_minutiae(3);
    let (backup, old_index) = (scratch.read("g.db"), scratch.read("g.db.index"));
    let files = scratch.write_minutiae([10, 11]);
    scratch.run_on(&["enroll", "g.db"], &files[..1]).exits(0);
    let other_index = scratch.read("g.db.index");
    scratch.write("g.db", backup);
    scratch.run_on(&["enroll", "g.db"], &files[1..]).exits(0);
    for index in [other_index, old_index] {
        scratch.write("g.db.index", index);
        let run = scratch.run(&["search", "g.db", "m11.xyt", "--csv"]).exits(0);
        assert_eq!((run.rows().len(), run.column(2)[0].as_str()), (4, "m11"));
    }
}

#[test]
fn one_change_touches_one_record() {
    let scratch = with_minutiae(4);
    // A byte that a rebuild would put right shows that none took place.
    let mut marked = scratch.read("g.db.index");
    marked[4000] = 1;
    scratch.write("g.db.index", &marked);
    scratch.run_on(&["enroll", "g.db"], &scratch.write_minutiae([4])).exits(0);
    scratch.run(&["gallery", "remove", "g.db", "m2"]).exits(0);
    assert_eq!(list(&scratch).lines().count(), 1 + 4);
    let index = scratch.read("g.db.index");
    assert_eq!(index[4000], 1);
    assert!((index.len() - 4096) / 5 < 8192);
}

#[test]
fn an_open_gallery_sees_what_another_program_changes() {
    let scratch = with_minutiae(3);
    let (gallery, probe) =
        (Gallery::open(scratch.path("g.db")).unwrap(), probe(&scratch, "m1.xyt"));
    let searched = || super::search(&gallery, &probe).unwrap().searched;
    assert_eq!(searched(), 3);
    scratch.run_on(&["enroll", "g.db"], &scratch.write_minutiae(3..5)).exits(0);
    assert_eq!(searched(), 5);
    scratch.run(&["gallery", "remove", "g.db", "m0", "m4"]).exits(0);
    assert_eq!(searched(), 3);
}

#[test]
fn templates_of_another_extractor_are_rebuilt_from_the_originals() {
    let scratch = with_minutiae(4);
    let expected = list(&scratch);
    sql(&scratch, "UPDATE derived SET extractor = 1, template = x'00', signature = x'00'");
    assert_eq!(list(&scratch), expected);
}

#[test]
fn damaged_or_missing_derived_data_is_made_again_once_and_named() {
    // With fewer prints than the last shortlist holds, no coarse ridges would be read.
    let scratch = with_minutiae(42);
    let search = || scratch.run(&["search", "g.db", "m1.xyt", "--csv", "--quick"]).exits(0);
    let expected = search().stdout;
    for damage in [
        "UPDATE derived SET template = x'00' WHERE slot = 3",
        "UPDATE derived SET template = (SELECT template FROM derived WHERE slot = 2) WHERE slot = 3",
        "INSERT OR REPLACE INTO derived SELECT 3, extractor, failure, template, x'', thumbnail, pattern
         FROM derived WHERE slot = 3",
        "DELETE FROM derived WHERE slot = 3",
        "UPDATE coarse_ridges SET bytes = x'00' WHERE slot = 3",
        "DELETE FROM coarse_ridges WHERE slot = 3",
    ] {
        sql(&scratch, damage);
        assert_eq!(search().says("the template of m2 was damaged").stdout, expected, "{damage}");
        assert!(!search().stderr.contains("damaged"), "{damage}");
    }
}

#[test]
fn a_print_that_cannot_be_made_again_is_named_in_the_list() {
    let scratch = with_minutiae(4);
    sql(&scratch, "UPDATE derived SET template = x'00' WHERE slot = 1");
    sql(&scratch, "UPDATE originals SET bytes = x'00' WHERE rowid = 1");
    let search = || scratch.run(&["search", "g.db", "m1.xyt", "--csv"]).exits(1);
    assert_eq!(search().says("3 searched, 1 skipped").says("m0: stored data").rows().len(), 3);
    scratch.run(&["gallery", "rebuild", "g.db"]).exits(1).says("original of m0 has changed");
    search().says("3 searched, 1 skipped").says("m0: stored data").says("enrol a good copy");
}

#[test]
fn an_index_that_is_cut_or_swapped_under_an_open_gallery_changes_no_list() {
    let (scratch, other) = (with_minutiae(6), Scratch::new());
    other.run_on(&["enroll", "g.db"], &other.write_minutiae(10..16)).exits(0);
    let (gallery, probe) =
        (Gallery::open(scratch.path("g.db")).unwrap(), probe(&scratch, "m1.xyt"));
    let (expected, index) = (search(&gallery, &probe).unwrap(), scratch.read("g.db.index"));
    for in_place in [&[], &index[..index.len() / 2], &other.read("g.db.index")[..]] {
        scratch.write("g.db.index", in_place);
        assert_eq!(search(&gallery, &probe).unwrap(), expected);
        assert!(scratch.read("g.db.index") == index);
    }
    std::thread::scope(|scope| {
        let searching =
            scope.spawn(|| (0..30).all(|_| search(&gallery, &probe).unwrap() == expected));
        while !searching.is_finished() {
            _ = fs::File::options()
                .write(true)
                .open(scratch.path("g.db.index"))
                .map(|file| file.set_len(5000));
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        assert!(searching.join().unwrap());
    });
}

#[test]
fn searching_an_empty_file_does_not_make_it_a_gallery() {
    let scratch = with_minutiae(2);
    scratch.write("notes.txt", "");
    scratch.run(&["search", "notes.txt", "m1.xyt"]).exits(1).says("gallery");
    assert!(scratch.read("notes.txt").is_empty());
}
