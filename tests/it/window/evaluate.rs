use ridgeline::app::Page;

use super::*;

#[test]
fn curves_are_drawn_and_exported_and_a_miss_opens_in_a_case_of_its_own() {
    let scratch = Scratch::new();
    let (_, gallery) = gallery_of(&scratch, 16..19);
    let latent = marked_latent(&scratch);
    for suffix in ["png", "markup.ron"] {
        for copy in ["mislabelled", "typo"] {
            scratch.write(&format!("{copy}.{suffix}"), scratch.read(&format!("latent.{suffix}")));
        }
    }
    let truth = scratch.write(
        "truth.csv",
        "latent,mate,group\nlatent,finger-17,good\nmislabelled,finger-16,bad\ntypo,fniger-17,good\n",
    );

    let mut window = Window::open(Some(&latent));
    let own_case = window.shell().case.id.clone();
    window
        .click("Evaluate")
        .use_gallery(&gallery)
        .click("Choose a table…")
        .choose(&truth)
        .click("Run");
    assert!(window.shows("50%") && !window.shows("INCOMPLETE"));
    assert!(window.shows("fniger-17, for typo"));
    window.click_containing("as CSV").choose(&scratch.path("cmc.csv"));
    let table = String::from_utf8(scratch.read("cmc.csv")).unwrap();
    assert!(["all", "good", "bad"].iter().all(|group| table.contains(group)), "{table}");
    for plot in ["ROC", "Open set"] {
        let file = scratch.path(format!("{plot}.png"));
        window.click(plot).click_containing("as PNG").choose(&file);
        assert!(image::open(file).unwrap().width() > 500);
    }

    window.click("Method: learned").click("none").click("Run").click("CMC");
    window.click_containing("as CSV").choose(&scratch.path("methods.csv"));
    let table = String::from_utf8(scratch.read("methods.csv")).unwrap();
    assert!(table.contains("learned") && table.contains("none"), "{table}");

    assert!(!window.shows("Miss latent"));
    window.click_containing("Miss mislabelled");
    assert_eq!((window.shell().page, window.mark().label.as_str()), (Page::Analyse, "mislabelled"));
    assert_ne!(window.shell().case.id, own_case);
}
