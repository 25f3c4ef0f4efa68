//! Enrolling a file again, with something put right.

use engine::formats;
use engine::print::Markup;

use super::*;

fn row(scratch: &Scratch) -> String {
    scratch.run(&["gallery", "list", "g.db", "--csv"]).exits(0).rows()[0][..4].join(",")
}

#[test]
fn a_subject_or_finger_is_corrected_under_its_own_name_alone() {
    let scratch = with_minutiae(1);
    let enroll = |args: &[&str]| scratch.run(&[&["enroll", "g.db"], args].concat());
    enroll(&["m0.xyt", "--subject", "Ann", "--finger", "2"]).exits(0).says("1 corrected");
    enroll(&["m0.xyt", "--subject", "Bo"]).exits(0).says("its subject from Ann to Bo");
    enroll(&["m0.xyt"]).exits(0).says("1 already there");
    scratch.write("other.xyt", scratch.read("m0.xyt"));
    enroll(&["other.xyt", "--subject", "Cy"])
        .exits(1)
        .says("already enrolled as m0")
        .says("Bo to Cy");
    assert_eq!(row(&scratch), "m0,Bo,2,500");
}

#[test]
fn a_corrected_scale_gives_the_template_of_a_fresh_enrolment() {
    let scratch = Scratch::new();
    formats::write_image(&scratch.path("a.png"), &finger(0).plain(0).print.pixels, None).unwrap();
    let enroll =
        |file, args: &[&str]| scratch.run(&[&["enroll", file, "a.png"], args].concat()).exits(0);
    let template = |file| {
        let gallery = Gallery::open(scratch.path(file)).unwrap();
        gallery.template(gallery.find("a").unwrap().unwrap().id).unwrap().to_bytes()
    };
    enroll("g.db", &["--ppi", "600", "--subject", "Ann"]);
    enroll("g.db", &["--ppi", "500"]).says("its scale from 600 to 500 ppi");
    enroll("g.db", &["--finger", "3"]).says("1 corrected");
    enroll("fresh.db", &["--ppi", "500"]);
    assert_eq!(row(&scratch), "a,Ann,3,500");
    assert!(template("g.db") == template("fresh.db"));

    let calibrated = Markup { ppi: Some(520.0), ..Markup::default() };
    formats::write_markup(&scratch.path("a.markup.ron"), &calibrated).unwrap();
    enroll("g.db", &[]).says("from 500 to 520 ppi");
    enroll("g.db", &[]).says("1 already there");
    scratch.run(&["gallery", "check", "g.db"]).exits(0);
}
