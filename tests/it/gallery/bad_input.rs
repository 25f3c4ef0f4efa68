//! Files as they really arrive.

use engine::formats;
use engine::geometry::Polygon;
use engine::print::Markup;
use engine::synth::Grade;
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, Luma};

use super::*;

fn save(scratch: &Scratch, name: &str, pixels: &DynamicImage, ppi: Option<f32>) {
    formats::write_image(&scratch.write(name, ""), pixels, ppi).unwrap();
}

#[test]
fn a_print_without_a_believable_scale_is_refused_until_one_is_given() {
    let scratch = Scratch::new();
    let pixels = finger(0).plain(0).print.pixels;
    save(&scratch, "none.png", &pixels, None);
    save(&scratch, "camera.png", &pixels, Some(300.0));
    let run = scratch.run(&["enroll", "g.db", "none.png", "camera.png"]).exits(1);
    run.says("none.png: scale unknown").says("camera.png: scale unknown").says("--ppi");
    scratch.run(&["enroll", "g.db", "none.png", "--ppi", "500"]).exits(0);
    assert!(scratch.run(&["search", "g.db", "camera.png", "--csv"]).exits(1).rows().is_empty());
    // The scale that was given must outlast the template.
    scratch.run(&["gallery", "rebuild", "g.db"]).exits(0);
}

#[test]
fn other_scales_and_encodings_find_the_same_mate() {
    let scratch = Scratch::with_gallery(3);
    let latent = finger(1).latent(0, Grade::Good);
    let (pixels, side) = (&*latent.print.pixels, latent.print.pixels.width());
    let mut negative = pixels.clone();
    negative.invert();
    let doubled = pixels.resize(2 * side, u32::MAX, FilterType::CatmullRom);
    for (name, pixels, zoom) in [
        ("a-grey.png", pixels, 1.0),
        ("b-colour.PNG", &pixels.to_rgb16().into(), 1.0),
        ("c-negative.tif", &negative, 1.0),
        ("d-doubled.png", &doubled, 2.0),
    ] {
        save(&scratch, &format!("latents/{name}"), pixels, Some(500.0 * zoom));
        let path = formats::markup_path(&scratch.path("latents").join(name));
        formats::write_markup(&path, &latent.markup.map(|at| at * zoom)).unwrap();
    }
    let run = scratch.run(&["search", "g.db", "latents", "--csv", "--top", "1"]).exits(0);
    assert_eq!(run.column(2), ["f1"; 4]);
    let scores: Vec<f32> = run.column(3).iter().map(|score| score.parse().unwrap()).collect();
    assert!(scores.iter().all(|score| (score / scores[0] - 1.0).abs() < 0.25), "{scores:?}");
}

#[test]
fn a_scale_that_the_ridges_contradict_is_reported() {
    let scratch = Scratch::new();
    save(&scratch, "wrong.png", &finger(0).rolled(0).print.pixels, Some(1000.0));
    scratch.run(&["enroll", "g.db", "wrong.png"]).says("check the scale");
    scratch.run(&["flow", "wrong.png", "--out", "flow"]).says("check the scale");
}

#[test]
fn too_little_to_search_gives_no_rows() {
    let scratch = Scratch::with_gallery(1);
    save(
        &scratch,
        "bad/blank.png",
        &GrayImage::from_pixel(300, 300, Luma([255])).into(),
        Some(500.0),
    );
    save(&scratch, "bad/dot.png", &GrayImage::new(1, 1).into(), Some(500.0));
    let tiny = [(200.0, 200.0), (203.0, 200.0), (203.0, 203.0)];
    let outside = [(-900.0, -900.0), (-500.0, -900.0), (-500.0, -500.0)];
    for (name, corners) in [("tiny", tiny), ("outside", outside)] {
        let path = scratch.write(&format!("bad/{name}.png"), scratch.read("prints/f0.png"));
        let markup = Markup { roi: Polygon(corners.map(Into::into).into()), ..Markup::default() };
        formats::write_markup(&formats::markup_path(&path), &markup).unwrap();
    }
    let mut run = scratch.run(&["search", "g.db", "bad", "--csv"]).exits(1);
    assert!(run.rows().is_empty());
    for name in ["blank", "dot", "tiny", "outside"] {
        run = run.says(&format!("{name}.png: too little to search"));
    }
    scratch.run(&["enroll", "g.db", "bad/blank.png", "bad/dot.png"]).exits(1).says("2 refused");
}

