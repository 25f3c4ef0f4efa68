use std::path::Path;

use engine::formats::load_print;
use engine::learn::{Error, MinutiaCode, Network, RidgeMaps, Surroundings};
use engine::print::Channel;
use engine::progress::Progress;
use engine::synth::{Finger, Grade, Impression};
use ndarray::{Array2, ArrayView2, s};
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

const NETWORKS: [Network; 2] = [Network::Latent, Network::Exemplar];

fn read(network: Network, grey: &Array2<f32>) -> RidgeMaps {
    network.run(grey, &Progress::default()).unwrap()
}

fn grey(impression: &Impression) -> Array2<f32> {
    impression.print.grey(Channel::Luminance)
}

fn correlation(a: ArrayView2<f32>, b: ArrayView2<f32>) -> f32 {
    (&a * &b).sum() / ((&a * &a).sum() * (&b * &b).sum()).sqrt()
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[test]
fn the_maps_agree_with_the_truth() {
    let finger = Finger::new(11, 0);
    let cases = [
        (Network::Exemplar, finger.rolled(0)),
        (Network::Exemplar, finger.plain(0)),
        (Network::Latent, finger.rolled(1)),
        (Network::Latent, finger.latent(0, Grade::Good)),
    ];
    for (network, impression) in cases {
        let (maps, truth) = (read(network, &grey(&impression)), &impression.truth);
        let inside = |measure: &dyn Fn(_) -> f32| median(truth.region.points().map(measure));
        let ridges = correlation(maps.ridges.cells.view(), truth.ridges.cells.view());
        let flow = inside(&|at| maps.flow.orientation(at).minus(truth.flow.orientation(at)).abs());
        let period = inside(&|at| (maps.period.sample(at) - truth.period.sample(at)).abs());
        let (region, clarity) =
            (inside(&|at| maps.region.sample(at)), inside(&|at| maps.clarity.sample(at)));
        assert!(
            ridges > 0.8
                && flow.to_degrees() < 4.0
                && period < 0.5
                && region > 0.9
                && clarity > 0.8,
            "{network:?} on {}: {ridges} {flow} {period} {region} {clarity}",
            impression.print.name
        );
    }
}

#[test]
fn a_negative_gives_negative_ridges_and_the_same_flow() {
    let grey = grey(&Finger::new(11, 1).plain(0));
    for network in NETWORKS {
        let (positive, negative) = (read(network, &grey), read(network, &(1.0 - &grey)));
        let sum = &positive.ridges.cells + &negative.ridges.cells;
        assert!(sum.iter().all(|value| value.abs() < 0.01));
        let mut flows =
            positive.flow.cells.iter().flatten().zip(negative.flow.cells.iter().flatten());
        assert!(flows.all(|(a, b)| (a - b).abs() < 0.01));
    }
}

#[test]
fn blank_paper_noise_and_ruling_hold_no_ridges() {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(1);
    let noise = Array2::from_shape_simple_fn((384, 384), || random.random::<f32>());
    let ruled = |period: usize| {
        Array2::from_shape_fn(noise.dim(), |(y, x)| {
            0.05 * noise[(y, x)] + if (y + x / 5) % period < 3 { 0.4 } else { 0.9 }
        })
    };
    let images = [Array2::ones(noise.dim()), ruled(40), ruled(9), noise];
    for (index, image) in images.iter().enumerate() {
        let maps = read(Network::Latent, image);
        let clear = maps.clarity.cells.iter().filter(|&&clarity| clarity > 0.5).count();
        let strength = maps.ridges.cells.mapv(f32::abs).mean().unwrap();
        assert!(clear < 25 && strength < 0.05, "image {index}: {clear} cells, {strength}");
    }
}

#[test]
fn any_size_gives_finite_maps_that_cover_it() {
    for shape in [(0, 0), (0, 9), (1, 1), (7, 33), (65, 31), (3, 1500)] {
        let image = Array2::from_shape_fn(shape, |(y, x)| ((y * 7 + x * x) % 11) as f32 / 10.0);
        for maps in NETWORKS.map(|network| read(network, &image)) {
            assert_eq!(maps.ridges.cells.dim(), shape);
            assert_eq!(maps.flow.cells.dim(), (shape.0.div_ceil(8), shape.1.div_ceil(8)));
            let fields = [&maps.ridges, &maps.period, &maps.region, &maps.clarity];
            assert!(fields.iter().flat_map(|field| &field.cells).all(|value| value.is_finite()));
        }
    }
}

#[test]
fn a_print_across_two_tiles_shows_no_seam() {
    let print = grey(&Finger::new(11, 2).rolled(0)).slice_move(s![128..384, ..]);
    let mut strip = Array2::from_elem((256, 1600), 0.8);
    strip.slice_mut(s![.., 768..1280]).assign(&print);
    let (whole, tiled) = (read(Network::Exemplar, &print), read(Network::Exemplar, &strip));
    let seam = correlation(
        whole.ridges.cells.slice(s![.., 248..264]),
        tiled.ridges.cells.slice(s![.., 1016..1032]),
    );
    assert!(seam > 0.9999, "{seam}");
    assert!((whole.period.cells[(16, 32)] - tiled.period.cells[(16, 128)]).abs() < 0.01);
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let grey = grey(&Finger::new(11, 3).plain(0));
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| read(Network::Latent, &grey))
    };
    assert!(on(1) == on(3));
}

