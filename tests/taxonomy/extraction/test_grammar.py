from taxonomy.extraction.grammar import Grammar

grammar = Grammar({"NOUN": "N", "STOP": ".", "OPEN": "("}, pair="NOUN NOUN | OPEN")


def test_a_tag_is_no_operator():
    expression = grammar("OPEN [^STOP]{1,2} STOP")
    assert expression.fullmatch("(NN.")
    assert not expression.fullmatch("(NNN")


def test_a_part_is_one_group():
    assert grammar("(?P<pair> pair+ ) STOP").search("N.(NN.")["pair"] == "(NN"
