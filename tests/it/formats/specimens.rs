//! Files as other programs write them, built byte by byte. The fuzzer starts from these too.

use std::io::{Cursor, Write};

use image::GrayImage;

/// A TIFF field's values.
#[derive(Clone)]
pub enum Field {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Ratio(u32, u32),
    Text(&'static str),
}

/// One picture of a TIFF.
#[derive(Clone)]
pub struct Page {
    fields: std::collections::BTreeMap<u16, Field>,
    blocks: Vec<Vec<u8>>,
}

impl Page {
    /// Uncompressed 8-bit grey at 500 ppi, in one strip, until it is told otherwise.
    pub fn new((width, height): (u32, u32), data: Vec<u8>) -> Self {
        let page = Self { fields: Default::default(), blocks: vec![data] };
        let page =
            page.field(256, Field::Longs(vec![width])).field(257, Field::Longs(vec![height]));
        page.with(258, &[8]).with(262, &[1]).at(500, 500)
    }

    pub fn of(grey: &GrayImage) -> Self {
        Self::new(grey.dimensions(), grey.to_vec())
    }

    pub fn at(self, across: u32, down: u32) -> Self {
        self.field(282, Field::Ratio(across, 1)).field(283, Field::Ratio(down, 1))
    }

    pub fn with(self, tag: u16, values: &[u16]) -> Self {
        self.field(tag, Field::Shorts(values.to_vec()))
    }

    pub fn field(mut self, tag: u16, field: Field) -> Self {
        self.fields.insert(tag, field);
        self
    }

    /// With `count` samples of `depth` bits to a pixel, in the colour space of this `code`.
    pub fn samples(self, count: u16, depth: u16, code: u16) -> Self {
        self.with(277, &[count]).with(258, &vec![depth; count.into()]).with(262, &[code])
    }

