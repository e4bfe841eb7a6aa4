// Every word of the interface, in English and Japanese. The language is part of the address.

const UI_LANGUAGE = (
  new URLSearchParams(location.search).get("lang") ?? navigator.language
).startsWith("ja")
  ? "ja"
  : "en";

const PHRASES = {
  otherLanguage: ["日本語", "English"],
  search: ["Search", "検索"],
  placeholder: ["A word, a phrase or a subtree", "語・フレーズ・部分木を検索"],
  sentenceCount: [(n) => counted(n, "sentence"), (n) => `${number(n)} 文`],
  documentCount: [(n) => counted(n, "document"), (n) => `${number(n)} 文書`],
  nodeCount: [
    (n, unit) => counted(n, unit === "words" ? "word" : "node"),
    (n, unit) => `${number(n)} ${unit === "words" ? "語" : "ノード"}`,
  ],
  byItself: [(uses) => `${uses} by itself`, (uses) => `単独で ${uses}`],
  inCompounds: [(uses) => `${uses} including compounds`, (uses) => `複合語を含めて ${uses}`],
  mayMean: [(word) => `“${word}” may also mean`, (word) => `「${word}」の他の候補`],
  useCount: [(n) => counted(n, "use"), (n) => `${number(n)} 件`],
  rowCount: [(n) => counted(n, "collocation"), (n) => `${number(n)} 件`],
  rate: [(rate) => `${rate} per million`, (rate) => `100万あたり ${rate}`],

  ways: ["Ways to search", "検索のしかた"],
  wayWord: ["A word opens its entry.", "語を入れると、その語の項目が開きます。"],
  wayVersus: ["Two words sit side by side.", "二つの語を並べて比べます。"],
  wayPhrase: [
    "A phrase gives its lines. ? is any word, and ... a gap.",
    "フレーズの用例を並べます。? は任意の語、... は間隔です。",
  ],
  wayTree: [
    "A subtree follows the grammar, in any word order. Open any line to pick one from its tree.",
    "部分木は語順によらず係り受けで探します。用例を開けば、木から選んで作れます。",
  ],
  nouns: ["Common nouns", "よく使われる名詞"],
  verbs: ["Common verbs", "よく使われる動詞"],
  adjectives: ["Common adjectives", "よく使われる形容詞"],

  entry: ["Entry", "項目"],
  entries: ["Both entries", "両方の項目"],
  network: ["Network", "ネットワーク"],
  compare: ["Differences", "違い"],
  lines: ["Lines", "用例"],
  fillers: ["Fillers", "空所の語"],
  rates: ["Rates", "属性別"],
  spread: ["Spread", "分布"],
  related: ["In the dictionary", "辞書"],
  collocations: ["Collocations", "コロケーション"],
  keyness: ["Keyness", "特徴表現"],

  compareWith: ["Compare with", "比べる語"],
  compareThem: [(a, b) => `Compare ${a} with ${b}`, (a, b) => `「${a}」と「${b}」を比べる`],
  mostly: [(word) => `Mostly ${word}`, (word) => `主に「${word}」`],
  both: ["Both", "共通"],
  rarer: ["Rarer pairs too", "低頻度の組も表示"],
  networkNote: [
    "The strongest collocates in the main relations. A larger dot has more uses, and a thicker line a higher logDice.",
    "主な関係ごとの、結びつきの強い語です。点の大きさは件数、線の太さは logDice を表します。",
  ],

  sort: ["Sort by", "並べ替え"],
  corpusOrder: ["Corpus order", "出現順"],
  left: ["Left context", "左の文脈"],
  match: ["Match", "一致部分"],
  right: ["Right context", "右の文脈"],
  sample: ["Sample", "無作為抽出"],
  all: ["All lines", "すべて"],
  outside: ["Other than", "次を除く"],
  remove: ["Remove", "外す"],
  none: ["(none)", "（なし）"],
  openLine: [(n) => `Context and tree of line ${n}`, (n) => `${n} 行目の文脈と木`],
  pickHint: [
    "Pick words in the tree to search for their construction.",
    "木の中の語を選ぶと、同じ構造の用例を検索できます。",
  ],
  pickBy: [
    {
      lemma: "in any form",
      form: "in this form",
      pos: "any of its part of speech",
      rel: "any in its relation",
      any: "any word",
    },
    {
      lemma: "活用形を問わない",
      form: "この形のみ",
      pos: "同じ品詞の任意の語",
      rel: "同じ関係の任意の語",
      any: "任意の語",
    },
  ],
  by: ["By", "属性"],
  ratesNote: [
    "Uses per million, so that large and small groups compare.",
    "大きさの違う群を比べられるよう、100万あたりの件数で示します。",
  ],
  spreadNote: ["The rate in each document, in corpus order", "文書ごとの出現率（コーパス順）"],
  position: ["From its start to its end", "文書内の位置"],

  text: ["Collocation", "表現"],
  filler: ["Filler", "語"],
  document: ["Document", "文書"],
  documents: ["Documents", "文書数"],
  uses: ["Uses", "件数"],
  count: ["Count", "出現数"],
  per_million: ["Per million", "100万あたり"],
  salience: ["Salience", "顕著度"],
  assoc: ["Assoc", "Assoc"],
  log_dice: ["logDice", "logDice"],
  log_ratio: ["Log ratio", "対数比"],
  log_likelihood: ["Log-likelihood", "対数尤度比"],

  collocationsLead: [
    "Phrases of any length, with gaps and in any word order.",
    "長さや語順を問わず、間隔のある表現も取り出します。",
  ],
  keynessLead: [
    "The collocations that set one group of documents apart from another.",
    "ある文書群を別の文書群から際立たせる表現です。",
  ],
  oneGroup: [
    "Keyness compares documents, and this corpus has only one. Serve several files, or mark documents with # newdoc.",
    "特徴表現は文書どうしを比べますが、このコーパスには文書が一つしかありません。複数のファイルを指定するか、# newdoc で区切ってください。",
  ],
  min_count: ["Min. count", "最低頻度"],
  min_size: ["Min. size", "最小ノード数"],
  max_size: ["Max. size", "最大ノード数"],
  min_docs: ["Min. documents", "最低文書数"],
  margin: ["Margin", "マージン"],
  gapped: ["Only with a gap", "間隔のあるもののみ"],
  ordered: ["Fixed word order", "語順を区別"],
  label: ["Words by", "語の単位"],
  form: ["Form", "表層形"],
  lemma: ["Lemma", "基本形"],
  pos: ["Part of speech", "品詞"],
  select: ["Selection", "選び方"],
  paper: ["The paper’s", "論文の方法"],
  core: ["For dictionaries", "辞書向け"],
  automatic: ["auto", "自動"],
  corpusPart: ["Documents", "文書"],
  options: ["Mining options", "抽出の設定"],
  has: ["Containing", "含む文字列"],
  typicalOf: ["Typical of", "対象の文書"],
  against: ["Against", "比べる文書"],
  allDocuments: ["All documents", "すべての文書"],
  otherDocuments: ["All the other documents", "残りのすべての文書"],
  addCondition: ["+ Condition", "＋ 条件"],
  field: ["Field", "属性"],
  sign: ["Comparison", "比較"],
  value: ["Value", "値"],
  mine: ["Find collocations", "抽出する"],
  findKey: ["Compare", "比べる"],
  usesHere: ["Uses", "対象"],
  usesThere: ["Against", "比較先"],
  plotNote: [
    (n) => `The first ${n} rows. Higher is more typical, and further right commoner.`,
    (n) => `上位 ${n} 件。上ほど特徴的で、右ほど高頻度です。`,
  ],
  phase: [
    (name) => name,
    (name) =>
      ({ Waiting: "順番を待っています", Ranking: "順位を付けています" })[name] ?? "抽出しています",
  ],
  cancel: ["Cancel", "中止"],
  cancelled: ["Cancelled.", "中止しました。"],
  again: ["Run again", "もう一度実行"],

  download: ["Download", "ダウンロード"],
  previous: ["Previous", "前へ"],
  next: ["Next", "次へ"],
  page: ["Page", "ページ"],
  nothing: ["Nothing was found", "見つかりませんでした"],
  failed: ["That did not work", "実行できませんでした"],
  noView: ["There is no such view.", "この画面はありません。"],
  serverGone: [
    "The server does not answer. Start colloc serve again, and open the new address.",
    "サーバーが応答しません。colloc serve を起動し直し、新しいアドレスを開いてください。",
  ],
  serverFault: [
    "The server failed; its terminal has the details.",
    "サーバーでエラーが起きました。詳細は端末に表示されています。",
  ],
};

const T = Object.fromEntries(
  Object.entries(PHRASES).map(([key, both]) => [key, both[+(UI_LANGUAGE === "ja")]]),
);
