"""Every kind of result, from the commands: python -m tests.tour FOLDER

The results must be the same bytes on every system, and in a folder of any name.
"""

import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
# Windows has launchers of its own, which pip writes. A checkout may have no commands installed.
PROGRAMS = {
    name: [Path(sysconfig.get_path("scripts"), f"{name}.exe")]
    if sys.platform == "win32"
    else [sys.executable, "-m", package]
    for name, package in [("colloc", "colloc_fast"), ("taxonomy", "taxonomy")]
}
# What follows "->" gets standard output. Folders are parted by the system's own stroke.
COMMANDS = """
colloc mine 論文 --gapped --min-count 3 -> mine.tsv
colloc mine 論文/*.conllu --label lemma --min-count 2 -o 結果/mine.csv
colloc patterns 論文 --min-count 5 -> patterns.tsv
colloc index 論文 -o 結果/索引.colloc
colloc find 挙げ* 結果/索引.colloc -> find.tsv
colloc find (示す(*)) 論文 --label lemma --sample 5 -o 結果/find.jsonl
colloc count 必要がある 論文 --by folder -> count.tsv
colloc sketch 影響 結果/索引.colloc -> sketch.tsv
colloc keyness 論文 --where folder=論文 -> keyness.tsv
colloc dictionary 結果/索引.colloc --min-count 3 -o 結果/辞書.html
colloc dictionary 論文 --min-count 3 -o 結果/dictionary.tsv
colloc parse 原稿 --terms 用語.txt -o 結果/解析.conllu
colloc index 原稿 -o 結果/原稿.colloc
taxonomy harvest 英語 --db 分類.db
taxonomy export --db 分類.db -> export.tsv
taxonomy export --db 分類.db -o 結果/分類.html
taxonomy export --db 分類.db -o 結果/分類.ttl
taxonomy senses bat --db 分類.db -> senses.tsv
taxonomy hypernyms bat --db 分類.db -> hypernyms.tsv
taxonomy why bat mammal --db 分類.db -> why.tsv
"""


def lay_out(folder):
    """The examples, spread over files, folders and an archive that systems sort differently."""
    sentences = (EXAMPLES / "papers.conllu").read_bytes().split(b"\n\n")
    lines = (EXAMPLES / "animals-and-sports.txt").read_bytes().split(b"\n")
    for name, ending, parts, joint in [
        ("論文", ".conllu", [part for part in sentences if part], b"\n\n"),
        ("英語", ".txt", lines, b"\n"),
    ]:
        (folder / name / "下").mkdir(parents=True)
        step = len(parts) // 4 + 1
        *loose, packed = (joint.join(parts[at * step :][:step]) + joint for at in range(4))
        for stem, content in zip(("a", "B", "下/その三"), loose, strict=True):
            (folder / name / (stem + ending)).write_bytes(content)
        with zipfile.ZipFile(folder / name / "束.zip", "w") as archive:
            archive.writestr("中/その四" + ending, packed)
    shutil.copytree(EXAMPLES / "papers", folder / "原稿" / "下", copy_function=shutil.copyfile)
    (folder / "原稿" / "会話.txt").write_text(
        "えー！でも𠮷田さん、ｽｺﾞｲね😀\r\n", "utf-8", newline=""
    )
    (folder / "用語.txt").write_text("路線バス\n有意な差\n", "utf-16")


def tour(folder):
    """Returns the folder of the results."""
    lay_out(folder)
    (results := folder / "結果").mkdir()
    for line in COMMANDS.strip().split("\n"):
        command, _, saved = line.partition(" -> ")
        name, *arguments = command.split()
        arguments = [str(Path(argument)) for argument in arguments]
        run = subprocess.run([*PROGRAMS[name], *arguments], cwd=folder, capture_output=True)
        assert run.returncode == 0, (line, run.stderr.decode())
        if saved:
            (results / saved).write_bytes(run.stdout)
    return results


if __name__ == "__main__":
    tour(Path(sys.argv[1]))
