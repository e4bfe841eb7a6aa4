// The server's messages, which are written for the commands, in the terms and language of this page.

/** For each view, the options of the commands that it has a control for. */
const MINING = ["min_count", "min_docs", "min_size", "max_size", "margin", "label", "select", "shape", "gapped", "ordered"];
const CONTROLS = {
  collocations: MINING,
  keyness: MINING,
  groups: [...MINING, "period"],
  trends: [...MINING, "period"],
  rates: ["period"],
};

/** Clauses that speak of a command, as they read here. */
const REWORDED = [
  [/^`colloc find .*` lists them$/, ""],
  [/ with `colloc find`/, ""],
  [/`colloc count ['"]?(.*?)['"]?`/, "the search $1"],
  [/`colloc trees`/, "a line's tree"],
  [/, or use the command.*/, ""],
  [/, fewer than --min-count (\d+)/, ", and an entry needs $1"],
  [/^under --label (\w+), /, "here "],
  [/^a word in --classes /, "a word in a class "],
  [/^a test on class needs --classes/, "this corpus has no classes"],
  [/--select paper/, "“The paper’s” selection"],
];

/** A clause's Japanese. In the English, each _ stands for any text, which is $1, $2, … */
const JAPANESE = Object.entries({
  "the corpus lacks _ (near matches: _)": "コーパスに $1 はありません（近い語: $2）",
  "the corpus lacks _": "コーパスに $1 はありません",
  "these documents lack _": "これらの文書に $1 はありません",
  "no collocation has _": "$1 を含むコロケーションはありません",
  "_ is a phrase, not a headword": "$1 はフレーズで、見出し語ではありません",
  "_ is not a headword_": "$1 は見出し語ではありません",
  "_ has _ use_, and an entry needs _": "$1 は $2 件ですが、項目には $4 件必要です",
  "_ has _ use_, but no collocate with _": "$1 は $2 件ありますが、$4 回以上いっしょに使われる語がありません",
  "_ has _ use_, but no row has it_": "$1 は $2 件ありますが、辞書には載っていません",
  "neither has a collocate with _ uses": "どちらの語にも、$1 回以上いっしょに使われる語がありません",
  "both words are _": "どちらの語も $1 です",
  "compare it with another": "別の語と比べてください",
  "a sketch is of one word": "一語だけを入れてください",
  "a word in a class goes by its class": "クラスに属する語は、クラス名で検索してください",
  "this corpus has no classes": "このコーパスにはクラスがありません",
  "the words never stand in this order": "これらの語がこの順に並ぶ例はありません",
  "for a gap, write ... between them": "間隔を許すには、語の間に ... を書いてください",
  "the nodes are never linked so": "このような係り受けの例はありません",
  "a line's tree shows how they are parsed": "用例を開くと、解析結果の木を確かめられます",
  "no word has _": "$1 に当たる語はありません",
  "no node is _": "$1 に当たるノードはありません",
  "the commonest values are _": "よく使われる値: $1",
  "here a bare label is a _": "ここでは、語は $1 と照合されます",
  "a phrase, without parentheses, finds words within a node too": "括弧を外してフレーズにすると、ノードの中の語も見つかります",
  "any one word is ?, and a gap is ...": "任意の一語は ?、間隔は ... と書きます",
  "a test is on form, lemma, pos or rel, unquoted: _": "条件は form、lemma、pos、rel に対して、引用符なしで書きます: $1",
  "a word with tests is written _": "条件付きの語は $1 と書きます",
  "either of two words is _": "二語のどちらかは $1 と書きます",
  "quotation marks are searched for too": "引用符も検索の対象になります",
  "leave them out": "外してください",
  "write the value unquoted": "値は引用符なしで書いてください",

  "the query is empty": "検索式が空です",
  "give a phrase, or a subtree such as _": "フレーズか、$1 のような部分木を入れてください",
  "this parenthesis is never closed": "この括弧が閉じていません",
  "this parenthesis closes nothing": "この括弧に対応する開き括弧がありません",
  "the subtree has ended here": "部分木はここで終わっています",
  "for either of two, write _": "二つのどちらかは $1 と書きます",
  "each subtree must have as many ? as the first": "? の数は、どの部分木でも同じにしてください",
  "expected a parenthesis": "ここには括弧が必要です",
  "a dependent has its own, as in _, and a space_": "係る語は $1 のように括弧で囲み、語の中の空白の前には \\ を書きます",
  "a label is missing": "語がありません",
  "a word is missing": "語がありません",
  "a value is missing": "値がありません",
  "for any node, write *": "任意のノードは * と書きます",
  "expected a test such as _, on one of _": "ここには $1 のような条件が必要です（$2）",
  "expected ] to end the tests": "条件の終わりに ] が必要です",
  "* stands only at the start or end of a value": "* は値の先頭か末尾にだけ書けます",
  "a gap needs a word on each side": "間隔の両側には語が必要です",
  "in a phrase, tests stand in brackets: _": "フレーズでは、条件を角括弧で囲みます: $1",
  "_ is a whole word": "$1 は一語全体を表します",
  "for part of one, write _, and for the sign itself, _": "語の一部は $1、記号そのものは $2 と書きます",
  "nothing follows this backslash": "\\ の後に文字がありません",
  "for a backslash, write two": "\\ そのものは二つ重ねて書きます",
  "a query may have _ nodes": "検索式のノードは $1 個までです",
  "a phrase may have _ characters": "フレーズは $1 文字までです",
  "a phrase cannot test _ here": "フレーズでは $1 を条件にできません",
  "use a subtree, as in _": "$1 のように部分木で書いてください",
  "this is no regular expression: _": "正規表現として読めません（$1）",
  "this expression is too large": "正規表現が大きすぎます",
  "the expression _ takes too long": "正規表現 $1 は時間がかかりすぎます",
  "make it simpler": "より単純にしてください",
  "the query was stopped after _ steps": "検索を $1 ステップで打ち切りました",
  "name more of its words, or use fewer ? and *": "語を増やすか、? と * を減らしてください",
  "sketch the word that it belongs to_": "それを含む語で検索してください",
  "these words are not linked": "これらの語はつながっていません",
  "pick words of one tree": "同じ木の語を選んでください",
  "up to _ lines can be sorted here": "並べ替えられるのは $1 行までです",
  "take a sample": "無作為抽出を使ってください",
  "a download holds up to _ rows": "ダウンロードできるのは $1 行までです",
  "narrow it": "絞り込んでください",

  "no frequent pattern of that size passes the tests": "その大きさで条件を満たす表現はありません",
  "no two linked nodes occur _ times": "$1 回以上現れる二語の組がありません",
  "no word occurs _ times": "$1 回以上現れる語がありません",
  "none has enough content words": "内容語を十分に含む表現がありません",
  "none has a gap": "間隔のある表現がありません",
  "none has that shape": "その品詞の組の表現がありません",
  "none is in _ documents": "$1 文書以上に現れるものがありません",
  "none is _ with p below _": "p が $2 未満でその向きに変化するものはありません",
  "every collocation is a piece of a phrase": "どの表現も、より長い表現の断片です",
  "a single word has no gap": "単語に間隔はありません",
  "for words, _ takes one of the corpus's tags": "単語の場合、$1には品詞を一つだけ指定してください",
  "_: _ is none of the tags _": "$1: $2 という品詞はありません（$3）",
  "_ must be from _ to _": "$1は $2 から $3 までにしてください",
  "_ is above _": "$1 が$2 を超えています",
  "change one": "どちらかを変えてください",
  "lower _, or lower _ or _": "$1、$2、$3のいずれかを下げてください",
  "lower _ or use _": "$1を下げるか、「論文の方法」を選んでください",
  "lower _ or drop _": "$1を下げるか、$2を外してください",
  "lower _ or change _": "$1を下げるか、$2を変えてください",
  "raise _, or lower _ or _": "$1を上げるか、$2か$3を下げてください",
  "lower _": "$1を下げてください",
  "raise _": "$1を上げてください",
  "drop _": "$1を外してください",
  "stopped after _ minutes": "$1 分を超えたため中止しました",
  "this search is blowing up: some _ patterns or more to go.": "探索が膨れ上がっています（残り $1 パターン以上）",
  "this search has some _ patterns or more to go. They would take _ MB or more, and there is room for _.":
    "残り $1 パターン以上の探索には $2 MB 以上が必要ですが、使えるのは $3 MB です",
  "_ would be quick": "$1 ならすぐに終わります",
  "a _ above _ helps too": "$1を $2 より大きくするのも有効です",
  "out of memory": "メモリーが足りません",

  "choose the documents of the first group": "対象の文書を選んでください",
  "the reference corpus is empty": "比べる文書がありません",
  "the two groups share _ document_": "二つの群に共通する文書が $1 件あります",
  "change a condition, so that_": "どの文書も一方の群だけに入るよう、条件を変えてください",
  "change _": "$1を変えてください",
  "no document has all of _": "$1 をすべて満たす文書はありません",
  "no document has _": "$1 に当たる文書はありません",
  "the values of _ are: _": "$1 の値: $2",
  "_only numbers and dates have an order, not _": "大小を比べられるのは数値と日付だけです（$2）",
  "_ lies on both sides": "$1 は境界の両側にまたがります",
  "choose another bound": "別の値を選んでください",
  "the two corpora are parsed differently_": "二つの群は解析のしかたが異なります",
  "parse the text of both in the same way_": "両方を同じ方法で解析してください",
  "_ makes _ group_, and keyness compares from _ to _": "$1 の群は $2 個ですが、比べられるのは $4 個から $5 個までです",
  "choose another field, or another _": "属性か$1を変えてください",
  "the field _ has no order_": "属性 $1 の値は順に並べられません",
  "_ has _ period_, and a trend needs _": "$1 の期間は $2 個ですが、推移には $4 個必要です",
  "_ has _ periods, and a trend may have _": "$1 の期間は $2 個ですが、推移に使えるのは $3 個までです",
  "choose a shorter _, or compare them by keyness": "$1を短くするか、特徴表現で比べてください",
  "choose a longer _": "$1を長くしてください",
}).map(([english, japanese]) => {
  const pieces = english.split("_").map((piece) => piece.replace(/[.*?()[\]]/g, "\\$&"));
  return [new RegExp(`^${pieces.join("(.*?)")}$`), japanese];
});

