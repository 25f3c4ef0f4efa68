//! A gallery that others are using at the same time.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::*;

#[test]
fn a_backup_is_whole_while_another_program_enrols() {
    let scratch = with_minutiae(2);
    let mut enroll = scratch.command(&["enroll", "g.db"]);
    enroll.args(scratch.write_minutiae(2..120)).env("RAYON_NUM_THREADS", "1").stderr(Stdio::null());
    let mut writer = enroll.spawn().unwrap();
    for number in 0.. {
        let (ended, file) = (writer.try_wait().unwrap(), format!("{number}.db"));
        scratch.run(&["gallery", "backup", "g.db", &file]).exits(0).says("intact");
        let count = names(&scratch, &file).len();
        assert!(count == 120 || count % 16 == 2, "only whole batches: {count}");
        if let Some(status) = ended {
            assert!(status.success() && count == 120);
            break;
        }
    }
    let first = scratch.read("0.db");
    scratch.run(&["gallery", "backup", "g.db", "0.db"]).exits(1).says("left alone");
    assert!(scratch.read("0.db") == first);
}

#[test]
fn after_a_kill_a_backup_is_whole_and_a_plain_copy_does_not_pass_for_it() {
    let scratch = with_minutiae(12);
    // What a kill leaves in the middle of a commit: some new pages, and the old ones in a journal.
    let database = rusqlite::Connection::open(scratch.path("g.db")).unwrap();
    database
        .execute_batch("PRAGMA secure_delete = ON; BEGIN; DELETE FROM prints WHERE slot > 3")
        .unwrap();
    database.cache_flush().unwrap();
    for (from, to) in
        [("g.db", "killed.db"), ("g.db-journal", "killed.db-journal"), ("g.db", "plain.db")]
    {
        scratch.write(to, scratch.read(from));
    }
    scratch.run(&["gallery", "backup", "killed.db", "backup.db"]).exits(0).says("12 prints");
    scratch.run(&["search", "plain.db", "m7.xyt"]).exits(1).says("damaged").says("salvage");
}

#[test]
fn a_locked_gallery_says_so_and_goes_on_once_it_is_free() {
    let scratch = with_minutiae(2);
    let colleague = rusqlite::Connection::open(scratch.path("g.db")).unwrap();
    let new = scratch.write_minutiae([2]);
    for (lock, command) in
        [("EXCLUSIVE", ["search", "g.db", "m1.xyt"]), ("IMMEDIATE", ["enroll", "g.db", &new[0]])]
    {
        colleague.execute_batch(&format!("BEGIN {lock}")).unwrap();
        let mut waiting = scratch.command(&command);
        let mut waiting = waiting.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut said = BufReader::new(waiting.stderr.take().unwrap()).lines();
        assert!(said.next().unwrap().unwrap().starts_with("g.db: waiting for another program"));
        colleague.execute_batch("ROLLBACK").unwrap();
        assert!(waiting.wait().unwrap().success());
    }
}

#[test]
fn prints_removed_during_a_search_are_neither_skipped_nor_miscounted() {
    let scratch = with_minutiae(12);
    let [gallery, colleague] = [(); 2].map(|()| Gallery::open(scratch.path("g.db")).unwrap());
    let (probe, progress) = (probe(&scratch, "m1.xyt"), Progress::default());
    let remove = |name| colleague.find(name).unwrap().map(|own| colleague.remove(own.id).unwrap());
    let searcher = gallery.searcher(&SearchRequest::default(), &progress).unwrap();
    let list =
        searcher.search_live(&probe, &progress, |_| _ = (remove("m2"), remove("m3"))).unwrap();
    assert_eq!((list.gallery.prints, list.searched, list.skipped.len()), (10, 10, 0));
    assert_eq!(list.candidates.len(), 10);

    std::thread::scope(|scope| {
        let removing = scope.spawn(|| ["m4", "m5", "m6", "m7", "m8", "m9"].map(remove));
        while !removing.is_finished() {
            let list = searcher.search(&probe, &progress).unwrap();
            assert_eq!((list.searched, list.skipped), (list.gallery.prints, vec![]));
        }
    });
}
