"""Words that play a part of their own in a noun phrase."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CODE = "en"  # as in BCP 47
# A noun that takes the PERSONAL relative pronoun, and seldom the others, is a kind of PERSON.
PERSON, PERSONAL, IMPERSONAL = "person", "who", ("which", "that")
# "Words such as bat" is true of any word, and shows no sense of it.
MENTIONS = _words("expression name phrase term word")
# Words that praise, count or point. They make no narrower class.
EMPTY_MODIFIERS = _words(
    "additional basic best better big certain common different diverse early famous favorite few "
    "fewer former further great important key known larger largest late later leading less lesser "
    "main major minor new newer notable noted older own particular popular possible potential "
    "prominent recent related renowned same several significant similar smaller specific "
    "successful top typical usual well-known"
)
# "A variety of fruits" and "kinds of fruit" are about fruit.
MEASURES = _words(
    "amount array assortment category class collection couple deal diversity dozen example family "
    "form genus group handful host hundred kind list lot majority million mix mixture multitude "
    "number pair piece plenty quantity range selection series set sort species spectrum string "
    "thousand total type variety wealth"
)
# What is a part of a thing is no kind of it: India is a part of the world, and no world.
PARTS = _words("part portion remainder rest section")
# Singular in form, but a class as a plural is.
COLLECTIVES = _words(
    "aircraft apparatus cattle clothing equipment fauna fish flora furniture hardware "
    "infrastructure livestock machinery personnel poultry software vegetation wildlife"
)
# Nouns that name no class, and no member of one.
EMPTY_NOUNS = _words(
    "addition amount anything case everything example exception fact instance kind lot majority "
    "number one part range rest something sort thing total type variety way"
)
# "A heron is a kind of bird", and so is a species, a genus or an example of one.
KINDS = _words(
    "breed category class example family form genre genus group kind order sort species style "
    "subclass subspecies subtype type variety"
)
# What follows these is left out of the class: "animals other than birds".
EXCEPT = _words("besides except excluding than unlike")
# Nouns that say how a thing stands to another, or to the talk about it, and not what it is.
RELATIONAL = (KINDS | PARTS | MEASURES | MENTIONS) | _words(
    "advantage aim alternative answer aspect attempt basis benefit bit case cause challenge "
    "characteristic choice cm combination component concern consequence determinant difference "
    "disadvantage effect end equivalent exception extension fact factor feature focus goal half "
    "home idea indication issue key kg km link matter member mm need objective occurrence "
    "opposite option outcome point possibility problem purpose question reason reference reminder "
    "requirement result role sign source step subject subset target topic use variation version "
    "way"
)
# A subject that begins so picks out members, and its predicate names them: "another bird is".
PICKING = _words("another five four one other three two")
POINTING = _words(
    "above current final first following last latter next only original present previous primary "
    "remaining resulting second third"
)
# Participles that look like nouns.
PARTICIPLES = _words("bound broadcast cast cut found held left run set shot split spread")
# What follows these is not asserted.
CONDITIONS = _words("if unless when whether")
NEGATIONS = _words(
    "erroneously falsely formerly hardly inaccurately incorrectly mistakenly never not once rarely "
    "seldom wrongly"
)