/** Advice about an option that the view lacks is left out. */
function clauseFor(view, clause, at) {
  const flags = /(?<=^| )--([a-z-]+)/g;
  const isHere = (name) => CONTROLS[view]?.includes(name.replaceAll("-", "_"));
  clause = REWORDED.reduce((text, change) => text.replace(...change), clause);
  if (at > 0 && [...clause.matchAll(flags)].some(([, name]) => !isHere(name))) return "";
  clause = clause.replace(/^--where /, "").replace(flags, (flag, name) => {
    const control = T[name.replaceAll("-", "_")];
    return typeof control === "string" ? `“${control}”` : flag;
  });
  if (UI_LANGUAGE !== "ja") return clause;
  const known = JAPANESE.find(([pattern]) => pattern.test(clause));
  return known ? clause.replace(...known).replace(/“(.*?)”/g, "「$1」") : clause;
}

/** The cause and the advice first. Under them is the place in a query, or what was found out. */
function message(text, { view } = currentRoute()) {
  const [cause, ...rest] = text.split("\n");
  const pointsAt = /^ *\^$/.test(rest.at(-1) ?? "");
  const advice = pointsAt ? [] : rest.splice(-1);
  const clauses = [cause, ...advice].flatMap((line) => line.split("; "));
  const own = clauses.map((clause, at) => clauseFor(view, clause, at)).filter(Boolean);
  const joined = UI_LANGUAGE === "ja" ? own.join("。") : own.join("; ").replace(".;", ";");
  const more = pointsAt
    ? h("pre", rest.join("\n"))
    : h("details.remarks", h("summary", T.details), h("p", { lang: "en" }, rest.join("\n")));
  return rest.length ? [h("p", joined), more] : [h("p", joined)];
}
