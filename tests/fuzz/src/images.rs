use engine::formats::{self, ImageFormat};
use image::GrayImage;

use crate::specimens::{self, Page, Sheet};
use crate::{Target, stripes};

pub const TARGETS: [Target; 3] = [
    Target { name: "tiff", seeds: tiffs, check },
    Target { name: "pdf", seeds: pdfs, check },
    Target { name: "image", seeds: others, check },
];

fn grey() -> GrayImage {
    stripes("", 6, 4).pixels.to_luma8()
}

fn written(format: ImageFormat) -> Vec<u8> {
    formats::encode_image(format, &grey().into(), Some(500.0)).unwrap()
}

fn tiffs() -> Vec<Vec<u8>> {
    let kinds = [specimens::tiff_kinds(&grey()), specimens::bilevel_kinds()].concat();
    let mut seeds: Vec<_> =
        kinds.into_iter().map(|(_, page)| specimens::tiff(&[page], false)).collect();
    let jpeg = Page::new((6, 4), written(ImageFormat::Jpeg)).with(259, &[7]);
    seeds.push(specimens::tiff(&[Page::of(&grey()).at(500, 1000), jpeg], true));
    seeds.push(written(ImageFormat::Tiff));
    seeds
}

fn pdfs() -> Vec<Vec<u8>> {
    let plain = Sheet::of(&grey());
    let fax = "/ImageMask true /Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns 16 >>";
    let palette = "/BitsPerComponent 1 /ColorSpace [/Indexed /DeviceGray 1 <00ff>]";
    let bands = "1 0 0 1 0 0 cm /I0 Do 1 0 0 1 0 1 cm /I0 Do BT 3 Tr (a) Tj ET";
    let sheets = [
        Sheet::scan((16, 6), fax, specimens::faxed_bars(4)),
        Sheet::scan((6, 4), palette, vec![0x0F; 4]),
        Sheet::scan((6, 4), "/Filter /DCTDecode /Decode [1 0]", written(ImageFormat::Jpeg)),
        Sheet { drawing: bands.into(), entries: "/Rotate 90".into(), ..plain.clone() },
        plain,
    ];
    sheets.map(|sheet| specimens::pdf(&[sheet])).to_vec()
}

fn others() -> Vec<Vec<u8>> {
    let mut seeds = vec![
        specimens::psd(&grey(), 1, false),
        specimens::psd(&grey(), 3, true),
        specimens::ihead((6, 4), 8, 0, &grey()),
        specimens::ihead((16, 6), 1, 2, &specimens::faxed_bars(4)),
        specimens::lossless_jpeg(&grey(), 16),
        specimens::pgm(&grey()),
        written(ImageFormat::Jpeg),
    ];
    seeds.extend(
        [2005, 2011, 381].map(|edition| specimens::finger_images(edition, (6, 4), 0, &grey())),
    );
    seeds
}

fn check(bytes: &[u8]) {
    for print in
        formats::decode("file", bytes, None).into_iter().flatten().filter_map(|item| item.print)
    {
        assert!(print.pixels.width() > 0 && !print.pixels.color().has_alpha());
    }
}
