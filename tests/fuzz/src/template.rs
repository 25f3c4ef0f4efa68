use engine::formats;
use engine::formats::ImageFormat;
use engine::formats::TemplateFormat::*;
use engine::gallery::Latent;

use crate::{Target, is_sampled, marked, write_and_read_back};

pub const TARGET: Target = Target { name: "template", seeds, check };

fn seeds() -> Vec<Vec<u8>> {
    let mut rich = marked();
    rich.markup.minutiae = rich.markup.minutiae.repeat(4);
    (0..).zip(&mut rich.markup.minutiae).for_each(|(row, one)| one.at.y = 2.0 * row as f32);
    let two = [rich, marked()];
    let files = [(Ansi378, &two[..]), (Iso19794, &two), (Xyt, &two[..1])];
    let mut seeds =
        files.map(|(kind, items)| formats::encode_template(kind, items).unwrap()).to_vec();
    seeds.push([b"x,y,t,q\n# ppi 1000\n", &seeds[2][..]].concat());
    seeds.push(formats::encode_markup(&two[0].markup).unwrap().into());
    seeds
}

fn check(bytes: &[u8]) {
    if ImageFormat::of_content(bytes).is_some() {
        return;
    }
    let Ok(items) = formats::decode("file", bytes, Some(500.0)) else { return };
    items.iter().take(4).for_each(write_and_read_back);
    let image = marked();
    _ = formats::decode_onto(bytes, &(image.print.unwrap(), image.markup), None);
    if is_sampled(bytes) {
        let latent = Latent::from(items[0].clone());
        _ = engine::gallery::SearchRequest::default().query(&latent, &Default::default());
    }
}
