-- From format 1 to format 2. A new gallery takes this step too. `migration.rs` fills in the values.
-- A `seal` is the checksum of its row, and a `spare_` table is a second copy, on other pages.

-- `sequence` is the last arrival, `latents` counts them, `roll` sums the low halves of the prints'
-- ids, and `layout` is the checksum of this schema.
ALTER TABLE gallery ADD sequence INTEGER;
ALTER TABLE gallery ADD latents INTEGER;
ALTER TABLE gallery ADD roll INTEGER;
ALTER TABLE gallery ADD layout INTEGER;
ALTER TABLE gallery ADD seal INTEGER;
CREATE TABLE spare_gallery (
    prints, practice, log, log_position, sequence, latents, roll, layout, seal
);

-- `arrival` is the print's place in this gallery's own sequence of changes.
ALTER TABLE prints ADD arrival INTEGER;
ALTER TABLE prints ADD seal INTEGER;
DROP INDEX prints_by_time;
CREATE INDEX prints_by_arrival ON prints (arrival);
CREATE TABLE spare_prints (
    slot INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    subject TEXT,
    finger INTEGER,
    ppi REAL NOT NULL,
    enrolled INTEGER NOT NULL,
    arrival INTEGER,
    seal INTEGER
);
CREATE INDEX spare_prints_by_name ON spare_prints (name COLLATE NOCASE, name);
CREATE INDEX spare_prints_by_original ON spare_prints (sha256);
CREATE INDEX spare_prints_by_subject ON spare_prints (subject COLLATE NOCASE);
CREATE INDEX spare_prints_by_arrival ON spare_prints (arrival);

ALTER TABLE recipes ADD seal INTEGER;
CREATE TABLE spare_recipes (slot INTEGER PRIMARY KEY, recipe TEXT NOT NULL, seal INTEGER);

-- Each derived value now ends in its own checksum, and a failure is found through its signature.
DROP INDEX derived_failures;

-- How far each unsolved latent's leads have been reviewed, in RON.
ALTER TABLE unsolved ADD seal INTEGER;
CREATE TABLE reviews (
    name TEXT PRIMARY KEY,
    note TEXT NOT NULL,
    since INTEGER NOT NULL,
    review TEXT NOT NULL,
    seal INTEGER NOT NULL
);

-- Where the file has been, and so may have left an index behind.
CREATE TABLE folders (path TEXT NOT NULL);

CREATE TRIGGER on_the_roll AFTER INSERT ON prints BEGIN
    UPDATE gallery SET roll = roll + (new.id & 0xffffffff), sequence = max(sequence, new.arrival);
END;

CREATE TRIGGER off_the_roll AFTER DELETE ON prints BEGIN
    UPDATE gallery SET roll = roll - (old.id & 0xffffffff);
    DELETE FROM spare_prints WHERE slot = old.slot;
    DELETE FROM spare_recipes WHERE slot = old.slot;
END;

CREATE TRIGGER kept AFTER INSERT ON unsolved BEGIN
    UPDATE gallery SET latents = latents + 1;
END;

CREATE TRIGGER forgotten AFTER DELETE ON unsolved BEGIN
    UPDATE gallery SET latents = latents - 1;
    DELETE FROM reviews WHERE name = old.name;
END;
