//! What is new to an unsolved latent, and what may be dismissed.

use super::*;

fn leads(scratch: &Scratch, gallery: &str) -> Vec<String> {
    let mut names = scratch.run(&["unsolved", "leads", gallery, "--csv"]).exits(0).column(2);
    names.sort();
    names
}

/// `g.db` with three prints, and the unsolved latent `mark` of finger 7.
fn with_latent() -> Scratch {
    let scratch = with_minutiae(3);
    scratch.run(&["unsolved", "add", "g.db", &write_mate(&scratch, "mark", 7)]).exits(0);
    scratch
}

fn enrol_mate(scratch: &Scratch, gallery: &str, name: &str) {
    scratch.run(&["enroll", gallery, &write_mate(scratch, name, 7)]).exits(0);
}

#[test]
fn a_merge_raises_leads_whatever_the_dates_and_whichever_side_has_the_latent() {
    let scratch = with_minutiae(3);
    enrol_mate(&scratch, "branch.db", "older");
    scratch.write("other.db", scratch.read("branch.db"));
    scratch.run(&["unsolved", "add", "g.db", &write_mate(&scratch, "mark", 7)]).exits(0);
    for [from, to] in [["g.db", "other.db"], ["branch.db", "g.db"]] {
        scratch.run(&["gallery", "copy", from, to]).exits(0).says("lead: compare mark with older");
        assert_eq!(leads(&scratch, to), ["older"]);
    }
}

#[test]
fn only_leads_that_were_listed_are_dismissed() {
    let scratch = with_latent();
    let review = || scratch.run(&["unsolved", "reviewed", "g.db", "mark"]).exits(0);
    enrol_mate(&scratch, "g.db", "first");
    review().says("0 dismissed, 1 pending");
    assert_eq!(leads(&scratch, "g.db"), ["first"]);
    enrol_mate(&scratch, "g.db", "second");
    review().says("1 dismissed, 1 pending").says("with second");
    assert_eq!(leads(&scratch, "g.db"), ["second"]);
}

#[test]
fn more_leads_than_a_list_holds_are_all_shown() {
    let scratch = with_latent();
    let mates: Vec<_> = (0..25).map(|n| write_mate(&scratch, &format!("mate{n}"), 7)).collect();
    scratch.run_on(&["enroll", "g.db"], &mates).exits(0);
    assert_eq!(leads(&scratch, "g.db").len(), 25);
}

#[test]
fn a_skipped_print_is_named_and_stays_new() {
    let scratch = with_latent();
    enrol_mate(&scratch, "g.db", "mate");
    flip(&scratch, "g.db", b"# mate\n", 1);
    sql(&scratch, "UPDATE derived SET template = x'00' WHERE slot = 4");
    scratch.run(&["unsolved", "leads", "g.db"]).exits(1).says("mate: skipped").says("damaged");
    scratch.run(&["unsolved", "reviewed", "g.db", "mark"]).exits(1).says("mate: skipped");
    scratch.run(&["enroll", "g.db", "mate.xyt"]).exits(0).says("lead: compare mark with mate");
    assert_eq!(leads(&scratch, "g.db"), ["mate"]);
}

#[test]
fn a_copy_has_the_same_leads_pending_and_dismissed() {
    let scratch = with_minutiae(3);
    enrol_mate(&scratch, "g.db", "z-before");
    scratch.run(&["unsolved", "add", "g.db", &write_mate(&scratch, "mark", 7)]).exits(0);
    enrol_mate(&scratch, "g.db", "dismissed");
    assert_eq!(leads(&scratch, "g.db"), ["dismissed"]);
    scratch.run(&["unsolved", "reviewed", "g.db", "mark"]).exits(0);
    enrol_mate(&scratch, "g.db", "a-pending");
    for action in ["copy", "backup", "salvage"] {
        scratch.run(&["gallery", action, "g.db", action]).exits(0);
        enrol_mate(&scratch, action, "later");
        assert_eq!(leads(&scratch, action), ["a-pending", "later"], "{action}");
    }
}

#[test]
fn real_and_practice_prints_never_share_a_gallery() {
    let scratch = with_minutiae(2);
    scratch.run_on(&["enroll", "practice.db", "--practice"], &scratch.write_minutiae([5])).exits(0);
    let before = [scratch.read("g.db"), scratch.read("practice.db")];
    for command in [
        "unsolved add practice.db m0.xyt",
        "unsolved add g.db m5.xyt --practice",
        "enroll g.db m5.xyt --practice",
        "gallery copy practice.db g.db",
        "gallery copy g.db practice.db",
    ] {
        scratch.run(&command.split(' ').collect::<Vec<_>>()).exits(1).says("never kept in one");
    }
    assert!([scratch.read("g.db"), scratch.read("practice.db")] == before);
    scratch.run(&["unsolved", "add", "practice.db", "m5.xyt", "--practice"]).exits(0);
}
