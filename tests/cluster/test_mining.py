"""On real workers, every result is the single machine's."""

import gzip
import lzma
from random import Random

import pytest

import colloc_fast
from colloc_fast import CollocError, Settings, cluster
from colloc_fast.cluster import shuffle
from colloc_fast.cluster.connection import Cluster
from colloc_fast.corpus import write_index
from tests.cluster.processes import ROOT, command
from tests.corpus.samples import row
from tests.mining.trees import near_copy, random_sentence
from tests.search.test_words import VERBS, japanese, saved

PAPERS = ROOT / "examples" / "papers.conllu"
SMALL = {"shard_nodes": 250, "block_bytes": 1000}


def random_conllu(random, marks):
    """With repeats, bad sentences, and document names that come back."""
    sentences, text = [], ""
    for _ in range(random.randint(40, 90)):
        if sentences and random.random() < 0.4:
            sentences.append(near_copy(random, random.choice(sentences), "abcd"))
        else:
            sentences.append(random_sentence(random, ["a", "b", "c", "d", f"r{random.random()}"]))
        if random.random() < marks:
            text += random.choice(["# newdoc\n", *(f"# newdoc id = d{at}\n" for at in range(4))])
        for at, (label, head) in enumerate(sentences[-1]):
            head = 99 if random.random() < 0.01 else head
            tags = {"upos": "ADP" if label == "a" else "NOUN", "lemma": label.replace("b", "c")}
            text += row(at + 1, label, head + 1, **tags).rstrip("\n") + "\n"
        text += "\n"
    return text.encode()


def random_folder(random, folder):
    (folder / "1.conllu").write_bytes(random_conllu(random, 0.2))
    (folder / "2.conllu.gz").write_bytes(gzip.compress(random_conllu(random, 0)))
    (folder / "3.conllu").write_bytes(
        (folder / "1.conllu").read_bytes() + random_conllu(random, 0.5)
    )
    return folder


def check_same(client, paths, settings, sizes=SMALL, **reading):
    reading["keep_text"] = settings.select == "core"
    whole = colloc_fast.read_corpus(paths, **reading)
    sharded = cluster.read_corpus(client, paths, **reading, **sizes)
    assert (sharded.reading, sharded.sentence_count) == (whole.reading, whole.sentence_count)
    expected, found = colloc_fast.mine(whole, settings), cluster.mine(sharded, settings)
    assert (found, found.why_empty) == (expected, expected.why_empty)
    return sharded, found


@pytest.mark.parametrize("workers", [1, 2, 3])
class TestAnyNumberOfWorkers:
    def test_random_corpora(self, pool, workers, tmp_path):
        random = Random(workers)
        for number in range(3):
            settings = Settings(
                min_count=random.randint(2, 5),
                margin=random.randint(0, 1),
                min_docs=random.randint(1, 3),
                ordered=number == 1,
                select="core" if number == 2 else "paper",
            )
            reading = {"dedupe": random.random() < 0.5, "label": random.choice(["form", "lemma"])}
            folder = random_folder(random, tmp_path)
            sharded, found = check_same(pool.resize(workers), folder, settings, **reading)
            assert len(sharded.shards) > 3
            assert found

    def test_the_large_corpus(self, pool, workers, large):
        files, expected = large
        pool.resize(workers)
        found = command("colloc_fast", "mine", *files, "--cluster", pool.address)
        assert (found.stdout, found.stderr) == (expected.stdout, expected.stderr)


@pytest.fixture(scope="module")
def large(shared):
    files = sorted((shared / "data" / "large").iterdir())
    return files, command("colloc_fast", "mine", *files, check=True)


@pytest.mark.parametrize("task", ["read_piece", "drop_repeats", "count_bin", "count_shard"])
def test_a_worker_is_killed(pool, task, tmp_path):
    packed = tmp_path / "papers.xz"
    packed.write_bytes(lzma.compress(PAPERS.read_bytes()))
    client = pool.resize(3)
    pool.doom(task)
    sizes = {"shard_nodes": 700, "block_bytes": 20_000}
    _, found = check_same(client, packed, Settings(min_count=3, select="core"), sizes, dedupe=True)
    assert found
    assert len(pool.workers()) == 2


def test_trees_with_no_text_lose_their_duplicates(pool, tmp_path):
    trees = ["(a(b)(c))", "(a(b(c)))", "(a(bc))", "(ab(c))", "(a(c)(b))", "(x(a(b)))"]
    path = tmp_path / "repeats.trees"
    path.write_text("\n".join(Random(0).choices(trees, k=300)))
    sizes = {"shard_nodes": 200, "block_bytes": 300}
    sharded, _ = check_same(pool.resize(2), path, Settings(min_count=2), sizes, dedupe=True)
    assert sharded.sentence_count == len(trees)


