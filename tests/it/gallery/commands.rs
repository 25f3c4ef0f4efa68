//! Each command's result, as its interface promises it.

use std::process::Stdio;

use engine::evaluation::read_flow;
use engine::formats;
use engine::synth::Grade;

use super::*;

#[test]
fn search_lists_the_mate_first_and_states_its_gallery() {
    let scratch = Scratch::with_gallery(4);
    scratch.write_latent(2);
    let run = scratch.run(&["search", "g.db", "latents", "--csv", "--top", "3"]).exits(0);
    assert!(run.stdout.starts_with("latent,rank,candidate,score"));
    assert_eq!(run.rows()[0][..3], ["l2", "1", "f2"]);
    assert_eq!(run.column(1), ["1", "2", "3"]);
    assert!(run.column(3).is_sorted_by(|a, b| a.parse::<f32>().unwrap() >= b.parse().unwrap()));
    let run = run.says("g.db, 4 prints; no filter; 4 searched, 0 skipped");

    let mut again = scratch.command(&["search", "g.db", "latents", "--csv", "--top", "3"]);
    let one_thread = Run::from(again.env("RAYON_NUM_THREADS", "1").output().unwrap());
    assert_eq!(one_thread.stdout, run.stdout);
}

#[test]
fn a_mirrored_or_turned_latent_needs_the_matching_option() {
    let scratch = Scratch::with_gallery(1);
    let plain = finger(0).plain(0).print.pixels;
    formats::write_image(&scratch.path("mirror.png"), &plain.fliph(), Some(500.0)).unwrap();
    formats::write_image(&scratch.path("turned.png"), &plain.rotate180(), Some(500.0)).unwrap();
    let score = |args: &[&str]| -> f32 {
        let command = [&["search", "g.db", "--csv", "--hypotheses", "1"], args].concat();
        scratch.run(&command).exits(0).rows()[0][3].parse().unwrap()
    };
    assert!(score(&["mirror.png", "--mirrored"]) > score(&["mirror.png"]));
    assert!(score(&["turned.png"]) > score(&["turned.png", "--max-rotation", "45"]));
}

#[test]
fn flow_is_written_on_the_grid_inside_the_region() {
    let scratch = Scratch::new();
    scratch.write_latent(1);
    scratch.run(&["flow", "latents/l1.png", "--out", "out/flow"]).exits(0);
    assert!(scratch.read("out/flow/l1.csv").starts_with(b"x,y,degrees\n"));
    let latent = finger(1).latent(0, Grade::Good);
    let flow = read_flow(&scratch.path("out/flow/l1.csv")).unwrap();
    let mut errors = Vec::new();
    for (at, &vector) in flow.iter() {
        assert_eq!(vector != [0.0; 2], latent.markup.roi.contains(at), "{at:?}");
        if vector != [0.0; 2] {
            errors.push(flow.orientation(at).minus(latent.truth.flow.orientation(at)).abs());
        }
    }
    errors.sort_by(f32::total_cmp);
    assert!(errors[errors.len() / 2].to_degrees() < 12.0);
}

#[test]
fn enhance_covers_the_latent_and_never_overwrites_it() {
    let scratch = Scratch::new();
    let (latent, _) = formats::load_print(&scratch.write_latent(1), None).unwrap();
    let original = scratch.read("latents/l1.png");
    scratch.run(&["enhance", "latents/l1.png", "--out", "latents/../latents/l1.png"]).exits(2);
    assert_eq!(scratch.read("latents/l1.png"), original);

    scratch.run(&["enhance", "latents/l1.png", "--out", "out.png"]).exits(0);
    let (enhanced, _) = formats::load_print(&scratch.path("out.png"), None).unwrap();
    assert_eq!(enhanced.scale.unwrap().ppi, 500.0);
    let grey = enhanced.pixels.to_luma8();
    assert_eq!(grey.dimensions(), (latent.pixels.width(), latent.pixels.height()));
    assert_eq!(grey[(0, 0)].0, [128]);
    assert!(grey.iter().any(|&value| value < 64) && grey.iter().any(|&value| value > 192));
}

#[test]
fn compare_scores_each_pair_once_whatever_the_order() {
    let scratch = Scratch::new();
    for (name, number, index) in [("a.png", 0, 0), ("b.png", 0, 1), ("c.png", 1, 0)] {
        scratch.write_print(name, &finger(number).plain(index), false);
    }
    let all = scratch.run(&["compare", "a.png", "b.png", "c.png", "a.png", "--csv"]).exits(0);
    assert!(all.stdout.starts_with("a,b,score\n"));
    let pairs: Vec<String> = all.rows().iter().map(|row| row[..2].concat()).collect();
    assert_eq!(pairs, ["ab", "ac", "bc"]);
    let scores: Vec<f32> = all.column(2).iter().map(|score| score.parse().unwrap()).collect();
    assert!(scores[0] > scores[1].max(scores[2]));
    let reversed = scratch.run(&["compare", "b.png", "a.png", "--csv"]).exits(0);
    assert_eq!(reversed.column(2)[0], all.column(2)[0]);
}

#[test]
fn wrong_usage_exits_with_2_and_creates_nothing() {
    let scratch = Scratch::new();
    for args in [
        &["serach"][..],
        &["search", "g.db"],
        &["search", "g.db", "l.png", "--top", "0"],
        &["search", "g.db", "l.png", "--method", "magic"],
        &["search", "g.db", "l.png", "--max-rotation", "NaN"],
        &["search", "g.db", "l.png", "--finger", "toe"],
        &["enroll", "g.db", "a.png", "--ppi", "72"],
        &["enroll", "g.db", "a.png", "--box", "2=1,2,3"],
        &["enroll", "a.png", "b.png"],
        &["evaluate", "g.db", "truth.csv", "--plot", "cmc.gif"],
        &["compare", "a.png", "b.png", "--matcher", "magic"],
    ] {
        assert_eq!(scratch.run(args).exits(2).stdout, "");
    }
    scratch.run(&["search", "g.db", "l.png"]).exits(1).says("g.db: no such gallery");
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn a_closed_pipe_ends_quietly_and_loses_no_enrolment() {
    let scratch = Scratch::new();
    let files = scratch.write_minutiae(0..40);
    for args in [["enroll", "g.db", "--csv"], ["search", "g.db", "--csv"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = scratch.command(&args);
        let output = command.args(&files).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert!(!Run::from(output).exits(0).stderr.contains("error"));
    }
    assert_eq!(names(&scratch, "g.db").len(), 40);
}
