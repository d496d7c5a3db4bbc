"""Learns from a translator's memory, adds the client's glossary, and glosses a new sentence.

python examples/translation_memory.py MEMORY.tmx GLOSSARY.csv "A sentence to gloss."
"""

import sys

import lexsel

memory, glossary, sentence = sys.argv[1:]
model = lexsel.train([memory], source_lang="en", target_lang="es").with_glossary(glossary)
model.save("client.lexsel")
for gloss in model.gloss(sentence):
    print(gloss.word, *(answer.word for answer in gloss.translations), sep="\t")