def test_nothing_is_frequent(pool):
    for settings in Settings(min_count=10_000), Settings(min_count=10_000, select="core"):
        assert check_same(pool.resize(2), PAPERS, settings, {})[1].why_empty


@pytest.mark.parametrize("dedupe", [False, True])
def test_indexes_are_written_and_read(pool, tmp_path, tmp_path_factory, dedupe):
    client, folder = pool.resize(2), random_folder(Random(7), tmp_path_factory.mktemp("corpus"))
    alone, together = tmp_path / "alone.colloc", tmp_path / "together.colloc"
    options = {"dedupe": dedupe, "keep_text": True}
    write_index(colloc_fast.read_corpus(folder, **options), alone)
    cluster.write_index(cluster.read_corpus(client, folder, **options, **SMALL), together)
    assert together.read_bytes() == alone.read_bytes()
    assert sorted(tmp_path.iterdir()) == [alone, together]

    packed = tmp_path / "packed.gz"
    packed.write_bytes(gzip.compress(alone.read_bytes()))
    other = random_folder(Random(8), tmp_path_factory.mktemp("other")) / "1.conllu"
    paths = [alone, packed, folder / "1.conllu"] if dedupe else [packed, other]
    sizes = SMALL | {"shard_nodes": 600}
    check_same(client, paths, Settings(min_count=4, select="core"), sizes, dedupe=dedupe)


def test_bad_input_gets_the_same_message(pool, tmp_path):
    good = random_folder(Random(3), tmp_path) / "3.conllu"
    write_index(colloc_fast.read_corpus(good, columns=[]), tmp_path / "bare.colloc")
    contents = {
        "trees": b"(a(b))\n",
        "empty": b"",
        "cut.gz": gzip.compress(good.read_bytes())[:-20],
        "cut.colloc": (tmp_path / "bare.colloc").read_bytes()[:-64],
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    cases = [([good, tmp_path / name], {}) for name in [*contents, "missing"]]
    cases += [(good, {"strict": True}), (tmp_path / "bare.colloc", {"dedupe": True})]
    for paths, options in cases:
        with pytest.raises(CollocError) as expected:
            colloc_fast.read_corpus(paths, **options)
        with pytest.raises(CollocError) as found:
            cluster.read_corpus(pool.resize(2), paths, **options, **SMALL)
        assert str(found.value) == str(expected.value)


@pytest.mark.parametrize(("sources", "count"), [(1, 1), (1, 11), (10, 1), (7, 10)])
def test_a_shuffle_in_stages_keeps_parcels_in_order(pool, monkeypatch, sources, count):
    monkeypatch.setattr(shuffle, "FAN_OUT", 3)
    workers = Cluster(pool.resize(2))
    parcels = [[b"%d>%d" % (source, owner) for owner in range(count)] for source in range(sources)]
    futures = [workers.share(shuffle.Parcels.of(own)) for own in parcels]
    received = workers.client.gather(shuffle.shuffle(workers, futures, count))
    assert list(map(tuple, received)) == list(zip(*parcels, strict=True))


def test_shards_spell_a_lemma_alike(pool, tmp_path):
    kana, kanji = (saved(tmp_path, japanese(VERBS[at : at + 1]), f"{at}.conllu") for at in (0, 2))
    paths, settings = [kana, PAPERS, kanji], Settings(min_count=16)
    shards = cluster.read_corpus(pool.resize(2), paths, label="lemma", shard_nodes=1500)
    alone = colloc_fast.mine(colloc_fast.read_corpus(paths, label="lemma"), settings)
    assert len(shards.shards) > 1 and cluster.mine(shards, settings) == alone
    assert "(分かる(が(意味)))" in [row.pattern for row in alone]


def test_an_index_is_not_read_with_its_own_source(pool, tmp_path):
    client = pool.client
    for name in "ab":
        trees = "".join(f"(fell ({name}{number}))\n" for number in range(200))
        (tmp_path / f"{name}.trees").write_text(trees)
    write_index(colloc_fast.read_corpus(tmp_path / "a.trees"), index := tmp_path / "a.colloc")
    assert cluster.read_corpus(client, [index, tmp_path / "b.trees"], **SMALL).sentence_count == 400
    with pytest.raises(colloc_fast.InputError, match=r"holds the text of a\.trees"):
        cluster.read_corpus(client, [tmp_path / "b.trees", index, tmp_path / "a.trees"], **SMALL)
