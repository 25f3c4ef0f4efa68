//! The reader of damaged SQLite files, which salvage relies on.

use engine::pages::Pages;
use engine::progress::Progress;

use crate::Target;

pub const TARGET: Target = Target { name: "pages", seeds, check };

fn seeds() -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir_in(".").unwrap();
    let path = folder.path().join("seed");
    let rows = "PRAGMA page_size = 512; CREATE TABLE prints (id INTEGER PRIMARY KEY, a, b, c);
                INSERT INTO prints VALUES (1, 'one', 2.5, NULL), (300, 70000, x'0102', zeroblob(1200))";
    rusqlite::Connection::open(&path).unwrap().execute_batch(rows).unwrap();
    vec![std::fs::read(path).unwrap()]
}

fn check(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new_in(".").unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    let pages = Pages::open(file.path(), 512).unwrap();
    for row in pages.rows(&Progress::default()).unwrap() {
        assert!(pages.values(&row, row.shape.len()).is_none_or(|all| all.len() == row.shape.len()));
    }
}
