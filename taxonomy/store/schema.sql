-- Every write is a set union or a minimum, so the contents do not depend on the order of harvesting.
-- Terms are stored by key (see extraction/terms.py). Ids are 64-bit digests, except a hyponym's.

-- A file's id comes from its content. Of its names, the shortest is kept.
CREATE TABLE sources (id INTEGER PRIMARY KEY, name TEXT NOT NULL);

-- Sentences that differ only in letter case, spacing, punctuation, footnotes or a label are one.
-- The id is not the row's own, so that long rows are appended, not scattered.
CREATE TABLE sentences (id INTEGER NOT NULL UNIQUE, text TEXT NOT NULL);

CREATE TABLE appearances (
    sentence INTEGER NOT NULL,
    source INTEGER NOT NULL,
    local INTEGER NOT NULL,  -- 0 if only a search found it there
    PRIMARY KEY (sentence, source)
) WITHOUT ROWID;

CREATE TABLE evidence (
    hyponym TEXT NOT NULL,
    head TEXT NOT NULL,  -- the hypernym's head noun
    sentence INTEGER NOT NULL,
    pattern INTEGER NOT NULL,
    doubts INTEGER NOT NULL,
    hyponym_spelling TEXT NOT NULL,
    hypernym_spelling TEXT NOT NULL,
    PRIMARY KEY (hyponym, head, sentence, pattern)
) WITHOUT ROWID;

-- The next two tables are sums over the evidence, kept by the trigger.
CREATE TABLE hyponyms (
    id INTEGER PRIMARY KEY,  -- the word's column in vectors; no result depends on its value
    hyponym TEXT NOT NULL UNIQUE,
    sentences INTEGER NOT NULL
);

CREATE INDEX joined_names ON hyponyms (hyponym) WHERE instr(hyponym, ' and ') AND sentences > 1;

CREATE TABLE pairs (
    head TEXT NOT NULL,
    id INTEGER NOT NULL,  -- the hyponym's
    sentences INTEGER NOT NULL,
    patterns INTEGER NOT NULL,  -- one bit for each
    PRIMARY KEY (head, id)
) WITHOUT ROWID;

CREATE TRIGGER count_evidence AFTER INSERT ON evidence BEGIN
    INSERT INTO hyponyms VALUES (NULL, new.hyponym, 1)
        ON CONFLICT DO UPDATE SET sentences = sentences + 1;
    INSERT INTO pairs
        SELECT new.head, id, 1, 1 << new.pattern FROM hyponyms WHERE hyponym = new.hyponym
        ON CONFLICT DO UPDATE SET sentences = sentences + 1, patterns = patterns | excluded.patterns;
END;

-- Finished work, which a second run passes over.
CREATE TABLE batches (id INTEGER PRIMARY KEY);

CREATE TABLE queries (
    engine TEXT NOT NULL,
    query TEXT NOT NULL,
    page TEXT NOT NULL,
    results TEXT NOT NULL,  -- JSON
    PRIMARY KEY (engine, query, page)
);

CREATE TABLE pages (address TEXT PRIMARY KEY, outcome TEXT NOT NULL, source INTEGER) WITHOUT ROWID;

-- The pages that a search for the word's hypernyms gave: a fair sample of them.
CREATE TABLE samples (
    hyponym TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (hyponym, address)
) WITHOUT ROWID;
