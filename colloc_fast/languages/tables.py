"""What the readers need to know of tag sets, and of Japanese words."""


def _by_member(**groups: str) -> dict[str, str]:
    return {member: name for name, members in groups.items() for member in members.split()}


PENN_TAGS = _by_member(
    NOUN="NN NNS",
    PROPN="NNP NNPS",
    VERB="VB VBD VBG VBN VBP VBZ",
    AUX="MD",
    ADJ="JJ JJR JJS",
    ADV="RB RBR RBS WRB",
    ADP="IN RP",
    DET="DT PDT WDT",
    PRON="PRP PRP$ WP WP$ EX",
    PART="TO POS",
    CCONJ="CC",
    NUM="CD",
    INTJ="UH",
)
# The parts of tags in IPAdic, UniDic and Juman. The last part that is listed decides.
JAPANESE_TAGS = _by_member(
    NOUN="名詞 接頭辞 接頭詞 接尾辞",
    PROPN="固有名詞 人名 地名 組織名",
    NUM="数 数詞",
    PRON="代名詞 名詞形態指示詞",
    VERB="動詞",
    AUX="助動詞 判定詞 動詞性接尾辞",
    ADJ="形容詞 形状詞 形容動詞語幹",
    ADV="副詞 副詞形態指示詞",
    DET="連体詞 連体詞形態指示詞",
    ADP="助詞",
    SCONJ="接続助詞",
    CCONJ="接続詞",
    INTJ="感動詞",
    SYM="記号 補助記号 特殊",
)

# IPAdic has each of these as one token; the short-unit tag sets split them.
COMPOUND_PARTICLES = """
という といった として とともに と共に にあたって にあたり に当たって に当たり において における
にかけて に関し に関して に関する に際し に際して に従い に従って に対し に対して に対する
について につれ につれて にとって によって により による にわたって にわたり にわたる
を通して を通じ を通じて をめぐって をめぐる をもって
""".split()  # noqa: SIM905

# After a predicate these are grammar: 考える|ことができる, 実現する|ため.
FORMAL_NOUNS = "こと 事 もの ため 為 わけ はず 筈 ところ うえ つもり".split()  # noqa: SIM905
