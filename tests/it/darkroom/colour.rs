//! Channels, separation and the automatic choice, and what a search makes of them.

use engine::analysis::{Analyser, Params, Warning};
use engine::darkroom::{processed, suggest};
use engine::formats;
use engine::print::Channel;

use super::*;
use crate::support::Scratch;

#[test]
fn channels_have_their_published_values() {
    // sRGB's red is L 53.2, a 80.1, b 67.2, and it is printed with magenta and yellow alone.
    let red = Channel::ALL.map(|channel| channel.tone([1.0, 0.0, 0.0]));
    let expected =
        [0.301, 1.0, 0.0, 0.0, 0.532, 0.5 + 80.1 / 256.0, 0.5 + 67.2 / 256.0, 1.0, 0.0, 0.0, 1.0];
    assert!(red.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.004), "{red:?}");
    assert!(
        [Channel::LabA, Channel::LabB].iter().all(|it| (it.tone([0.4; 3]) - 0.5).abs() < 0.001)
    );
}

#[test]
fn pointing_and_a_suggestion_both_uncover_the_mark() {
    let truth = processed(&LATENT.print, &LATENT.markup, None).unwrap().grey;
    for setting in [Setting::Ninhydrin, Setting::Fluorescence] {
        let photograph = photograph(setting);
        let Photograph { print, markup, .. } = &photograph;
        let read = |steps| processed(print, &Markup { steps, ..markup.clone() }, None).unwrap();
        let shown = |steps| likeness(&read(steps).grey, &truth).abs();
        let luminance = shown(vec![Operation::Channel(Channel::Luminance).into()]);
        let pointed = shown(vec![separation(&photograph).into()]);
        let suggested = suggest(print, &Markup::default()).unwrap().into_iter();
        let suggested = suggested.map(|each| shown(each.steps)).fold(0.0, f32::max);
        assert!(
            luminance < 0.5 && pointed.min(suggested) > 0.9,
            "{setting:?}: {luminance} {pointed} {suggested}"
        );
        if setting == Setting::Ninhydrin {
            assert!(
                read(Vec::new()).recipe[0].ends_with("(chosen automatically)")
                    && shown(Vec::new()) > 0.9
            );
        }
    }
}

#[test]
fn a_grey_mark_saved_in_colour_or_tinted_is_read_by_its_luminance() {
    let analyse = |print: &Print| {
        Analyser::new(print.clone())
            .analyse(&LATENT.markup, &Params::default(), &Default::default())
            .unwrap()
    };
    let mut rgb = LATENT.print.pixels.to_rgb8();
    assert!(analyse(&print_of(rgb.clone(), 500.0)) == analyse(&LATENT.print));
    rgb.pixels_mut().for_each(|pixel| pixel[2] = (f32::from(pixel[2]) * 0.8) as u8);
    assert!(suggest(&print_of(rgb, 500.0), &LATENT.markup).unwrap()[0].is_luminance());
}

#[test]
fn the_analysis_says_what_it_chose_and_the_first_suggestion_gives_the_same() {
    let Photograph { print, mut markup, .. } = photograph(Setting::Ninhydrin);
    let mut analyser = Analyser::new(print.clone());
    let chosen = analyser.analyse(&markup, &Params::default(), &Default::default()).unwrap();
    assert!(matches!(chosen.warnings.last(), Some(Warning::ColourChosen(_))));
    suggest(&print, &markup).unwrap()[0].adopt(&mut markup.steps);
    markup.steps.push(Operation::Invert.into());
    let clicked = analyser.analyse(&markup, &Params::default(), &Default::default()).unwrap();
    assert!(
        clicked.hypotheses == chosen.hypotheses && clicked.warnings.len() < chosen.warnings.len()
    );
}

#[test]
fn the_command_line_searches_and_exports_through_the_steps_with_auto_too() {
    let (scratch, photograph) = (Scratch::with_gallery(3), photograph(Setting::Ninhydrin));
    formats::write_image(&scratch.path("m.png"), &photograph.print.pixels, Some(500.0)).unwrap();
    let search = |step: Option<Operation>, options: &[&str]| {
        formats::write_markup(&scratch.path("m.markup.ron"), &with(step, &photograph.markup))
            .unwrap();
        scratch.run(&[&["search", "g.db", "m.png", "--quick", "--csv"], options].concat())
    };
    let white = Operation::Levels { black: 0.0, white: 0.001, gamma: 1.0 };
    search(Some(white), &["--auto"]).exits(1).says("too little");
    assert_eq!(search(None, &[]).exits(0).says("clearest way").column(2)[0], "f1");
    assert_eq!(search(None, &["--auto"]).exits(0).says("clearest way").column(2)[0], "f1");
    let pointed = search(Some(separation(&photograph)), &["--auto"]).exits(0);
    assert!(pointed.column(2)[0] == "f1" && !pointed.stderr.contains("clearest way"));

    scratch.run(&["enhance", "m.png", "--processed", "--out", "out.png"]).exits(0);
    let (written, _) = formats::load_print(&scratch.path("out.png"), None).unwrap();
    let mark =
        processed(&photograph.print, &with([separation(&photograph)], &photograph.markup), None)
            .unwrap();
    let (tones, (rows, columns)) = (written.grey(Channel::Luminance), mark.grey.dim());
    assert!((written.scale.unwrap().ppi - 500.0).abs() < 0.1 && columns < 500);
    assert!(
        (&tones.slice(ndarray::s![..rows, ..columns]) - &mark.grey)
            .iter()
            .all(|it| it.abs() < 1e-4)
    );
    let dark = |line: ndarray::ArrayView1<f32>| {
        line.to_vec().split(|&tone| tone > 0.5).map(<[f32]>::len).max()
    };
    let bar = tones.rows().into_iter().skip(rows).filter_map(dark).max().unwrap();
    assert!((bar as f32 - 20.0 / 25.4 * 500.0).abs() < 2.0, "a bar of {bar} pixels");
}