#[test]
fn a_damaged_file_is_named_and_the_others_go_on() {
    let scratch = Scratch::new();
    scratch.write_exemplars(0..2);
    let whole = scratch.read("prints/f0.png");
    scratch.write("prints/cut.png", &whole[..whole.len() / 2]);
    scratch.write("prints/empty.png", "");
    scratch.write("prints/f1.markup.ron", "Markup(roi: [(1.0,");
    let run = scratch.run(&["enroll", "g.db", "prints", "lost.png"]).exits(1);
    run.says("cut.png: damaged").says("empty.png").says("f1.markup.ron").says("lost.png");
    assert_eq!(names(&scratch, "g.db"), ["f0"]);
}

#[test]
fn a_second_file_of_one_name_is_refused_and_a_repeat_is_skipped() {
    let scratch = Scratch::new();
    for (name, seed) in [("a/one.xyt", 1), ("b/one.xyt", 2), ("b/copy.xyt", 1)] {
        scratch.write(name, random_minutiae(seed));
    }
    let together = scratch.run(&["enroll", "g.db", "a/one.xyt", "b/one.xyt", "b/copy.xyt"]);
    together.exits(1).says("refused b/one.xyt").says("1 enrolled, 1 already there, 1 refused");
    scratch.run(&["enroll", "g.db", "b/one.xyt"]).exits(1).says("already named one");
    let repeats = scratch.run(&["enroll", "g.db", "a/one.xyt", "b/copy.xyt"]).exits(0);
    repeats.says("skipped b/copy.xyt: already enrolled as one");
    assert_eq!(names(&scratch, "g.db"), ["one"]);
    let search = scratch.run(&["search", "g.db", "a/one.xyt", "b/one.xyt", "--csv"]).exits(1);
    assert_eq!(search.says("refused b/one.xyt").rows().len(), 1);
}

#[cfg(unix)]
#[test]
fn odd_names_stay_text() {
    let scratch = Scratch::new();
    let odd = ["=1+1", "a,\"b\"", "x'); DROP TABLE prints;--", "100%_", "отпечаток 指紋"];
    for (seed, name) in (0..).zip(odd) {
        let file = format!("{name}.xyt");
        scratch.write(&file, random_minutiae(seed));
        scratch.run(&["enroll", "file:g.db?mode=memory", &file, "--subject", name]).exits(0);
    }
    let gallery = "file:g.db?mode=memory";
    let listed = scratch.run(&["gallery", "list", gallery, "--csv"]).exits(0);
    assert!(listed.stdout.contains("\n'=1+1,'=1+1,"));
    let table = formats::Table::parse(listed.stdout.as_bytes(), &["print"]).unwrap();
    assert!(odd.iter().all(|name| table.rows().any(|row| row.get("print") == *name)));
    let found = scratch.run(&["gallery", "list", gallery, "--csv", "--name", "%_"]);
    assert_eq!(found.column(0), ["100%_"]);
    let found = scratch.run(&["search", gallery, "=1+1.xyt", "--csv", "--subject", odd[2]]);
    assert_eq!(found.rows()[0][..3], ["'=1+1", "1", odd[2]]);
}

#[test]
fn newer_galleries_and_other_files_are_refused_untouched() {
    let scratch = with_minutiae(1);
    sql(&scratch, "PRAGMA user_version = 99");
    scratch.write("notes.db", "not a database, but somebody's notes");
    let other = rusqlite::Connection::open(scratch.path("other.db")).unwrap();
    other.execute_batch("CREATE TABLE accounts (name)").unwrap();
    for (file, cause) in [
        ("g.db", "g.db: made by a newer version"),
        ("notes.db", "not a Ridgeline gallery"),
        ("other.db", "not a Ridgeline gallery"),
    ] {
        let before = scratch.read(file);
        for command in ["enroll", "search"] {
            scratch.run(&[command, file, "m0.xyt"]).exits(1).says(cause);
        }
        assert_eq!(scratch.read(file), before);
    }
}
