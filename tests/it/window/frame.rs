use casework::Case;
use egui::{Key, Modifiers};
use ridgeline::app::Page;

use super::*;

#[test]
fn every_page_is_reached_by_key_and_then_rests() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    for (&page, key) in Page::ALL.iter().zip(ridgeline::app::kit::keys::DIGITS) {
        window.chord(Modifiers::COMMAND, key).run_steps(20);
        assert_eq!(window.shell().page, page);
        assert!(!window.ctx.has_requested_repaint(), "{page:?}: {:?}", window.ctx.repaint_causes());
    }
}

#[test]
fn unsaved_work_is_recovered_and_a_saved_case_becomes_recent() {
    let scratch = Scratch::new();
    let (latent, data) = (marked_latent(&scratch), scratch.path("data"));
    drop(Window::open_with_data(Some(&latent), &data));
    let mut window = Window::open_with_data(Some(&latent), &data);
    assert!(!window.shows("unsaved work from"), "looking at a file is not work");
    window.press(Key::I).click("View").click("Light");
    drop(window);

    let mut window = Window::open_with_data(Some(&latent), &data);
    assert_eq!(window.ctx.theme(), egui::Theme::Light);
    assert!(engine::print::Step::invert(&window.click("Recover").mark().markup().steps));
    window.chord(Modifiers::COMMAND, Key::S).choose(&scratch.path("burglary"));
    let file = scratch.path("burglary").with_extension(casework::EXTENSION);
    assert_eq!(Case::open(&file, "").unwrap().marks, window.shell().case.marks);
    drop(window);

    let mut window = Window::open_with_data(Some(&latent), &data);
    assert!(!window.shows("unsaved work from"));
    window.click("File").click_containing("Recent cases").click(file.to_str().unwrap());
    assert!(engine::print::Step::invert(&window.mark().markup().steps));
}

#[test]
fn a_failed_autosave_stays_in_view() {
    let scratch = Scratch::new();
    let not_a_folder = scratch.write("data", "");
    let mut window = Window::open_with_data(Some(&marked_latent(&scratch)), &not_a_folder);
    assert!(window.press(Key::I).shows("Your work is not being autosaved"));
}

#[test]
fn a_damaged_file_is_named_and_the_window_goes_on() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&scratch.write("broken.png", "not an image")));
    assert!(window.shows("broken.png") && window.shows("Open a latent to begin"));
    window.click("Dismiss").click("Open latents…").choose(&marked_latent(&scratch));
    assert!(!window.shows("broken.png") && window.shows("Hypothesis 1"));
}

#[test]
fn a_click_counts_although_its_frames_are_slow() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    let (pos, button) =
        (window.get_by_label("Report").rect().center(), egui::PointerButton::Primary);
    window.event(egui::Event::PointerMoved(pos));
    for pressed in [true, false] {
        window.event(egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
        window.run_steps(60);
    }
    assert_eq!(window.shell().page, Page::Report);
}

#[test]
fn what_is_typed_in_the_frame_of_an_escape_sets_off_no_shortcut() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    window.click("ACE-V").click("Notes").fill("Substrate", "Pane ");
    let press = |key| egui::Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    window.input_mut().events.extend([Key::Num3, Key::Escape].map(press));
    assert_eq!(window.settle().mark().findings.value, None);
}

#[test]
fn typing_in_a_field_sets_off_no_shortcut() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    window.click("Darkroom").click("Type it…").press(Key::I).press(Key::Escape);
    assert!(
        !engine::print::Step::invert(&window.mark().markup().steps)
            && !window.shows("Set the scale")
    );
}

#[test]
fn an_error_that_was_seen_stays_behind_on_its_page() {
    let mut window = Window::open(Some(&marked_latent(&Scratch::new())));
    window.shell().messages.error("An old complaint");
    window.run_steps(120);
    window.shell().messages.error("A new complaint");
    assert!(window.click("Analyse").shows("An old complaint"));
    assert!(!window.click("Report").shows("An old complaint") && window.shows("A new complaint"));
}

#[test]
fn a_case_reopens_on_the_mark_page_and_layers_where_it_was_left() {
    let scratch = Scratch::new();
    let (data, file) = (scratch.path("data"), scratch.path("burglary.ridgecase"));
    let mut window = Window::open_with_data(Some(&marked_latent(&scratch)), &data);
    let second = Finger::new(SEED, 3).latent(0, Grade::Good);
    window.drop_files(&[scratch.write_print("second.png", &second, false)]);
    window.press(Key::Plus).press(Key::Plus).click("Clarity").press(Key::E).click("Report");
    window.chord(Modifiers::COMMAND, Key::S).choose(&file);
    let left = window.shell().bookmark();
    assert!(left.framing.is_some());
    eframe::App::on_exit(window.state_mut());
    drop(window);

    // Meanwhile the enhanced ridges are switched on for another case.
    Window::open_with_data(Some(&marked_latent(&scratch)), &data).press(Key::E);

    let mut window = Window::open_with_data(Some(&file), &data);
    assert_eq!((window.shell().page, &*window.mark().label), (Page::Report, "second"));
    assert_eq!(window.click("Analyse").shell().bookmark().framing, left.framing);
    assert!(window.shows("Clarity opacity") && !window.shows("Enhanced ridges opacity"));
}
