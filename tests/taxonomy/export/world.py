"""A small corpus with kinds, a role, a word of two senses, and a slip."""

from itertools import product

from taxonomy import Store
from tests.taxonomy.helpers import say

SENTENCES = {
    "animals such as birds": 12,
    "animals such as vertebrates and invertebrates": 6,
    "vertebrates such as birds": 4,
    "small animals such as birds and mice": 2,
    "birds such as gulls, ostriches, herons and cranes": 9,
    "animals such as gulls, herons, cranes and mice": 4,
    "invertebrates such as insects, snails and worms": 8,
    "insects such as ants, bees and moths": 8,
    "animals such as insects, snails, worms, ants and bees": 4,
    "vertebrates such as invertebrates": 2,
    "machines such as cranes, diggers and tractors": 6,
    "cranes such as derricks": 3,
    "machines such as derricks": 3,
    "cranes such as sandhills and brolgas": 3,
    "birds such as sandhills and brolgas": 3,
    "countries such as France, Peru, Mali and Japan": 8,
    "nations such as France, Peru, Mali and Japan": 4,
    "genres such as country, jazz and rock": 5,
    "singers such as Beyoncé": 2,
    "firms such as Procter & Gamble": 2,
    "factors such as insects": 2,
    "waders such as snipe, curlews, plovers, avocets and godwits": 3,
    "birds such as snipe, curlews, plovers, avocets, godwits and herring gulls": 3,
    "drills such as augers": 3,
    "tools such as drills and hammer drills": 3,
    "exercises such as fire drills": 3,
    "persons such as Ada": 3,
    "a man who reads poets such as Keats, and a poet that sings": 1,
    "bands such as Abba and Queen, and a band that sings": 7,
    "bands such as The Birds": 3,
    "poets such as bands": 3,
    "poets who read, and poets such as Keats": 3,
    "bands who play, and bands such as Abba": 3,
}
OWNERS = "body engine garden door window car"
FACTORS = "age cost speed height weight price colour distance size depth width"
SEED = """term,id,parent
entity,1,
animal,2,1
beast,2,1
machine,3,1
bird,4.b,2
gull,5,4.b
heron,6,4.b
crane,7,3
crane,8,4.b
brolga,9,8
derrick,10,7
country,11,1
genre,12,1
Peru,13,11
"""


def write_world(path):
    with Store(path, create=True) as store:
        for sentence, times in SENTENCES.items():
            say(store, f"we saw {sentence}.", times)
        for owner, factor in product(OWNERS.split(), FACTORS.split()):
            say(store, f"we saw factors such as {owner} {factor}.")
        say(store, "we saw factors such as age and cost.")
    return path
