//! Each kind of bad input, through every command that takes prints.

use engine::formats;
use engine::formats::ImageFormat;
use image::GrayImage;

use crate::support::{Run, Scratch, finger};

/// `FILE` stands for the input.
const COMMANDS: [&str; 11] = [
    "enroll new.db FILE",
    "search g.db FILE",
    "hand g.db FILE",
    "unsolved add g.db FILE",
    "flow FILE --out flow",
    "enhance FILE --out enhanced.png",
    "compare FILE prints/f0.png",
    "classify FILE",
    "screen FILE",
    "altered FILE",
    "convert FILE out.lffs",
];

fn run(scratch: &Scratch, command: &str, file: &str) -> Run {
    let args = command.split(' ').map(|arg| if arg == "FILE" { file } else { arg });
    scratch.run(&args.chain(["--csv"]).collect::<Vec<_>>())
}

fn png(side: u32, ppi: f32) -> Vec<u8> {
    formats::encode_image(ImageFormat::Png, &GrayImage::new(side, side).into(), Some(ppi)).unwrap()
}

/// A PNG of 16-bit colour that holds none of the pixels which it declares.
fn hollow_png(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0x78, 0x9C]).unwrap();
    bytes
}

#[test]
fn every_command_refuses_it_by_name_and_cause() {
    let scratch = Scratch::with_gallery(1);
    let whole = scratch.read("prints/f0.png");
    scratch.write("marked.markup.ron", " ".repeat(17 << 20));
    for (file, bytes, cause) in [
        ("screenshot.png", png(200, 96.0), "scale unknown"),
        ("dot.png", png(1, 500.0), "too little to search"),
        ("blank.png", png(300, 500.0), "too little to search"),
        ("cut.png", whole[..whole.len() / 2].to_vec(), "damaged PNG"),
        ("vast.png", hollow_png(30_000), "400 megapixels"),
        ("marked.png", whole, "16 MB"),
    ] {
        scratch.write(file, bytes);
        for command in COMMANDS {
            let run = run(&scratch, command, file).exits(1).says(cause);
            assert!(run.says(file.trim_end_matches(".png")).rows().is_empty(), "{command}");
        }
    }
}

#[test]
fn every_analysis_reports_a_scale_that_the_ridges_contradict() {
    let scratch = Scratch::with_gallery(1);
    let pixels = finger(1).rolled(0).print.pixels;
    formats::write_image(&scratch.path("wrong.png"), &pixels, Some(1000.0)).unwrap();
    for command in &COMMANDS[..10] {
        run(&scratch, command, "wrong.png").says("check the scale");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_header_that_asks_for_more_memory_than_there_is_stops_only_its_own_file() {
    let scratch = Scratch::new();
    scratch.write_exemplars([0]);
    scratch.write("prints/a.png", hollow_png(19_999));
    let mut capped = std::process::Command::new("sh");
    capped.args(["-c", "ulimit -d 2500000; exec \"$0\" classify prints --csv"]);
    capped.arg(env!("CARGO_BIN_EXE_ridgeline")).current_dir(scratch.path(""));
    let run = Run::from(capped.env("RAYON_NUM_THREADS", "1").output().unwrap());
    assert_eq!(run.exits(1).says("a.png: the image needs").column(0), ["f0"]);
}

#[test]
fn no_result_is_written_over_a_latent() {
    let scratch = Scratch::with_gallery(1);
    scratch.write_latent(0);
    scratch.write("latents/truth.csv", "latent,mate\nl0,f0\n");
    let before = [scratch.read("latents/l0.png"), scratch.read("latents/l0.markup.ron")];
    for command in [
        "evaluate g.db latents/truth.csv --plot latents/l0.png",
        "evaluate g.db latents/truth.csv --outcomes latents/l0.markup.ron",
        "enhance latents --out latents/l0.png",
        "enhance latents/l0.png --out latents/l0.markup.ron",
        "altered latents/l0.png --heat-map latents/../latents/l0.png",
    ] {
        run(&scratch, command, "").exits(2);
    }
    assert!(before == [scratch.read("latents/l0.png"), scratch.read("latents/l0.markup.ron")]);
}

#[test]
fn names_that_differ_only_in_case_are_one_name() {
    let scratch = Scratch::new();
    scratch.write_exemplars([0]);
    scratch.write("other/F0.png", scratch.read("prints/f0.png"));
    let run = scratch.run(&["classify", "prints", "other", "--csv"]).exits(1);
    assert_eq!(run.says("already named").column(0), ["f0"]);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let run = Scratch::new().run(&["classify", "\u{1b}[2J.png"]).exits(1).says("[2J.png");
    assert!(!run.stderr.contains('\u{1b}'));
}
