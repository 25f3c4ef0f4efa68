//! When a row stands out, and marks whose scale is wrong.

use engine::gallery::STANDS_OUT;
use engine::stats::Tail;
use engine::synth::Grade;
use image::{GrayImage, Luma};
use rand::{RngExt, SeedableRng};

use crate::support::{Run, Scratch, finger};

fn standing_out(run: &Run) -> Vec<String> {
    let rows = run.rows().into_iter().filter(|row| row[6].parse::<f32>().unwrap() < STANDS_OUT);
    rows.map(|row| row[2].clone()).collect()
}

fn strangers(random: &mut rand_pcg::Pcg64, count: usize) -> Vec<f32> {
    (0..count).map(|_| -6.0 * (-random.random::<f32>().ln()).ln()).collect()
}

#[test]
fn the_best_stranger_seldom_stands_out_whatever_their_number() {
    let random = &mut rand_pcg::Pcg64::seed_from_u64(1);
    for count in [1, 2, 10, 100, 700] {
        let stands_out = |_: &i32| {
            let scores = strangers(random, count);
            let best = scores.iter().copied().fold(f32::MIN, f32::max);
            Tail::of(scores).expected(best) < f64::from(STANDS_OUT)
        };
        let alarms = (0..1000).filter(stands_out).count();
        assert!(alarms <= 15, "{alarms} in 1,000 among {count}");
    }
}

#[test]
fn impressions_of_the_source_and_copies_do_not_hide_each_other() {
    let mut scores = strangers(&mut rand_pcg::Pcg64::seed_from_u64(2), 300).repeat(3);
    scores.extend((0..30).map(|impression| 130.0 + 7.0 * impression as f32));
    let tail = Tail::of(scores);
    assert!(tail.expected(130.0) < 0.001 && tail.expected(25.0) > 1.0);
}

#[test]
fn only_the_source_stands_out_from_one_print_upwards() {
    let scratch = Scratch::with_gallery(1);
    let search = |latent| scratch.run(&["search", "g.db", latent, "--csv"]).exits(0);
    (0..2).for_each(|number| _ = scratch.write_latent(number));
    assert_eq!(standing_out(&search("latents/l0.png").says("rank 1 stands out")), ["f0"]);
    assert!(standing_out(&search("latents/l1.png").says("nothing stands out")).is_empty());
    scratch.run(&["search", "g.db", "latents/l1.png", "--quick"]).says("without --quick");

    scratch.write_exemplars(1..4);
    scratch.rolled("prints/f0-again.png", &finger(0), 1);
    scratch.run_on(&["enroll", "g.db", "prints"], &scratch.write_minutiae(0..3)).exits(0);
    let mut found = standing_out(&search("latents/l0.png").says("ranks 1 to 2 stand out"));
    found.sort();
    assert_eq!(found, ["f0", "f0-again"]);
}

#[test]
fn rings_and_ruling_do_not_stand_out() {
    let scratch = Scratch::with_gallery(8);
    scratch.write("lines.markup.ron", "Markup(roi: [(40, 40), (340, 40), (340, 340), (40, 340)])");
    let rings: fn(f32, f32) -> f32 = |x, y| (x - 190.0).hypot(y - 190.0);
    for (across, method) in [(rings, "learned"), (|x, y| y + 0.2 * x, "ransac")] {
        let tone = |x, y| Luma([(128.0 + 90.0 * (0.68 * across(x as f32, y as f32)).cos()) as u8]);
        GrayImage::from_fn(380, 380, tone).save(scratch.path("lines.png")).unwrap();
        let run =
            scratch.run(&["search", "g.db", "lines.png", "--ppi=500", "--csv", "--method", method]);
        assert!(!run.rows().is_empty() && standing_out(&run).is_empty(), "{run:#?}");
    }
}

#[test]
fn a_mark_at_a_wrong_scale_is_found_where_it_lies_and_the_list_says_so() {
    let scratch = Scratch::with_gallery(4);
    let (latent, rolled) = (finger(3).latent(1, Grade::Good), finger(3).rolled(0).truth);
    latent.print.pixels.save(scratch.path("mark.png")).unwrap();
    let outline = &latent.markup.roi.0;
    let middle = outline.iter().fold(Default::default(), |sum: engine::geometry::Point, &at| {
        sum + at * (outline.len() as f32).recip()
    });
    for stated in [360.0_f32, 680.0] {
        let run = scratch.run(&["search", "g.db", "mark.png", "--csv", &format!("--ppi={stated}")]);
        let run = run.exits(0).says("fits only at another scale");
        assert_eq!(standing_out(&run), ["f3"]);
        let [scale, x, y] = [8, 9, 10].map(|column| run.rows()[0][column].parse::<f32>().unwrap());
        assert!((scale * stated / 500.0 - 1.0).abs() < 0.1, "{scale} at {stated}");
        assert!(rolled.to_finger((x, y).into()).distance(latent.truth.to_finger(middle)) < 50.0);
    }
}
