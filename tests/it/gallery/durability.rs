//! What was confirmed is kept.

use std::process::Stdio;
use std::time::Instant;

use engine::gallery::Submission;
use rand::{RngExt, SeedableRng};

use super::*;

/// Checks that `g.db` is sound, holds the prints in `confirmed`, and searches all that it holds.
fn check(scratch: &Scratch, confirmed: &[String], probe: &Query) {
    let gallery = Gallery::open_or_create(scratch.path("g.db")).unwrap();
    for name in confirmed {
        assert!(gallery.find(name).unwrap().is_some(), "{name} was confirmed and lost");
    }
    match super::search(&gallery, probe) {
        Ok(list) => assert_eq!(list.searched, list.gallery.prints),
        Err(cause) => {
            assert!(cause.to_string().contains(", 0 prints; no filter: nothing to search"))
        }
    }
    let database = rusqlite::Connection::open(scratch.path("g.db")).unwrap();
    let verdict = database.query_row("PRAGMA integrity_check", [], |row| row.get::<_, String>(0));
    assert_eq!(verdict.unwrap(), "ok");
}

/// The names in the complete rows of `enroll --csv`.
fn confirmed(run: &Run) -> Vec<String> {
    let rows = run.stdout.split_inclusive('\n').skip(1).filter(|row| row.ends_with('\n'));
    rows.map(|row| row.split(',').next().unwrap().to_owned()).collect()
}

#[test]
fn two_hundred_kills_lose_nothing_that_was_confirmed() {
    let scratch = Scratch::new();
    let (files, probe) = (scratch.write_minutiae(0..20), probe(&scratch, "m0.xyt"));
    let start = || {
        let mut command = scratch.command(&["enroll", "g.db", "--csv"]);
        // One thread makes these files two batches.
        command.args(&files).env("RAYON_NUM_THREADS", "1").stderr(Stdio::null());
        command.stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut random = rand_pcg::Pcg64::seed_from_u64(1);
    let mut kills = 0;
    while kills < 200 {
        let _ = std::fs::remove_file(scratch.path("g.db"));
        let began = Instant::now();
        start().wait().unwrap();
        let whole_run = began.elapsed();
        for _ in 0..20 {
            std::fs::remove_file(scratch.path("g.db")).unwrap();
            let mut child = start();
            std::thread::sleep(whole_run.mul_f64(random.random()));
            child.kill().unwrap();
            let run = Run::from(child.wait_with_output().unwrap());
            kills += usize::from(run.status != Some(0));
            check(&scratch, &confirmed(&run), &probe);
        }
        assert!(start().wait().unwrap().success());
        assert_eq!(names(&scratch, "g.db").len(), files.len(), "a second run finishes the job");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_keeps_the_earlier_batches() {
    let scratch = Scratch::new();
    let files = scratch.write_minutiae(0..120);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 3000; exec \"$@\"", "sh"]);
    limited.args([env!("CARGO_BIN_EXE_ridgeline"), "enroll", "g.db", "--csv"]).args(&files);
    limited.current_dir(scratch.path("")).env("RAYON_NUM_THREADS", "1");
    let run = Run::from(limited.output().unwrap()).exits(1).says("error: ");
    assert!((1..120).contains(&confirmed(&run).len()), "{run:?}");
    check(&scratch, &confirmed(&run), &probe(&scratch, "m0.xyt"));
    scratch.run_on(&["enroll", "g.db"], &files).exits(0).says("120 prints");
}

#[test]
fn two_writers_enrol_each_print_and_each_name_once() {
    let scratch = Scratch::new();
    let shared = scratch.write_minutiae(0..80);
    let writers = [100, 101].map(|seed| {
        let own = format!("{seed}/contested.xyt");
        scratch.write(&own, random_minutiae(seed));
        let mut command = scratch.command(&["enroll", "g.db", "--csv", &own]);
        command.args(&shared).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    });
    let mut runs = writers.map(|writer| Run::from(writer.wait_with_output().unwrap()));
    runs.sort_by_key(|run| run.status);
    let mut both = runs.iter().flat_map(confirmed).collect::<Vec<_>>();
    both.sort();
    assert_eq!((both.len(), &both), (81, &names(&scratch, "g.db")));
    check(&scratch, &both, &probe(&scratch, "m0.xyt"));
    let [winner, loser] = runs;
    winner.exits(0);
    loser.exits(1).says("already named contested");
}

#[test]
fn a_cancelled_enrolment_keeps_its_batches_and_resumes() {
    let count = 16 * rayon::current_num_threads() + 5;
    let submit = |n| Submission::bytes(format!("m{n}"), random_minutiae(n as u64).into_bytes());
    let submissions: Vec<_> = (0..count).map(submit).collect();
    let (gallery, progress) = (Gallery::in_memory("test").unwrap(), Progress::default());
    let first = gallery.enroll_live(&submissions, &progress, |_| progress.cancel()).unwrap();
    assert!(first.cancelled);
    let second = gallery.enroll(&submissions, &Progress::default()).unwrap();
    assert_eq!((second.repeats.len(), second.enrolled.len()), (first.enrolled.len(), 5));
}
