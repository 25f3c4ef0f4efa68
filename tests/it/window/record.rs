//! Signing, and what the window tells the journal by itself.

use casework::{Aid, Gyro, Profile, Standing};
use egui::{Key, Modifiers};

use super::*;

fn shown(window: &Window) -> Vec<Aid> {
    window.case().showings.iter().map(|showing| showing.aid).collect()
}

#[test]
fn each_showing_is_journalled_and_the_ridges_stay_off_at_the_next_start() {
    let scratch = Scratch::new();
    let (latent, data) = (marked_latent(&scratch), scratch.path("data"));
    let mut window = Window::open_with_data(Some(&latent), &data);
    assert_eq!(shown(&window), [Aid::Ridges, Aid::Proposals]);
    window.press(Key::E).press(Key::E).press(Key::E).click("Show quality");
    assert_eq!(shown(&window)[2..], [Aid::Ridges, Aid::Quality]);
    drop(window);

    let mut window = Window::open_with_data(Some(&latent), &data);
    assert_eq!(shown(&window), [Aid::Proposals]);
    window.click("Accept proposed minutiae");
    let (case, mark) = (window.case(), window.mark());
    let colours: Vec<_> = mark.markup().minutiae.iter().map(|it| case.gyro(mark, it)).collect();
    assert!(colours.len() > 5 && colours.iter().all(|&colour| colour == Gyro::Ungraded));
}

#[test]
fn a_laboratorys_profile_withholds_help_until_the_value_is_decided() {
    let scratch = Scratch::new();
    let profile = scratch.path("county.ridgelab");
    Profile { withhold_help: true, ..Profile::default() }.write(&profile).unwrap();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window
        .click("File")
        .click("Laboratory profile…")
        .click("Use a profile…")
        .choose(&profile)
        .click("Cancel");
    window.chord(Modifiers::COMMAND, Key::N).drop_files(&[marked_latent(&scratch)]);
    assert!(shown(&window).is_empty() && !window.shows("Hypothesis 1") && !window.shows("Quality"));
    assert!(window.press(Key::Num1).shows("Hypothesis 1") && shown(&window).contains(&Aid::Ridges));
}

#[test]
fn one_dialog_signs_every_mark_and_a_name_typed_in_a_package_neither_verifies_nor_sticks() {
    let scratch = Scratch::new();
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window.press(Key::Num3).click("ACE-V").sign("Ana");
    for (name, value) in [("b.png", Key::Num3), ("c.png", Key::Num1)] {
        window.drop_files(&[scratch.write_print(name, &latent(), false)]).press(value);
    }
    window.click("Report").click("Sign opinions…").fill("Passphrase", "a wrong one").click("Sign");
    assert!(
        window.shows("has no conclusion") && !window.shows("Not signed"),
        "the challenge comes first"
    );
    assert!(
        window
            .fill("Explanation", "No prints were sent")
            .click("Sign")
            .shows("not the key's passphrase")
    );
    window.fill("Passphrase", "as it says here").press(Key::Enter);
    assert_eq!(
        (window.case().opinions.len(), window.case().overall_standing()),
        (3, Standing::Unverified)
    );

    let (case, package) = (scratch.path("case.ridgecase"), scratch.path("package.ridgecase"));
    window.shell().turn_to(casework::MarkId(0));
    window.click("Review").click("Package this mark…").choose(&package);
    window
        .chord(Modifiers::COMMAND, Key::S)
        .choose(&case)
        .open_case(&package)
        .fill("Your name", "Made Up");
    window.click("Analyse").press(Key::Num3).sign("Made Up").chord(Modifiers::COMMAND, Key::S);
    let returned = scratch.path("returned.ridgecase");
    window.choose(&returned);
    assert!(
        window.click("Review").fill("Your name", "Cem").shows("This file holds work by Made Up")
    );
    window.open_case(&case).click("Review").click("Merge returned file…").choose(&returned);
    assert_eq!(window.case().standing(casework::MarkId(0)), Standing::Unconfirmed);
    assert!(window.shows("At work: Ana"));
}

#[test]
fn boxing_a_card_is_journalled() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 0..0);
    let mut window = Window::open(Some(&marked_latent(&scratch)));
    window
        .drop_files(&[gallery])
        .click("Enrol")
        .click("Enrol a scanned card…")
        .choose(&rolled(&scratch, MATE));
    window.click("Snapshot and show");
    assert!(window.case().log.iter().any(|step| step.text.starts_with("Print finger-17 opened")));
}
