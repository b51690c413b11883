"""A part-of-speech tagger on Collins's structured perceptron. Run: python examples/tagger.py

The perceptron needs the candidates for a sentence, and the features of a sentence with a candidate.
"""

from itertools import pairwise, product

import conceptlearn as cl

TAGS = ("det", "noun", "verb")
TAGGED = [
    ("the dog barks", "det noun verb"),
    ("dogs fish", "noun verb"),
    ("the fish swims", "det noun verb"),
    ("a cat sees the fish", "det noun verb det noun"),
    ("cats watch a dog", "noun verb det noun"),
    ("the watch stops", "det noun verb"),
]


def candidates(words):
    """Every sequence of tags, which is affordable only for short sentences."""
    return product(TAGS, repeat=len(words))


def features(words, tags):
    """Each word with its tag, and each tag with the one before it."""
    return [*zip(words, tags, strict=True), *pairwise(("<start>", *tags))]


examples = [(words.split(), tuple(tags.split())) for words, tags in TAGGED]
tagger = cl.StructuredPerceptron(candidates, features).fit(examples)

# Only its neighbours tell whether "fish" or "watch" is a noun. No example has "bird".
for sentence in "the cats fish", "dogs watch the fish", "a bird sees the watch":
    print(f"{sentence}: {' '.join(tagger.predict(sentence.split()))}")
