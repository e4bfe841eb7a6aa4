import gzip
import shutil
from concurrent.futures import Executor, Future

import pytest

from colloc_fast import read_corpus
from colloc_fast.common.errors import CollocError
from colloc_fast.corpus.parse import models, pipelines
from colloc_fast.corpus.parse.checkpoint import checkpoint_path, open_checkpoint
from colloc_fast.corpus.parse.run import parse_text
from tests.documents.files import PICTURE, pdf


class Inline(Executor):
    """Parses in this process, and is interrupted once it has done so many batches."""

    def __init__(self, stop_after=None):
        self.stop_after = stop_after
        self.batches = 0

    def submit(self, function, *arguments):
        future = Future()
        if self.batches == self.stop_after:
            future.set_exception(KeyboardInterrupt())
        else:
            future.set_result(function(*arguments))
            self.batches += 1
        return future


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "texts" / "more").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "more/a.txt"):
        (tmp_path / "texts" / name).write_text(f"Cats chase mice. Dogs\nchase {name}.")
    return tmp_path / "texts"


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.conllu"


def comments(path, key):
    lines = path.read_text("utf-8").splitlines()
    return [line.partition(" = ")[2] for line in lines if line.startswith(f"# {key} = ")]


def test_any_pipeline_gives_documents_and_numbered_sentences(folder, output, english_model):
    summary = parse_text(folder, output, model=english_model, executor=Inline())
    assert comments(output, "newdoc id") == ["a.txt", "b.txt", "more/a.txt"]
    assert read_corpus(output).metadata(2) == {"file": "a.txt", "folder": "more"}
    assert comments(output, "text")[:2] == ["Cats chase mice.", "Dogs chase a.txt."]
    assert comments(output, "sent_id")[:3] == ["1-1", "1-2", "2-1"]
    assert (summary.documents, summary.sentences) == (3, len(comments(output, "text")))
    assert "1\tCats\t_\t_\t_\t_\t2\tnsubj\t_\t_\n" in output.read_text()
    assert sorted(path.name for path in output.parent.iterdir()) == ["out.conllu", "texts"]

    packed = output.with_suffix(".conllu.gz")
    parse_text(folder, packed, model=english_model, executor=Inline())
    assert gzip.decompress(packed.read_bytes()) == output.read_bytes()


@pytest.mark.parametrize(("change", "batches"), [("nothing", 1), ("text", 2), ("model", 3)])
def test_resuming_keeps_only_work_that_still_holds(
    folder, output, english_model, change, batches, monkeypatch
):
    monkeypatch.setattr(models.Model, "batch_characters", 1)
    model = shutil.copytree(english_model, output.parent / "model")
    output.write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        parse_text(folder, output, model=model, executor=Inline(stop_after=2))
    assert output.read_text() == "earlier"

    if change == "text":
        (folder / "a.txt").write_text("Mice chase cats. Dogs\nchase a.txt.")
    if change == "model":
        (model / "meta.json").write_text((model / "meta.json").read_text() + "\n")
    resumed = Inline()
    summary = parse_text(folder, output, model=model, executor=resumed)
    assert resumed.batches == batches
    assert bool(summary.resumed_characters) == (change != "model")
    assert not checkpoint_path(output).exists()

    parse_text(folder, output.with_stem("fresh"), model=model, executor=Inline())
    assert output.read_bytes() == output.with_stem("fresh").read_bytes()


def test_both_punctuation_styles_give_one_parse_and_keep_their_marks(japanese_model):
    plain = "問題として、2.1節で述べた「雨が降る。風も吹く。」という文が挙げられる。"
    style = str.maketrans("、。", "，．")
    parses = models.parse_batch(models.find_model(japanese_model), [plain, plain.translate(style)])
    first, second = (sentence.decode() for [sentence] in parses)
    assert second.startswith(f"# text = {plain.translate(style)}\n")
    assert "\t，\t" in second
    assert second.translate(style) == first.translate(style)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"Cats chase mice.", "not Japanese.*model="),
        (b" \n", "no text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "bin"),
    ],
)
def test_a_bad_file_is_named_before_any_parsing(tmp_path, output, content, message):
    (tmp_path / "a.txt").write_text("雨が降る。", "utf-8")
    (tmp_path / "b.txt").write_bytes(content)
    with pytest.raises(CollocError, match=f"b.txt: .*{message}"):
        parse_text(sorted(tmp_path.iterdir()), output, executor=Inline(stop_after=0))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "b.txt"]