    pub fn blocks(self, blocks: Vec<Vec<u8>>) -> Self {
        Self { blocks, ..self }
    }
}

/// A little-endian TIFF, or a BigTIFF.
pub fn tiff(pages: &[Page], big: bool) -> Vec<u8> {
    let word = if big { 8 } else { 4 };
    let number = |value: usize, width: usize| (value as u64).to_le_bytes()[..width].to_vec();
    let mut file = if big { b"II+\0\x08\0\0\0".to_vec() } else { b"II*\0".to_vec() };
    let mut pointer = file.len();
    file.extend(number(0, word));
    for page in pages {
        let place = |block: &Vec<u8>| {
            file.extend(block);
            ((file.len() - block.len()) as u32, block.len() as u32)
        };
        let (offsets, counts) = page.blocks.iter().map(place).unzip();
        let tags = if page.fields.contains_key(&322) { [324, 325] } else { [273, 279] };
        let page =
            page.clone().field(tags[0], Field::Longs(offsets)).field(tags[1], Field::Longs(counts));
        let mut directory = number(page.fields.len(), if big { 8 } else { 2 });
        for (tag, field) in page.fields {
            let (kind, count, mut bytes): (_, _, Vec<u8>) = match field {
                Field::Text(text) => (2, text.len() + 1, text.bytes().chain([0]).collect()),
                Field::Shorts(all) => {
                    (3, all.len(), all.iter().flat_map(|v| v.to_le_bytes()).collect())
                }
                Field::Longs(all) => {
                    (4, all.len(), all.iter().flat_map(|v| v.to_le_bytes()).collect())
                }
                Field::Ratio(n, d) => (5, 1, [n.to_le_bytes(), d.to_le_bytes()].concat()),
            };
            if bytes.len() > word {
                let outside = std::mem::replace(&mut bytes, number(file.len(), word));
                file.extend(outside);
            }
            bytes.resize(word, 0);
            directory.extend(
                [number(tag.into(), 2), number(kind, 2), number(count, word), bytes].concat(),
            );
        }
        let start = number(file.len(), word);
        file[pointer..][..word].copy_from_slice(&start);
        file.extend(directory);
        pointer = file.len();
        file.extend(number(0, word));
    }
    file
}

/// Bytes from a text of ones and zeros, filled up with `padding`.
pub fn bits(text: &str, padding: u8) -> Vec<u8> {
    let byte = |digits: &[u8]| {
        (0..8).fold(0, |byte, i| byte << 1 | digits.get(i).map_or(padding, |d| d & 1))
    };
    text.as_bytes().chunks(8).map(byte).collect()
}

/// Upright bars, four pixels wide and the first one white, which take few fax codes.
pub fn bars() -> GrayImage {
    GrayImage::from_fn(16, 6, |x, _| [if x / 4 % 2 == 0 { 255 } else { 0 }].into())
}

/// [`bars`] under TIFF's fax compression 2, 3 or 4.
pub fn faxed_bars(compression: u16) -> Vec<u8> {
    let (runs, end_of_line) = ("1011011", "000000000001");
    match compression {
        2 => bits(&runs.repeat(2), 0).repeat(6),
        3 => bits(&format!("{end_of_line}{runs}{runs}").repeat(6), 0),
        _ => bits(&format!("001{runs}001{runs}{}{end_of_line}{end_of_line}", "1111".repeat(5)), 0),
    }
}

/// A lossless JPEG whose Huffman table has this `number`: 0 by the standard, and 16 by NBIS.
pub fn lossless_jpeg(grey: &GrayImage, number: u8) -> Vec<u8> {
    let mut code = String::new();
    for (x, y, level) in grey.enumerate_pixels() {
        let before = match (x, y) {
            (0, 0) => 128,
            (0, _) => grey[(0, y - 1)][0],
            _ => grey[(x - 1, y)][0],
        };
        let step = i32::from(level[0]) - i32::from(before);
        let size = (32 - step.unsigned_abs().leading_zeros()) as usize;
        code +=
            &format!("{size:04b}{}", &format!("{:032b}", step - i32::from(step < 0))[32 - size..]);
    }
    let stuffed = bits(&code, 1)
        .into_iter()
        .flat_map(|byte| [byte].into_iter().chain((byte == 0xFF).then_some(0)));
    let [width, height] = [grey.width(), grey.height()].map(|side| (side as u16).to_be_bytes());
    let counts = [0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let parts: [&[u8]; 10] = [
        b"\xFF\xD8\xFF\xC3\0\x0B\x08",
        &height,
        &width,
        b"\x01\x01\x11\0\xFF\xC4\0\x1C",
        &[number],
        &counts,
        &[0, 1, 2, 3, 4, 5, 6, 7, 8],
        b"\xFF\xDA\0\x08\x01\x01\0\x01\0\0",
        &stuffed.collect::<Vec<_>>(),
        b"\xFF\xD9",
    ];
    parts.concat()
}

pub fn pgm(grey: &GrayImage) -> Vec<u8> {
    [format!("P5\n# scan\n{} {}\n255\n", grey.width(), grey.height()).as_bytes(), grey].concat()
}

/// Photoshop's resource that states 500 ppi.
pub const PHOTOSHOP_500: &[u8] =
    b"8BIM\x03\xED\0\0\0\0\0\x10\x01\xF4\0\0\0\x01\0\x01\x01\xF4\0\0\0\x01\0\x01";

/// A Photoshop document in grey (mode 1) or RGB (3), with a saved selection after its channels.
pub fn psd(grey: &GrayImage, mode: u8, packed: bool) -> Vec<u8> {
    let planes = [grey.repeat(mode.into()), vec![9; grey.len()]].concat();
    let mut file = [b"8BPS\0\x01\0\0\0\0\0\0\0", &[mode + 1][..]].concat();
    file.extend([grey.height(), grey.width()].into_iter().flat_map(u32::to_be_bytes));
    file.extend(
        [&[0, 8, 0, mode, 0, 0, 0, 0, 0, 0, 0, 28], PHOTOSHOP_500, &[0, 0, 0, 0, 0, packed.into()]]
            .concat(),
    );
    if !packed {
        return [file, planes].concat();
    }
    let literal = |run: &[u8]| [&[run.len() as u8 - 1], run].concat();
    let rows: Vec<Vec<u8>> = planes
        .chunks(grey.width() as usize)
        .map(|row| row.chunks(128).flat_map(literal).collect())
        .collect();
    file.extend(rows.iter().flat_map(|row| (row.len() as u16).to_be_bytes()));
    [file, rows.concat()].concat()
}

pub fn ihead((width, height): (u32, u32), depth: u32, compression: u32, data: &[u8]) -> Vec<u8> {
    let mut header = [0; 296];
    let fields = [
        (0, 288),
        (114, width),
        (122, height),
        (130, depth),
        (138, 500),
        (146, compression),
        (188, 255),
    ];
    for (at, value) in fields {
        let text = value.to_string();
        header[at..][..text.len()].copy_from_slice(text.as_bytes());
    }
    [&header, data].concat()
}

/// A finger image record of 2005 or 2011, or (for 381) of INCITS, with fingers 2 and 3.
pub fn finger_images(
    edition: u16,
    (width, height): (u32, u32),
    compression: u8,
    data: &[u8],
) -> Vec<u8> {
    let counted = |rest: &[u8], before: usize| {
        [&((before + 4 + rest.len()) as u32).to_be_bytes(), rest].concat()
    };
    let coding = [&[1][..], &[1, 0xF4].repeat(4), &[8, compression]].concat();
    let size = [(width as u16).to_be_bytes(), (height as u16).to_be_bytes()].concat();
    let view = |finger: u8| match edition {
        2011 => {
            let length = (data.len() as u32).to_be_bytes();
            counted(
                &[
                    &[0; 14][..],
                    &[1, 80, 0, 0, 0, 0, finger, 0],
                    &coding,
                    &[1],
                    &size,
                    &length,
                    data,
                ]
                .concat(),
                0,
            )
        }
        _ => counted(&[&[finger, 1, 1, 80, 1][..], &size, &[0], data].concat(), 0),
    };
    let (start, header): (&[u8], _) = match edition {
        2011 => (b"FIR\x00020\0", vec![0, 2, 0, 2]),
        2005 => (b"FIR\x00010\0\0\0", [&[0, 0, 0, 31, 2][..], &coding, &[0, 0]].concat()),
        _ => (b"FIR\x00010\0\0\0", [&[0, 0, 0, 0, 0, 0, 0, 31, 2][..], &coding, &[0, 0]].concat()),
    };
    [start, &counted(&[header, view(2), view(3)].concat(), start.len())].concat()
}

/// A page of a PDF. Its pictures are called `/I0`, `/I1` and so on.
#[derive(Clone, Default)]
pub struct Sheet {
    pub entries: String,
    pub drawing: String,
    /// The entries and the data of each.
    pub pictures: Vec<(String, Vec<u8>)>,
}

impl Sheet {
    /// One picture that fills the page at 500 ppi.
    pub fn scan((width, height): (u32, u32), entries: &str, data: Vec<u8>) -> Self {
        let [across, down] = [width, height].map(|side| side as f32 * 0.144);
        Self {
            entries: format!("/MediaBox [0 0 {across} {down}]"),
            drawing: format!("q {across} 0 0 {down} 0 0 cm /I0 Do Q"),
            pictures: vec![(format!("/Width {width} /Height {height} {entries}"), data)],
        }
    }

    pub fn of(grey: &GrayImage) -> Self {
        Self::scan(grey.dimensions(), "/ColorSpace /DeviceGray /BitsPerComponent 8", grey.to_vec())
    }
}

pub fn pdf(sheets: &[Sheet]) -> Vec<u8> {
    let stream = |entries: &str, data: &[u8]| {
        [
            format!("<< {entries} /Length {} >>\nstream\n", data.len()).as_bytes(),
            data,
            b"\nendstream",
        ]
        .concat()
    };
    let (mut objects, mut pages) =
        (vec![b"<< /Type /Catalog /Pages 2 0 R >>".to_vec(), Vec::new()], String::new());
    for Sheet { entries, drawing, pictures } in sheets {
        let mut names = String::new();
        for (index, (entries, data)) in pictures.iter().enumerate() {
            objects.push(stream(&format!("/Subtype /Image {entries}"), data));
            names += &format!("/I{index} {} 0 R ", objects.len());
        }
        objects.push(stream("", drawing.as_bytes()));
        let parts =
            format!("/Contents {} 0 R /Resources << /XObject << {names}>> >>", objects.len());
        objects.push(format!("<< /Type /Page /Parent 2 0 R {entries} {parts} >>").into());
        pages += &format!("{} 0 R ", objects.len());
    }
    objects[1] = format!("<< /Type /Pages /Count {} /Kids [{pages}] >>", sheets.len()).into();
    let (mut file, count) = (b"%PDF-1.4\n".to_vec(), objects.len() + 1);
    let mut table = format!("xref\n0 {count}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    table +=
        &format!("trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{}\n%%EOF\n", file.len());
    [file, table.into()].concat()
}

/// An Excel workbook. Each sheet is given as lines of cells between commas.
pub fn workbook(sheets: &[&str]) -> Vec<u8> {
    let cell = |text: &str| match text.parse::<f64>() {
        Ok(_) => format!("<c><v>{text}</v></c>"),
        Err(_) => format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>"),
    };
    let row = |line: &str| format!("<row>{}</row>", line.split(',').map(cell).collect::<String>());
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: &str, kind: &str, target: &str| {
        format!("<Relationship Id=\"{id}\" Type=\"{relations}/{kind}\" Target=\"{target}\"/>")
    };
    let (mut parts, mut listed, mut links) = (Vec::new(), String::new(), String::new());
    for (n, sheet) in (1..).zip(sheets) {
        let rows: String = sheet.lines().map(row).collect();
        parts.push((
            format!("xl/worksheets/s{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
        listed += &format!("<sheet name=\"Sheet{n}\" sheetId=\"{n}\" r:id=\"s{n}\"/>");
        links += &link(&format!("s{n}"), "worksheet", &format!("worksheets/s{n}.xml"));
    }
    parts.extend([
        (
            "_rels/.rels".into(),
            format!(
                "<Relationships>{}</Relationships>",
                link("w", "officeDocument", "xl/workbook.xml")
            ),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!("<workbook xmlns:r=\"{relations}\"><sheets>{listed}</sheets></workbook>"),
        ),
    ]);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in parts {
        archive.start_file(name, stored).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Every way of storing `grey` in a TIFF, by name. Its width must be even.
pub fn tiff_kinds(grey: &GrayImage) -> Vec<(&'static str, Page)> {
    let size = grey.dimensions();
    let each = |pixel: &dyn Fn(u8) -> Vec<u8>| {
        Page::new(size, grey.iter().flat_map(|&l| pixel(l)).collect())
    };
    let differences = |row: &[u8]| -> Vec<u8> {
        (0..row.len()).map(|i| row[i].wrapping_sub(if i < 4 { 0 } else { row[i - 4] })).collect()
    };
    let selected: Vec<u8> = grey.iter().flat_map(|&l| [l, l, l, l % 7]).collect();
    let predicted = selected.chunks(4 * size.0 as usize).flat_map(differences).collect();
    let tile = |(left, top): (u32, u32)| {
        let level = |x, y| grey.get_pixel_checked(left + x, top + y).copied().unwrap_or([0].into());
        GrayImage::from_fn(16, 16, level).into_raw()
    };
    let corners = (0..size.1)
        .step_by(16)
        .flat_map(|top| (0..size.0).step_by(16).map(move |left| (left, top)));
    let tiles: Vec<_> = corners.map(tile).collect();
    let twelve: String =
        grey.iter().map(|&l| format!("{:012b}", u32::from(l) * 4095 / 255)).collect();
    let float = |l| (f32::from(l) / 255.0).to_le_bytes().to_vec();
    vec![
        ("white is zero", each(&|l| vec![!l]).with(262, &[0])),
        ("saved selection", each(&|l| vec![l, l % 7]).samples(2, 8, 1).with(338, &[0])),
        (
            "selection with a predictor",
            Page::new(size, predicted).samples(4, 8, 2).with(338, &[0]).with(317, &[2]),
        ),
        ("selection after alpha", each(&|l| vec![0, !l, 3]).samples(3, 8, 1).with(338, &[2, 0])),
        (
            "premultiplied",
            each(&|l| vec![l / 2, l / 2, l / 2, 255 - (l - l / 2)])
                .samples(4, 8, 2)
                .with(338, &[1]),
        ),
        (
            "planar tiles",
            Page::of(grey)
                .samples(3, 8, 2)
                .with(284, &[2])
                .with(322, &[16])
                .with(323, &[16])
                .blocks([&tiles[..]; 3].concat()),
        ),
        ("12 bits", Page::new(size, bits(&twelve, 0)).with(258, &[12])),
        ("floating point", each(&float).with(258, &[32]).with(339, &[3])),
        ("CMYK", each(&|l| vec![0, 0, 0, !l]).samples(4, 8, 5)),
        ("YCbCr", each(&|l| vec![l, 128, 128]).samples(3, 8, 6).with(530, &[1, 1])),
    ]
}

/// Every way of storing [`bars`] in a TIFF, by name.
pub fn bilevel_kinds() -> Vec<(&'static str, Page)> {
    let page = |data| Page::new(bars().dimensions(), data).samples(1, 1, 0);
    let faxed = |compression| page(faxed_bars(compression)).with(259, &[compression]);
    let reversed = faxed_bars(3).iter().map(|byte| byte.reverse_bits()).collect();
    vec![
        ("plain", page(vec![0x0F; 12])),
        ("lowest bit first", page(vec![0xF0; 12]).with(266, &[2])),
        ("fax rows", faxed(2)),
        ("group 3", faxed(3)),
        ("group 3, lowest bit first", page(reversed).with(259, &[3]).with(266, &[2])),
        ("group 4", faxed(4)),
    ]
}
