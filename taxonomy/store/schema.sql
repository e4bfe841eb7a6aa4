-- A source is read in batches, and a batch records which statements appear in which documents.
-- The rest follows from those, so a batch can be taken out without a trace, in any order.
-- Triggers take from the sums. evidence.py adds to them, since that is far quicker in bulk.
-- Terms are stored by key. Ids are 64-bit digests, except a batch's and a hyponym's.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    place TEXT NOT NULL,  -- a full path or an address
    name TEXT NOT NULL  -- as results cite it, or as given to format 2
);

CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    digest INTEGER NOT NULL,  -- of its content
    extractor INTEGER NOT NULL,  -- the version that read it
    finished INTEGER NOT NULL,  -- 0 if the next harvest must read it again
    documents INTEGER NOT NULL,
    fields TEXT,  -- JSON: the columns that held its text. Formats 1 and 2 did not record them
    places INTEGER  -- a digest of the line numbers by which its documents are named
);

CREATE INDEX batches_by_source ON batches (source, digest);

CREATE TRIGGER drop_source AFTER DELETE ON batches BEGIN
    DELETE FROM sources
    WHERE id = old.source AND NOT EXISTS (SELECT 1 FROM batches WHERE source = old.source);
END;

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    size INTEGER NOT NULL  -- its appearances
);

-- One wording of a sentence, as one extractor read it. Sentences that differ only in letter case,
-- spacing, punctuation, footnotes or a label are one.
-- The id is not the row's own, so that long rows are appended, not scattered.
CREATE TABLE statements (
    sentence INTEGER NOT NULL,
    id INTEGER NOT NULL,
    extractor INTEGER NOT NULL,
    text TEXT NOT NULL,
    matches TEXT NOT NULL,  -- JSON: rows of `evidence`, without the sentence
    UNIQUE (sentence, id)
);

CREATE TABLE appearances (
    sentence INTEGER NOT NULL,
    statement INTEGER NOT NULL,
    document INTEGER NOT NULL,
    batch INTEGER NOT NULL,
    local INTEGER NOT NULL,  -- 0 if a search found it
    PRIMARY KEY (sentence, statement, document, batch)
) WITHOUT ROWID;

CREATE INDEX appearances_by_batch ON appearances (batch);

CREATE TRIGGER discount_appearance AFTER DELETE ON appearances BEGIN
    UPDATE documents SET size = size - 1 WHERE id = old.document;
    DELETE FROM documents WHERE id = old.document AND size = 0;
    DELETE FROM statements WHERE sentence = old.sentence AND id = old.statement AND NOT EXISTS
        (SELECT 1 FROM appearances WHERE sentence = old.sentence AND statement = old.statement);
END;

-- What each sentence's statements say together, kept by evidence.py.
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

-- The next two tables are sums over the evidence.
CREATE TABLE hyponyms (
    id INTEGER PRIMARY KEY,  -- the word's column in vectors; no result depends on its value
    hyponym TEXT NOT NULL UNIQUE,
    sentences INTEGER NOT NULL  -- a row stays at 0, so that the columns have no gap
);

CREATE TABLE pairs (
    head TEXT NOT NULL,
    id INTEGER NOT NULL,  -- the hyponym's
    sentences INTEGER NOT NULL,
    patterns INTEGER NOT NULL,  -- one bit for each
    PRIMARY KEY (head, id)
) WITHOUT ROWID;

CREATE TRIGGER discount_evidence AFTER DELETE ON evidence BEGIN
    UPDATE hyponyms SET sentences = sentences - 1 WHERE hyponym = old.hyponym;
    UPDATE pairs SET sentences = sentences - 1, patterns = patterns & ~((NOT EXISTS (
        SELECT 1 FROM evidence
        WHERE hyponym = old.hyponym AND head = old.head AND pattern = old.pattern
    )) << old.pattern)
    WHERE head = old.head AND id = (SELECT id FROM hyponyms WHERE hyponym = old.hyponym);
    DELETE FROM pairs WHERE sentences = 0
        AND head = old.head AND id = (SELECT id FROM hyponyms WHERE hyponym = old.hyponym);
END;

-- Finished searches, which a second run passes over.
CREATE TABLE queries (
    engine TEXT NOT NULL,
    query TEXT NOT NULL,
    page TEXT NOT NULL,
    results TEXT NOT NULL,  -- JSON
    PRIMARY KEY (engine, query, page)
);

CREATE TABLE pages (
    address TEXT PRIMARY KEY,
    outcome TEXT NOT NULL,
    document INTEGER  -- if it was read
) WITHOUT ROWID;

-- The pages that a search for the word's hypernyms gave: a fair sample of them.
CREATE TABLE samples (
    hyponym TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (hyponym, address)
) WITHOUT ROWID;
