-- Every write is a set union or a minimum, so the contents do not depend on the order of harvesting.
-- Terms are stored by key (see extraction/terms.py). Ids are 64-bit digests.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    local INTEGER NOT NULL  -- 0 if only a search found it
);

-- Sentences that differ only in letter case, spacing, punctuation or footnote marks are one.
CREATE TABLE sentences (id INTEGER PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE appearances (
    sentence INTEGER NOT NULL,
    source INTEGER NOT NULL,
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
CREATE TABLE pairs (
    head TEXT NOT NULL,
    hyponym TEXT NOT NULL,
    sentences INTEGER NOT NULL,
    patterns INTEGER NOT NULL,  -- one bit for each
    PRIMARY KEY (head, hyponym)
) WITHOUT ROWID;

CREATE TABLE hyponyms (hyponym TEXT PRIMARY KEY, sentences INTEGER NOT NULL) WITHOUT ROWID;

CREATE TRIGGER count_evidence AFTER INSERT ON evidence BEGIN
    INSERT INTO pairs VALUES (new.head, new.hyponym, 1, 1 << new.pattern)
        ON CONFLICT DO UPDATE SET sentences = sentences + 1, patterns = patterns | excluded.patterns;
    INSERT INTO hyponyms VALUES (new.hyponym, 1)
        ON CONFLICT DO UPDATE SET sentences = sentences + 1;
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
