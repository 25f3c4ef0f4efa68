-- One row. `log` and `log_position` say which shard's log the file follows, and how far it is.
CREATE TABLE gallery (
    prints INTEGER NOT NULL,
    practice INTEGER NOT NULL,
    log TEXT,
    log_position INTEGER NOT NULL
);
INSERT INTO gallery VALUES (0, 0, NULL, 0);

-- Files as received. A card or a transaction is the original of several prints.
CREATE TABLE originals (sha256 TEXT PRIMARY KEY, bytes BLOB NOT NULL);

-- `slot` is the print's place in the scan index. `enrolled` is in nanoseconds since 1970.
-- Names are kept unique by the program, since that must hold across shards too.
CREATE TABLE prints (
    slot INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    name TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    subject TEXT,
    finger INTEGER,
    ppi REAL NOT NULL,
    enrolled INTEGER NOT NULL
);
CREATE INDEX prints_by_name ON prints (name COLLATE NOCASE, name);
CREATE INDEX prints_by_original ON prints (sha256);
CREATE INDEX prints_by_subject ON prints (subject COLLATE NOCASE);
CREATE INDEX prints_by_time ON prints (enrolled);

-- How to get from the original to the print, in RON.
CREATE TABLE recipes (slot INTEGER PRIMARY KEY, recipe TEXT NOT NULL);

-- Reading a column reads those before it, so the template, which searches read, comes first.
CREATE TABLE derived (
    slot INTEGER PRIMARY KEY,
    extractor INTEGER NOT NULL,
    failure TEXT,
    template BLOB NOT NULL,
    signature BLOB NOT NULL,
    thumbnail BLOB NOT NULL,
    pattern BLOB NOT NULL
);
-- Lets the pattern filters read every key without touching the large values.
CREATE INDEX derived_patterns ON derived (slot, pattern);
CREATE INDEX derived_by_extractor ON derived (extractor);
CREATE INDEX derived_failures ON derived (slot) WHERE failure IS NOT NULL;

-- A search reads thousands of these, so each has a row of its own: usually one page.
CREATE TABLE coarse_ridges (slot INTEGER PRIMARY KEY, bytes BLOB NOT NULL);

-- Which slot each revision touched. The random token tells this file's history from that of a
-- copy which went its own way.
CREATE TABLE revisions (number INTEGER PRIMARY KEY, slot INTEGER, token INTEGER DEFAULT (random()));
INSERT INTO revisions (slot) VALUES (NULL);

CREATE TABLE unsolved (
    name TEXT PRIMARY KEY,
    note TEXT NOT NULL,
    since INTEGER NOT NULL,
    settings TEXT NOT NULL,
    extractor INTEGER NOT NULL,
    probe BLOB NOT NULL,
    original BLOB NOT NULL
);

CREATE TRIGGER enrolled AFTER INSERT ON prints BEGIN
    UPDATE gallery SET prints = prints + 1;
END;

CREATE TRIGGER derived_anew AFTER INSERT ON derived BEGIN
    INSERT INTO revisions (slot) VALUES (new.slot);
END;

CREATE TRIGGER removed AFTER DELETE ON prints BEGIN
    UPDATE gallery SET prints = prints - 1;
    DELETE FROM recipes WHERE slot = old.slot;
    DELETE FROM derived WHERE slot = old.slot;
    DELETE FROM coarse_ridges WHERE slot = old.slot;
    DELETE FROM originals WHERE sha256 = old.sha256
        AND NOT EXISTS (SELECT 1 FROM prints WHERE sha256 = old.sha256);
    INSERT INTO revisions (slot) VALUES (old.slot);
END;
