//! The files around a gallery give away no more than it does.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn the_index_and_every_copy_take_the_gallerys_permissions() {
    let scratch = with_minutiae(2);
    let mode = |file: &str| scratch.path(file).metadata().unwrap().permissions().mode() & 0o777;
    for wanted in [0o600, 0o660] {
        fs::set_permissions(scratch.path("g.db"), Permissions::from_mode(wanted)).unwrap();
        for _ in 0..2 {
            scratch.run(&["search", "g.db", "m1.xyt"]).exits(0);
            assert_eq!(mode("g.db.index"), wanted);
            fs::remove_file(scratch.path("g.db.index")).unwrap();
        }
        for action in ["copy", "backup", "salvage"] {
            let target = &format!("{action}{wanted}.db");
            scratch.run(&["gallery", action, "g.db", target]).exits(0);
            assert_eq!(mode(target), wanted);
        }
        scratch.run(&["search", "g.db", "m1.xyt"]).exits(0);
    }
}

#[test]
fn compacting_uses_no_temporary_folder() {
    let scratch = with_minutiae(2);
    // Larger than SQLite's cache, which a smaller copy would never leave.
    sql(&scratch, "INSERT INTO originals VALUES ('', zeroblob(12000000))");
    let temporary = scratch.path("temporary");
    fs::create_dir(&temporary).unwrap();
    fs::File::open(&temporary).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let mut compact = scratch.command(&["gallery", "compact", "g.db"]);
    Run::from(
        compact.envs([("TMPDIR", &temporary), ("SQLITE_TMPDIR", &temporary)]).output().unwrap(),
    )
    .exits(0);
    assert_eq!(temporary.metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
}

#[test]
fn the_journal_of_a_removal_is_overwritten() {
    let scratch = with_minutiae(3);
    scratch.run(&["unsolved", "add", "g.db", "m2.xyt"]).exits(0);
    for command in [["gallery", "remove", "g.db", "m1"], ["unsolved", "remove", "g.db", "m2"]] {
        // A second name shows what the journal leaves on the disk.
        fs::hard_link(scratch.write("left", ""), scratch.path("g.db-journal")).unwrap();
        scratch.run(&command).exits(0);
        let left = scratch.read("left");
        assert!(!left.is_empty() && left.iter().all(|&byte| byte == 0));
        assert!(!scratch.path("g.db-journal").exists());
    }
}

#[test]
fn a_renamed_or_moved_gallery_erases_the_index_that_it_left_behind() {
    let scratch = with_minutiae(3);
    scratch.run_on(&["enroll", "other.db"], &scratch.write_minutiae([8])).exits(0);
    fs::remove_file(scratch.path("other.db")).unwrap();
    fs::rename(scratch.path("g.db"), scratch.path("h.db")).unwrap();
    scratch.run(&["search", "h.db", "m1.xyt"]).exits(0);
    assert!(!scratch.path("g.db.index").exists());
    fs::rename(scratch.path("h.db"), scratch.write("archive/h.db", "")).unwrap();
    scratch.run(&["gallery", "remove", "archive/h.db", "m1"]).exits(0);
    assert!(!scratch.path("h.db.index").exists() && scratch.path("other.db.index").exists());
}
