"""Prints an English text with a Spanish hint after each longer word that the model is sure of.

python examples/reading_aid.py ARTICLE.txt
"""

import sys
from pathlib import Path

import lexsel

model = lexsel.load()
text = Path(sys.argv[1]).read_text("utf-8-sig")
done = 0
for word, _, end, translations in model.gloss(text, k=1, min_probability=0.4):
    if translations and len(word) > 3:
        print(f"{text[done:end]} [{translations[0].word}]", end="")
        done = end
print(text[done:], end="")