def test_a_missing_or_unfit_model_is_explained(spacy, folder, output, tmp_path, monkeypatch):
    with pytest.raises(CollocError, match="spacy download xx_absent"):
        parse_text(folder, output, model="xx_absent")
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(CollocError, match="no dependency parser"):
        parse_text(folder, output, model=tmp_path / "blank", executor=Inline())
    with pytest.raises(CollocError, match="another version"):
        models.parse_batch(models.Model(str(tmp_path / "blank"), "en", "other"), ["Hi."])
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    with pytest.raises(CollocError, match="pip install ginza ja-ginza"):
        parse_text(folder, output, model="ja_ginza")


def test_an_input_is_never_replaced(folder, english_model):
    with pytest.raises(CollocError, match="also an input"):
        parse_text(folder, folder / "a.txt", model=english_model)


def test_a_checkpoint_in_use_or_damaged_is_explained_and_left(folder, output, english_model):
    saved = checkpoint_path(output)
    with open_checkpoint(saved):
        with pytest.raises(CollocError, match="another colloc parse"):
            parse_text(folder, output, model=english_model)
        assert saved.exists()
    saved.write_text("something else " * 99)
    with pytest.raises(CollocError, match="delete it"):
        parse_text(folder, output, model=english_model)
    assert saved.exists()


def test_a_survey_s_columns_become_metadata(tmp_path, output, capsys):
    rows = '年=代,備考,回答\n20,"一\n# 二",意味がわかる。\n30,,\n40,,意味がわかる。\n'
    (tmp_path / "survey.csv").write_text(rows, "utf-8")
    summary = parse_text(tmp_path / "survey.csv", output, executor=Inline())
    assert (summary.documents, summary.sentences) == (2, 2)
    text = output.read_text("utf-8")
    assert text.startswith(
        "# newdoc id = survey.csv:2\n# meta::file = survey.csv\n"
        "# meta::年_代 = 20\n# meta::備考 = 一 # 二\n# sent_id = 1-1\n"
    )
    assert text.count("Norm=") == text.count("|Norm=分かる|Reading=ワカル\n") == 2
    assert "survey.csv: the text is taken from the field 回答" in capsys.readouterr().err


def test_an_edit_changes_only_the_batches_near_it(tmp_path, output, monkeypatch):
    monkeypatch.setattr(models.Model, "batch_characters", 100)
    text, path = "".join(f"{number}番の鳥が鳴く。" for number in range(400)), tmp_path / "a.txt"
    path.write_text(text, "utf-8")
    parse_text(path, output, executor=(whole := Inline()))
    with pytest.raises(KeyboardInterrupt):
        parse_text(path, output, executor=Inline(stop_after=whole.batches - 1))
    path.write_text(f"朝が来た。{text}", "utf-8")
    parse_text(path, output, executor=(resumed := Inline()))
    assert resumed.batches <= 3 < 20 < whole.batches
    assert comments(output, "sent_id") == [f"1-{number}" for number in range(1, 402)]


def test_what_holds_no_text_in_a_folder_is_passed_over(folder, output, english_model, capsys):
    (folder / "c.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    (folder / "d.txt").touch()
    (folder / "e.jsonl").write_text('{"text": "Cats chase mice."}\n{"text": "Cut')
    assert parse_text(folder, output, model=english_model, executor=Inline()).documents == 4
    said = capsys.readouterr().err
    assert all(name in said for name in ("c.png: ", "d.txt: ", "e.jsonl:2: "))
    (folder / "f.pdf").write_text("%PDF-1.4")
    (folder / "g.rtf").write_text("{\\rtf1}")
    with pytest.raises(CollocError, match=r"f.pdf: .*damaged.*\n.*g.rtf: "):
        parse_text(folder, output, model=english_model, executor=Inline(stop_after=0))


@pytest.mark.parametrize(("added", "disabled"), [([], ["names"]), (["merge_entities"], [])])
def test_names_are_sought_only_if_the_trees_need_them(spacy, english_model, added, disabled):
    pipeline = spacy.load(english_model)
    pipeline.add_pipe("entity_ruler", "names")
    for component in added:
        pipeline.add_pipe(component)
    pipelines._trim(pipeline)
    assert pipeline.disabled == disabled


def test_records_with_one_id_stay_apart(tmp_path, output, english_model):
    rows = [f'{{"id": "row_0", "text": "Cats chase {what}."}}\n' for what in ("mice", "rats")]
    (tmp_path / "all.jsonl").write_text("".join(rows))
    parse_text(tmp_path / "all.jsonl", output, model=english_model, executor=Inline())
    assert read_corpus(output).document_names.tolist() == ["all.jsonl#row_0", "all.jsonl#row_0:2"]


def test_a_pdf_s_scanned_pages_are_named(tmp_path, output, english_model, capsys):
    (tmp_path / "a.pdf").write_bytes(pdf([[(50, 700, 10, "Cats chase mice.")], [PICTURE]]))
    parse_text(tmp_path / "a.pdf", output, model=english_model, executor=Inline())
    assert "a.pdf: page 2 is a picture" in capsys.readouterr().err
