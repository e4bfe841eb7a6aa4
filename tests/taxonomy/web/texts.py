"""Short articles written for these tests, in which a crane is a bird and a machine."""

PLACES = ("marsh", "delta", "lagoon", "estuary", "valley", "island")
WORKS = ("harbour", "quarry", "shipyard", "foundry", "depot", "mine")

CRANES = [
    *(f"Each spring the {place} shelters birds such as cranes and herons." for place in PLACES),
    *(f"The {place} is visited by storks and other birds." for place in PLACES),
    *(f"Last year the {works} bought machines such as cranes and forklifts." for works in WORKS),
    *(f"Engineers at the {works} repair machines, including lathes." for works in WORKS),
    "Nothing in this article concerns the subject.",
]
