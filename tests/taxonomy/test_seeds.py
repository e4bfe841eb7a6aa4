"""Reading each format of seed, and saying where a broken one is wrong."""

import gzip
import shutil

import pytest
from rdflib import Graph

from colloc_fast import CollocError
from taxonomy.seeds import read_seed

DATA = """  1 A licence
00000010 03 n 01 bird 0 001 ~ 00000020 n 0000 | it has feathers
00000020 03 n 02 crane 0 wading_crane 0 001 @ 00000010 n 0000 | a tall bird
00000030 03 n 01 Crane 0 001 @i 00000010 n 0000 | a bird in a fable
"""
INDEX = """  1 A licence
bird n 1 1 ~ 1 0 00000010
crane n 2 1 @ 2 0 00000030 00000020
wading_crane n 1 1 @ 1 0 00000020
"""
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="t" label="T" language="en" email="" license="" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="wading crane" partOfSpeech="n"/>
  <Sense id="s1" synset="b"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="crane" partOfSpeech="n"/>
  <Sense id="s2" synset="b"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="bird" partOfSpeech="n"/>
  <Sense id="s3" synset="a"/></LexicalEntry>
<LexicalEntry id="e4"><Lemma writtenForm="crane" partOfSpeech="v"/>
  <Sense id="s4" synset="v"/></LexicalEntry>
<Synset id="a" ili="" partOfSpeech="n"/>
<Synset id="b" ili="" partOfSpeech="n" members="e2 e1"><Definition>a tall bird</Definition>
  <SynsetRelation relType="hypernym" target="a"/></Synset>
<Synset id="v" ili="" partOfSpeech="v"/>
</Lexicon></LexicalResource>
"""
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:a> a skos:Concept ; skos:prefLabel "Vogel"@de, "bird"@en-GB ; skos:narrower <urn:b> .
<urn:b> skos:prefLabel "crane" ; skos:altLabel "wading crane"@en ; skos:definition "a tall bird" .
"""
TABLE = "ID;Term;Parent;Gloss\r\nb;crane;a;a tall bird\r\nb;wading crane;a;\r\na;bird;;\r\n"


def wordnet(folder, data=DATA):
    folder.mkdir()
    (folder / "data.noun").write_text(data)
    (folder / "index.noun").write_text(INDEX)
    return folder


def check(seed):
    crane = seed.concepts[seed.senses["crane"][-1]]
    assert (crane.labels, crane.gloss) == (["crane", "wading crane"], "a tall bird")
    assert [seed.concepts[id].labels for id in crane.parents] == [["bird"]]
    assert seed.senses["wading crane"] == [crane.id]


def test_wordnet_in_a_folder_or_as_nltk_zips_it(tmp_path):
    folder = wordnet(tmp_path / "wordnet")
    zipped = shutil.make_archive(tmp_path / "nltk", "zip", tmp_path, "wordnet")
    for seed in map(read_seed, (folder, zipped, folder / "data.noun")):
        check(seed)
        assert seed.senses["crane"] == ["00000030-n", "00000020-n"]
        assert seed.concepts["00000030-n"].is_instance


@pytest.mark.parametrize("form", ["lmf", "table", "turtle", "nt", "xml", "json-ld"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_is_told_by_content(tmp_path, form, encoding):
    text = {"lmf": LMF, "table": TABLE}.get(form) or Graph().parse(data=SKOS).serialize(format=form)
    (tmp_path / "seed").write_bytes(gzip.compress(text.encode(encoding)))
    seed = read_seed(tmp_path / "seed")
    check(seed)
    assert len(seed.concepts) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "term,id,parent\nbird,a,b\ncrane,b,a\n",
            r"seed:\d: the parents form a cycle.*crane \(b\)",
        ),
        ("term,id,parent\nbird,a,\ncrane,b,x\n", "seed:3: 'crane' has the parent x"),
        ("term,id,parent\nbird,,\n", "seed:2: the row needs"),
        ("term,id,parent\n", "holds no concept"),
        ("term,id\nbird,a\n", "no column parent"),
        (SKOS + "<urn:b> skos:broader <urn:x> .", "concept urn:b: 'crane' has the parent urn:x"),
        (SKOS + "<urn:a> skos:broader <urn:b> .", "form a cycle"),
        (SKOS + "<urn:a> oops", "line 4"),
        (LMF.replace('target="a"', 'target="x"'), "synset b: 'crane' has the parent x"),
        (LMF.replace('synset="a"', 'synset="x"'), "the sense s3"),
        (LMF.replace("</Lexicon>", ""), "line 16"),
    ],
    ids=range(11),
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    (tmp_path / "seed").write_text(text)
    with pytest.raises(CollocError, match=message):
        read_seed(tmp_path / "seed")


def test_a_cut_wordnet_is_named_with_its_line(tmp_path):
    with pytest.raises(CollocError, match=r"data\.noun:4: not a line"):
        read_seed(wordnet(tmp_path / "wordnet", DATA[:-30]))


@pytest.mark.parametrize("prolog", ["", "<?xml version='1.0' encoding='utf-8'?><!-- mine -->"])
def test_lmf_reads_alike_whatever_stands_before_its_root(tmp_path, prolog):
    (path := tmp_path / "seed.xml").write_text(LMF, "utf-8")
    expected = read_seed(path).concepts
    path.write_text(prolog + LMF.split("\n", 2)[2], "utf-8")
    assert read_seed(path).concepts == expected


def test_indented_rdf_gives_plain_labels_also_in_an_archive_but_not_if_cut_short(tmp_path):
    text = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
      xmlns="http://www.w3.org/2004/02/skos/core#"><Concept rdf:about="urn:a"><prefLabel>
        wading bird
      </prefLabel></Concept></rdf:RDF>"""
    (tmp_path / "in").mkdir()
    (path := tmp_path / "in/seed.rdf").write_text(text, "utf-8")
    archive = shutil.make_archive(tmp_path / "seed", "zip", tmp_path / "in")
    assert read_seed(archive).concepts["urn:a"].labels == ["wading bird"]
    path.write_text(text.removesuffix("</rdf:RDF>"), "utf-8")
    with pytest.raises(CollocError, match="line 4"):
        read_seed(path)


def test_a_tables_gloss_may_be_on_any_row_of_its_concept(tmp_path):
    (path := tmp_path / "seed.csv").write_text("term,id,parent,gloss\nbird,1,,\nfowl,1,,it flies\n")
    assert read_seed(path).concepts["1"].gloss == "it flies"
