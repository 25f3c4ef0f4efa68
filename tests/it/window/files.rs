//! Dropping, choosing and writing files, and cancelling.

use egui::{Key, Modifiers};
use ridgeline::app::Page;

use super::*;

fn labels(window: &Window) -> Vec<String> {
    window.case().latents().map(|mark| mark.label.clone()).collect()
}

#[test]
fn dropped_folders_markup_galleries_and_cases_each_go_where_they_belong() {
    let scratch = Scratch::new();
    let (gallery, path) = gallery_of(&scratch, 0..0);
    let mut window = Window::open(Some(&scratch.write_print("lifts/a.png", &latent(), true)));
    scratch.write_print("lifts/b.png", &latent(), false);
    window.drop_files(&[
        scratch.path("lifts"),
        marked_latent(&scratch),
        scratch.path("latent.markup.ron"),
    ]);
    assert_eq!(labels(&window), ["a", "b", "latent"]);
    assert!(window.shows("a is in this case already"));

    window.click("Gallery").drop_files(&[rolled(&scratch, MATE)]);
    assert!(window.shows("Open or create a gallery first") && labels(&window).len() == 3);
    window.drop_files(&[path]).drop_files(&[scratch.path("prints")]).click("Start enrolling");
    assert_eq!(gallery.summary().unwrap().prints, 1);

    window.chord(Modifiers::COMMAND, Key::S).choose(&scratch.path("case 17.0042"));
    window.chord(Modifiers::COMMAND, Key::N).click("Gallery");
    window.drop_files(&[scratch.path("case 17.0042.ridgecase")]);
    assert_eq!((window.shell().page, labels(&window).len()), (Page::Analyse, 3));
}

#[test]
fn a_file_is_replaced_only_when_confirmed_and_its_export_is_journalled() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    scratch.write("taken.png", "kept");
    window
        .click("Import and export")
        .click("Export the enhanced image…")
        .choose(&scratch.path("taken"));
    assert_eq!(scratch.read("taken.png"), b"kept");
    window.click("Replace");
    assert!(image::open(scratch.path("taken.png")).is_ok());
    assert!(window.case().log.last().unwrap().text.starts_with("Exported taken.png"));
}

#[test]
fn closing_the_window_finishes_an_export_and_keeps_what_was_being_typed() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.click("Report").click("Export PDF…").fill("Path", scratch.path("r").to_str().unwrap());
    eframe::App::on_exit(window.start("Save").state_mut());
    assert!(scratch.read("r.pdf").starts_with(b"%PDF"));
    eframe::App::on_exit(window.settle().fill("Laboratory", "County").state_mut());
    assert_eq!(window.case().settings.laboratory, "County");
}

#[test]
fn long_work_is_announced_and_cancelling_it_changes_nothing() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    let endless = |progress: &Progress| {
        progress.start(7);
        while progress.check().is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        Ok::<_, String>(())
    };
    window.shell().spawn_long("Toiling", endless, |shell, ()| shell.go(Page::Lab));
    while !window.shows("0 of 7") {
        window.step();
    }
    assert!(!window.click("Cancel: Toiling").shows("Toiling"));
    assert_eq!(window.shell().page, Page::Analyse);

    let case = window.case().id.clone();
    window.click("Train").start("Generate").click("Cancel");
    window.click("Gallery").start("Use the practice gallery").click("Cancel");
    assert!(window.shows("No gallery is open") && !window.shows("Dismiss"));
    assert_eq!(window.case().id, case);
}

#[test]
fn a_cancelled_enrolment_keeps_what_is_done_and_a_cancelled_evaluation_says_so() {
    let scratch = Scratch::new();
    let (gallery, path) = gallery_of(&scratch, 17..18);
    let print = scratch.read("prints/finger-17.png");
    for number in 0..200_u8 {
        scratch.write(&format!("many/{number}.png"), [&print[..], &[number]].concat());
    }
    let rows: String = (0..200).map(|number| format!("{number},finger-17\n")).collect();
    let truth = scratch.write("many/truth.csv", format!("latent,mate\n{rows}"));
    let mut window = Window::open(Some(&path));
    window.click("Evaluate").click("Choose a table…").choose(&truth).start("Run").click("Cancel");
    assert!(window.shows("INCOMPLETE"));
    window.click("Gallery").drop_files(&[scratch.path("many")]);
    window.start("Start enrolling").click("Cancel");
    let added = gallery.summary().unwrap().prints - 1;
    assert!(added < 200 && window.shows(&format!("Stopped. {added} enrolled")));
}

#[test]
fn a_damaged_case_is_offered_a_salvage_and_then_says_what_it_is() {
    let scratch = Scratch::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/1/worked.ridgecase");
    let mut bytes = std::fs::read(fixture).unwrap();
    bytes[..512].fill(0);
    let mut window = Window::open(Some(&scratch.write("a.ridgecase", bytes)));
    assert!(
        window.shows("“Salvage a damaged case” in the File menu") && !window.shows("`ridgeline")
    );
    window.click("Cancel").click("File").click("Salvage a damaged case…");
    window.choose(&scratch.path("a.ridgecase")).choose(&scratch.path("")).click("Close");
    assert!(window.shows("Salvaged from a damaged file. Nothing was lost"));
    assert_eq!(window.case().settings.title, "17/0042");
}

#[test]
fn a_copy_of_a_mark_is_named_and_a_file_that_lacks_the_last_save_says_so() {
    let scratch = Scratch::new();
    let mut window = Window::open_with_data(Some(&marked_latent(&scratch)), &scratch.path("data"));
    window.drop_files(&[scratch.write("copy.png", scratch.read("latent.png"))]);
    assert!(window.shows("copy is the same file as the mark latent"));

    let [older, newer] = ["older.ridgecase", "newer.ridgecase"].map(|name| scratch.path(name));
    window.case().save(&older).unwrap();
    window.press(Key::Num1).case().save(&newer).unwrap();
    assert!(!window.drop_files(&[newer]).shows("which this file lacks"));
    assert!(window.drop_files(&[older]).shows("which this file lacks"));
}
