"""All that the taxonomy knows about English. Other code reaches it through `language`.

One pass finds the cues, and only their sentences are tagged. Patterns are bounded regular
expressions over the tags, and a sentence is cut near its cue, so matching takes linear time.

- The hypernym is the nearest plural before a cue: countries in "countries in Europe such as".
- A part is no kind ("India and other parts of the world"), nor is an owner ("other birds' eggs"),
  nor in a definition a noun that only relates two things (a result, a member, a source).
- A question, a negation, a condition, a subject that points or picks ("this bird", "some birds")
  and a second name ("also called") define nothing. Only a first sentence may be in the past tense.
- A name or a compound noun is not cut: a Third World nation is a nation, but no World nation.

A reading carries a doubt for each reason to think it wrong:

another plural could be the hypernym    museums in cities, such as Paris
the hypernym is a singular              all over the city, including Soho
an item is unlike the others            pets such as cats, dogs and Rex
the subject may be one thing            the film is a comedy
an aside follows a preposition's noun   the son of Lee, a poet
"like" may compare                      bats, like birds, can fly
"""
