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

    window.click("Method: Learned R-RANSAC").click("No flow model").click("Run").click("CMC");
    window.click_containing("as CSV").choose(&scratch.path("methods.csv"));
    let table = String::from_utf8(scratch.read("methods.csv")).unwrap();
    assert!(table.contains("Learned R-RANSAC") && table.contains("No flow model"), "{table}");

    assert!(!window.shows("Miss latent"));
    window.click_containing("Miss mislabelled");
    assert_eq!((window.shell().page, window.mark().label.as_str()), (Page::Analyse, "mislabelled"));
    assert_ne!(window.shell().case.id, own_case);
}

#[test]
fn a_table_is_built_and_mended_and_its_run_is_judged_reported_and_compared() {
    let scratch = crate::evaluation::study();
    for (name, seed) in [("m2-left", 2), ("other", 3)] {
        let minutiae = crate::support::random_minutiae(seed) + "\n";
        scratch.write(&format!("new/{name}.xyt"), minutiae);
    }
    let mut window = Window::open(Some(&scratch.path("g.db")));
    window.click("Evaluate").click("Build one…").choose(&scratch.path("new"));
    assert!(window.shows("0 with a mate in the gallery, 2 with none. No faults."));
    window.click("Fill mates by name").fill("Mate 2", "twni").audit();
    assert!(window.shows("Its mate is not in the gallery") && window.shows("Use twin"));
    window.fill("Mate 2", "m3").fill("Group 2", "=hard").click("Save and use");
    assert_eq!(scratch.read("new/truth.csv"), b"latent,mate,group\nm2-left,m2,\nother,m3,'=hard\n");

    window.click("Validation").click("Add a criterion").audit();
    assert!(window.shows("A report needs a run"));
    window.click("Run").click("Write the report…").choose(&scratch.path("first.pdf"));
    assert!(window.shows("Criteria met") && window.shows("Met. 100.0% (34.2 to 100.0), 2 of 2"));
    crate::validation::tells(&scratch.read("first.pdf"), &["CRITERIA MET", "other m3 =hard 1"]);
    assert!(window.click("With the whole interval").shows("1 criterion not met"));
    window.click("Choose an earlier run…").choose(&scratch.path("first.pdf"));
    assert!(window.shows("2 did not change"));

    // The report must never bear the hash of a table that was not the one run.
    scratch.write("new/truth.csv", "latent,mate\nother,m3\nother,\n");
    assert!(window.click("Run").shows("No report: "));
    window.click("Choose a table…").choose(&scratch.path("new/truth.csv"));
    assert!(window.shows("The latent has another answer above"));
    window.click("Remove row 2").click_containing("Add the images").click("Replace and use");
    assert_eq!(scratch.read("new/truth.csv"), b"latent,mate,group\nm2-left,,\nother,m3,\n");
}
