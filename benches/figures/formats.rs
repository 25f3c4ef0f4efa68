//! Public sample files through the readers and writers.

use std::fs;
use std::path::{Path, PathBuf};

use engine::formats;
use engine::formats::ansi_nist::{self, Conclusion, Determination, Envelope, Response};
use engine::print::Minutia;
use engine::stats::Rate;

use crate::Outcome;
use crate::block::Target::AtMost;
use crate::block::{Block, COUNT};
use crate::rig::Rig;
use crate::searches::counted;

/// NIST's legacy, M1 and IAFIS encodings of the same minutiae.
const ENCODINGS: [&str; 3] = ["type-9-14-std.an2", "type-9-14-m1.an2", "type-9-4-iafis.an2"];

pub fn samples(rig: &Rig, block: &mut Block) -> Outcome {
    let folder = rig.data.join("formats");
    let mut all = |name: &str, results: Vec<bool>| {
        let rate = Rate::of(results);
        block.check(name, counted(rate), "all", rate.count == rate.total && rate.total > 0);
    };
    let opens = |file: &PathBuf| {
        let answer = formats::read_file(file).and_then(|bytes| Response::read("", &bytes, None));
        answer.is_ok_and(|response| response.is_some())
            || formats::load(file, Some(500.0)).inspect_err(|cause| eprintln!("{cause}")).is_ok()
    };
    let (rules, mut files) = (folder.join("rules"), files_in(&folder)?);
    files.retain(|file| !file.starts_with(&rules));
    all("Sample files that open", files.iter().map(opens).collect());

    let survives = |file: &PathBuf| {
        let copy = rig.empty_folder("converted")?.join("copy.an2");
        rig.run(&[&"convert", file, &copy])?;
        Ok(fs::read(copy)? == fs::read(file)?)
    };
    let transactions = files_in(&folder.join("ansi-nist"))?;
    let survived = transactions.iter().map(survives).collect::<Outcome<_>>()?;
    all("Transactions that are saved byte for byte", survived);
    all("Our LFFS and LFIS files that `nistitl` reads", read_by_peer(rig)?);
    all("Our requests and COMPs that break no rule of their profile", conform(rig, &rules)?);

    let (decoded, worst) = wsq_differences(&folder.join("wsq"))?;
    let name = format!("Grey levels between {decoded} WSQ files and NBIS's decoding");
    block.figure(name, f64::from(worst), COUNT, AtMost(1.0));

    let minutiae = |name| -> Outcome<Vec<Minutia>> {
        let items = formats::load(&folder.join("ansi-nist").join(name), None)?;
        Ok(items.into_iter().flat_map(|item| item.markup.minutiae).collect())
    };
    let encodings = ENCODINGS.into_iter().map(minutiae).collect::<Outcome<Vec<_>>>()?;
    let (mut pixels, mut degrees) = (0.0_f32, 0.0_f32);
    for ours in &encodings[0] {
        for others in &encodings[1..] {
            let distance = |other: &&Minutia| other.at.distance(ours.at);
            let nearest = others.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let nearest = nearest.ok_or("an encoding has no minutiae")?;
            pixels = pixels.max(distance(&nearest));
            degrees = degrees.max(nearest.direction.minus(ours.direction).abs().to_degrees());
        }
    }
    let agree = encodings.iter().all(|own| own.len() == 48) && pixels <= 1.0 && degrees <= 2.0;
    let found = format!("{pixels:.2} pixels, {degrees:.1}°");
    block.check("Largest gap between three encodings of 48 minutiae", found, "1 pixel, 2°", agree);
    Ok(())
}

fn files_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_in(&path)? } else { vec![path] });
    }
    Ok(files)
}

/// How many files there are, and the largest difference from the PNG beside each.
fn wsq_differences(folder: &Path) -> Outcome<(usize, u8)> {
    let mut files = files_in(folder)?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "wsq"));
    let mut worst = 0;
    for file in &files {
        let ours = formats::load_print(file, Some(500.0))?.0.pixels.to_luma8();
        let theirs = image::open(file.with_extension("png"))?.to_luma8();
        if ours.dimensions() != theirs.dimensions() {
            return Err(format!("{} decodes to another size", file.display()).into());
        }
        worst = ours.iter().zip(theirs.iter()).map(|(a, b)| a.abs_diff(*b)).fold(worst, u8::max);
    }
    Ok((files.len(), worst))
}

fn read_by_peer(rig: &Rig) -> Outcome<Vec<bool>> {
    let folder = rig.empty_folder("exported")?;
    rig.run(&[&"generate", &folder, &"--fingers=1"])?;
    let latent = formats::expand(&folder.join("staged"))?.remove(0);
    let [features, image] = ["search.lffs", "search.lfis"].map(|name| folder.join(name));
    for file in [&features, &image] {
        rig.run(&[&"convert", &latent, file])?;
    }
    let peer = rig.peer("ansi_nist.py", &[&features, &image])?;
    Ok(peer.rows().map(|row| row.get("types").split(' ').any(|kind| kind == "13")).collect())
}

/// Both kinds of request under both profiles, and a COMP.
fn conform(rig: &Rig, rules: &Path) -> Outcome<Vec<bool>> {
    let folder = rig.empty_folder("requests")?;
    rig.run(&[&"generate", &folder, &"--fingers=1"])?;
    let latent = formats::expand(&folder.join("staged"))?.remove(0);
    let names = ["ebts.lffs", "ebts.lfis", "interpol.lffs", "interpol.lfis", "pair.comp"];
    let [a, b, c, d, pair] = names.map(|name| folder.join(name));
    for file in [&a, &b, &c, &d] {
        rig.run(&[&"convert", &latent, file, &"--standard", &formats::print_name(file)])?;
    }
    let mark = formats::load(&a, None)?.remove(0);
    let print = formats::load(&formats::expand(&folder.join("gallery"))?[0], None)?.remove(0);
    let pairs: Vec<_> = mark.markup.minutiae.iter().map(|it| (it.at, it.at * 0.5)).collect();
    let (by, comment) = Default::default();
    let conclusion = Conclusion::None;
    let decided =
        Determination { other: 0, conclusion, is_final: false, by, comment, complex: true };
    let envelope = Envelope::at(jiff::Timestamp::now());
    fs::write(
        &pair,
        ansi_nist::comparison(&envelope, &mark, &print, &pairs, &[decided])?.to_bytes(),
    )?;
    let peer = rig.peer("profiles.py", &[&rules, &a, &b, &c, &d, &pair])?;
    Ok(peer.rows().map(|row| row.get("violations") == "0").collect())
}
