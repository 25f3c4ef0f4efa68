//! The Lab's statistics pages, in the window.

use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::driver::Window;
use crate::support::Scratch;

/// Opening a file keeps the window from generating the practice gallery.
fn lab(page: &str) -> Window {
    let scratch = Scratch::new();
    image::GrayImage::new(8, 8).save(scratch.path("blank.png")).unwrap();
    let mut window = Window::open(Some(&scratch.path("blank.png")));
    window.click("Lab").click(page);
    window
}

#[test]
fn individuality_follows_its_controls_beside_the_measured_rate() {
    let mut window = lab("Individuality");
    let revision = window.shell().case.revision();
    assert!(window.shows("1.22e-20") && window.shows("understates"));
    assert!(window.shows("Open a gallery to see"));
    let scratch = Scratch::with_gallery(3);
    window.shell().open_gallery(scratch.path("g.db"));
    window.settle();
    assert!(window.shows("measured, at least q") && window.shows("3 prints of the gallery"));
    assert!(window.shows("of 12 minutiae correspond by chance") && window.shows("; on prints"));
    window.fill("Corresponding (q)", "8").press(Key::Enter);
    assert!(window.shows("6.19e-10"));
    window.click("Earlier models chart").click("Earlier models table");
    assert!(window.shows("Galton (1892)"));
    window.fill("Cells in the overlap", "10").press(Key::Enter);
    assert!(window.shows("do not fit") && !window.shows("Galton"));
    assert_eq!(window.shell().case.revision(), revision);
}

#[test]
fn twins_opens_on_simulated_scores_and_loads_a_table() {
    let (mut window, scratch) = (lab("Twins"), Scratch::new());
    assert!(window.shows("Simulated data") && window.shows("false accepts: twins"));
    assert!(window.shows("Yes: ") && window.shows("of 500 twin pairs reach the threshold"));
    let table =
        scratch.write("mine.csv", "Kind;Score\r\ntwin;5,5\r\ntwin;2\r\ntwin;1\r\nunrelated;1\r\n");
    window.click("Load a table of twins…").choose(&table);
    assert!(window.shows("mine.csv") && !window.shows("Simulated data") && window.shows("66.67"));
    window.fill("Threshold", "3").press(Key::Enter);
    assert!(window.shows("33.33") && window.shows("no clear difference: 33.3% of 3 twin pairs"));
    window.click("Export the table as CSV").choose(&scratch.path("errors.csv"));
    assert!(String::from_utf8(scratch.read("errors.csv")).unwrap().contains("twins,33.33"));
}

#[test]
fn persistence_fits_bootstraps_and_refuses_a_table_without_a_number() {
    let (mut window, scratch) = (lab("Persistence"), Scratch::new());
    assert!(window.shows("Simulated data") && window.shows("Variance about a subject's trend"));
    assert!(window.shows("Yes: they change by -0.0"));
    window.click("Models table");
    assert!(window.shows("Time, age and quality") && !window.shows("BT"));
    window.click("Bootstrap 1,000 samples");
    assert!(window.shows("1000 bootstrap samples"));
    window.click("Model the decision at a threshold");
    assert!(window.shows("Log odds") && !window.shows("1000 bootstrap samples"));
    for chart in ["Trend", "Subjects", "Subject"] {
        window.click(&format!("{chart} chart"));
    }
    assert!(!window.shows("Normality"));
    window.click("Save the scores…").choose(&scratch.path("own.csv"));
    window.click("Load a table…").choose(&scratch.path("own.csv"));
    window.click("Residuals chart").click("Normality chart");
    assert!(window.shows("Normal probability plot"));
    window.click("Load a table…").choose(&scratch.write("t.csv", "subject,score\na,1\n"));
    assert!(window.shows("no column `interval`") && !window.shows("Variance"));
}

#[test]
fn a_bootstrap_shows_progress_and_can_be_cancelled() {
    let mut window = lab("Persistence");
    window.fill("Simulated subjects", "3000").press(Key::Enter);
    window.get_by_label("Bootstrap 1,000 samples").click_accesskit();
    while !window.shows("of 1,007") {
        window.step();
        assert!(!window.shows("1000 bootstrap samples"));
    }
    window.click("Cancel");
    assert!(window.shows("Wald's") && !window.shows("Bootstrapping"));
}
