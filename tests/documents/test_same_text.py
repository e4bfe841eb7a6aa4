"""The same text in each format gives the same trees and the same relations."""

from colloc_fast.corpus.parse.run import parse_text
from taxonomy import harvest
from tests.documents.files import each_format
from tests.taxonomy.helpers import harvested_pairs

JAPANESE = [
    "干潟には多くの鳥が集まり、潮が引くと一斉に餌を探し始める。調査は春と秋に行い、毎回同じ道を歩いた。",
    "その結果、貝の数が年ごとに減っていることが分かった。原因としては、砂の流出と水温の上昇が考えられる。",
    "今後は調べる場所を増やし、漁師への聞き取りも進める予定である。",
]
ENGLISH = [
    "At low tide the wide flats south of the town feed birds such as herons, egrets and curlews. "
    "We walked the same path each spring and autumn.",
    "The divers who helped us also counted clams, oysters and other shellfish. They brought tools "
    "such as rakes and sieves.",
    "Next year we will look at the salt marsh, which shelters many plants, including sedges and "
    "rushes.",
]


def saved(folder, paragraphs):
    for name, content in each_format(paragraphs).items():
        (folder / name).write_bytes(content)
        yield folder / name


def test_the_trees_are_the_same(tmp_path):
    trees = {}
    for path in saved(tmp_path, JAPANESE):
        parse_text(path, tmp_path / "out.conllu")
        lines = (tmp_path / "out.conllu").read_text("utf-8").splitlines()
        trees[path.name] = [line for line in lines if line[:1] != "#" or line[:6] == "# text"]
    assert trees["plain.txt"].count("") == 5
    assert [name for name in trees if trees[name] != trees["plain.txt"]] == []


def test_the_relations_are_the_same(tmp_path):
    classes = {
        "bird": "heron egret curlew",
        "shellfish": "clam oyster",
        "tool": "rake sieve",
        "plant": "sedge rush",
    }
    expected = {(word, name) for name, words in classes.items() for word in words.split()}
    for path in saved(tmp_path, ENGLISH):
        report = harvest(path, f"{path}.db", jobs=1)
        assert (report.failures, report.problems) == ([], [])
        assert harvested_pairs(f"{path}.db") == expected, path.name
