//! Markup files and tables, as people type and save them.

use engine::formats;
use engine::formats::{CsvWriter, Error, Table, decode_markup};
use engine::geometry::Point;
use engine::print::Markup;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::{encoded, items, markup, stripes};
use crate::support::Scratch;

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn markup_survives_a_file() {
    let scratch = Scratch::new();
    let path = formats::markup_path(&scratch.path("a.b.png"));
    assert!(path.ends_with("a.b.markup.ron"));
    let full = Markup { ppi: Some(812.5), strokes: vec![markup().roi.0], ..markup() };
    formats::write_markup(&path, &full).unwrap();
    assert_eq!(formats::read_markup(&path).unwrap(), full);
}

#[test]
fn markup_is_read_as_people_type_it() {
    let expected =
        Markup { cores: vec![Point::new(4.0, 7.5)], ppi: Some(1000.0), ..Markup::default() };
    let typed = "Markup(cores: [(4, 7.5)], ppi: 1000)";
    let forms = [
        typed.into(),
        utf16(typed),
        format!("\u{feff}// note\r\n{typed}\r\n").into_bytes(),
        b"(ppi: Some(1000.0), later: Thing(a: [1e30]), cores: [(4.0, 7.5,),],)".to_vec(),
    ];
    for form in forms {
        assert_eq!(decode_markup(&form).unwrap(), expected);
    }
}

#[test]
fn a_misspelt_field_is_reported() {
    assert!(items(b"Markup(ppi: 500, core: [(1, 2)])")[0].warnings[0].contains("`core`"));
}

#[test]
fn bad_markup_is_refused_with_its_cause() {
    for (text, cause) in [
        ("Markup(cores: [(NaN, 1)])", "`cores`"),
        ("Markup(roi: [(1e39, 1)])", "`roi`"),
        ("Markup(ppi: inf)", "`ppi`"),
        ("Markup(minutiae: [(at: (1, 2), direction: NaN)])", "`minutiae`"),
        ("Markup(\ncores: [(1, 2)", "line 2"),
        (&format!("Markup(x: {}", "[".repeat(100_000)), "line 1"),
    ] {
        let error = decode_markup(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let scratch = Scratch::new();
    let path = scratch.path("big.markup.ron");
    std::fs::File::create(&path).unwrap().set_len((16 << 20) + 1).unwrap();
    let error = formats::read_markup(&path).unwrap_err();
    assert!(matches!(error.root(), Error::TooManyBytes { megabytes: 16 }));
    assert!(error.to_string().contains("big.markup.ron"));
}

#[test]
fn a_spreadsheets_table_reads_as_the_clean_one() {
    let clean = "latent,score\nÅ 1,0.5\n007,12\n";
    let forms = [
        clean.into(),
        utf16("latent\tscore\r\nÅ 1\t0,5\r\n007\t12\r\n"),
        "\u{feff}sep=;\r\nMarks, March;;\r\n;;\r\nScore;LATENT;\r\n0,5;Å 1;\r\n;;\r\n12;007;"
            .into(),
        "A title\r\r\"latent\" , score\r\"Å 1\", 0.5\r007 ,12.0\r".into(),
        "latent,note,score\nÅ 1,,0.5\n007,,12\nTotal,,12.5\n".into(),
        "latent,score\nÅ 1,0.5\n007,12\nTotal,12.5\n".into(),
        "latent,score\nÅ 1,0.5\nlatent,score\n007,12\n".into(),
        ",latent,score\n,Å 1\u{a0},.5\n,007,1.2E1\n".into(),
    ];
    for form in &forms {
        for required in [&["latent", "score"][..], &[]] {
            let table = Table::parse(form, required).unwrap();
            let rows: Vec<(&str, f32)> =
                table.rows().map(|row| (row.get("latent"), row.number("score").unwrap())).collect();
            assert_eq!(rows, [("Å 1", 0.5), ("007", 12.0)], "{table:?}");
        }
    }
}

#[test]
fn a_doubtful_table_is_refused_with_its_line() {
    for (text, cause) in [
        (&b"a,c\n1,2\n"[..], "columns a, b"),
        (b"a,b,A\n", "two columns"),
        (b"a,b\r\n\r\n1,2,3\r\n", "line 3: 3 cells"),
        (b"a,b\n1,\"2\n3,4\n", "line 2: a quotation"),
        (b"a,b\n1,caf\xE9\n", "UTF-8"),
        (b"a,b\n\n\n1,NaN\n", "line 4: `NaN`"),
        (b"a\tb\n1\t1,234\n", "ambiguous"),
        (b"a;b\n1;1.234\n1;0,5\n", "ambiguous"),
    ] {
        let numbers =
            |table: Table| table.rows().try_for_each(|row| row.number::<f64>("b").map(drop));
        let error = Table::parse(text, &["a", "b"]).and_then(numbers).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn written(names: &[impl std::fmt::Display]) -> String {
    let mut writer = CsvWriter::new(Vec::new(), ["name", "n"]).unwrap();
    names.iter().for_each(|name| writer.row([&name.to_string(), "1"]).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn formulas_stay_text_and_the_rest_is_untouched() {
    assert_eq!(
        written(&["=1+1", "@A1", "-a", "+1+1", "-0.5", "r0001", "O'Neil", "指紋", "a,\"b\""]),
        "name,n\n'=1+1,1\n'@A1,1\n'-a,1\n'+1+1,1\n-0.5,1\nr0001,1\nO'Neil,1\n指紋,1\n\"a,\"\"b\"\"\",1\n"
    );
}

#[test]
fn what_we_write_is_read_back() {
    let letters: Vec<char> = "=+-@'\",;|#1.aé指".chars().collect();
    let name =
        prop::collection::vec(prop::sample::select(letters), 0..6).prop_map(String::from_iter);
    let round_trip = |names: Vec<String>| {
        let table = Table::parse(written(&names).as_bytes(), &["name", "n"]).unwrap();
        prop_assert_eq!(table.rows().map(|row| row.get("name")).collect::<Vec<_>>(), names);
        Ok(())
    };
    TestRunner::deterministic().run(&prop::collection::vec(name, 0..8), round_trip).unwrap();
}

#[test]
fn a_name_is_one_name_however_its_accents_are_stored() {
    let scratch = Scratch::new();
    let png = encoded(formats::ImageFormat::Png, &stripes(120, 100), Some(500.0));
    let mut stems = vec![std::ffi::OsString::from("Zoe\u{308}")];
    #[cfg(target_os = "linux")]
    stems.push(std::os::unix::ffi::OsStringExt::from_vec(b"Latin-1 Zo\xEB".to_vec()));
    for stem in stems {
        let image = scratch.path(&stem).with_extension("png");
        std::fs::write(&image, &png).unwrap();
        formats::write_markup(&image.with_extension("markup.ron"), &markup()).unwrap();
        assert_eq!(formats::load_print(&image, None).unwrap().1, markup());
    }
    let table = Table::parse("print\nZoe\u{308}\n".as_bytes(), &["print"]).unwrap();
    assert_eq!(table.rows().next().unwrap().get("print"), "Zoë");
    assert_eq!(formats::print_name("Zoe\u{308}.png".as_ref()), "Zoë");
}