#[test]
fn a_cancelled_run_stops() {
    let progress = Progress::default();
    progress.cancel();
    let result = Network::Latent.run(&Array2::zeros((64, 64)), &progress);
    assert!(matches!(result, Err(Error::Cancelled(_))));
}

/// The image that `training/reference.py` reads, and what it recorded for these weights.
fn recorded_by_python(name: &str, weights: &[u8]) -> (Array2<f32>, Vec<f32>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = root.join("tests/fixtures/networks");
    let grey = load_print(&folder.join("input.png"), None).unwrap().0.grey(Channel::Luminance);
    let layers =
        std::fs::read_to_string(root.join("training/network.py")).unwrap().replace('\r', "");
    let recorded = std::fs::read(folder.join(format!("{name}.f32"))).unwrap();
    let (source, values) = recorded.split_at(32);
    let now = Sha256::digest([weights, layers.as_bytes()].concat());
    assert!(source == &now[..], "{name}.f32 is out of date: run training/reference.py");
    (grey, values.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

#[test]
fn the_rust_minutia_code_agrees_with_the_python_one() {
    let (grey, python) = recorded_by_python("codes", MinutiaCode::WEIGHTS);
    let mut surroundings = Surroundings::default();
    for (sample, grey) in surroundings.as_flattened_mut().as_flattened_mut().iter_mut().zip(&grey) {
        *sample = grey - 0.5;
    }
    let code = MinutiaCode::of_each([surroundings].into_iter())[0];
    let (leanings, &[share, odds]) = python.split_last_chunk().unwrap();
    for (bit, leaning) in leanings.iter().enumerate() {
        let is_set = |words: &[u32]| words[bit / 32] >> (bit % 32) & 1 == 1;
        assert!(is_set(&code.bits) == (*leaning > 0.0) || leaning.abs() < 0.02);
        assert!(is_set(&code.known) == (leaning.abs() > 1.0) || (leaning.abs() - 1.0).abs() < 0.02);
    }
    let known: u32 = code.known.iter().map(|word| word.count_ones()).sum();
    assert!(known > 50, "the surroundings must show something");
    assert!((code.neutral / known as f32 - share.clamp(0.0, 0.5)).abs() < 0.02);
    assert!((code.worth - (1.0 + (-odds).exp()).recip()).abs() < 0.02);
}

#[test]
fn the_rust_networks_agree_with_the_python_ones() {
    for (network, name) in NETWORKS.into_iter().zip(["latent", "exemplar"]) {
        let (grey, python) = recorded_by_python(name, network.weights());
        let mut python = python.into_iter();
        let maps = read(network, &grey);
        let mut pairs: Vec<_> =
            maps.ridges.cells.iter().step_by(7).copied().zip(&mut python).collect();
        assert!(pairs.iter().any(|pair| pair.0 > 0.5), "the image must show ridges");
        let cells: Vec<f32> = python.collect();
        assert_eq!(cells.len(), 5 * maps.flow.cells.len());
        for ((place, flow), &[cos, sin, log, odds, clarity]) in
            maps.flow.cells.indexed_iter().zip(cells.as_chunks().0)
        {
            let length = cos.hypot(sin).max(1.0);
            pairs.extend([
                (flow[0], cos / length),
                (flow[1], sin / length),
                ((maps.period.cells[place] / 9.0).ln(), log.clamp(-0.8, 0.8)),
                (maps.region.cells[place], (1.0 + (-odds).exp()).recip()),
                (maps.clarity.cells[place], clarity.clamp(0.0, 1.0)),
            ]);
        }
        // Rust works in 16-bit whole numbers.
        let worst = pairs.iter().map(|(rust, python)| (rust - python).abs()).fold(0.0, f32::max);
        assert!(worst < 0.02, "{network:?} differs by {worst}");
    }
}
