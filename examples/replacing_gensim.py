"""A gensim training script with lexsel in its place. Each comment is the line that was replaced.

python examples/replacing_gensim.py CORPUS.txt WORD
"""

import sys
from pathlib import Path

import lexsel

corpus, word = sys.argv[1:]
with Path(corpus).open(encoding="utf-8") as lines:
    # sentences = [gensim.utils.simple_preprocess(line) for line in lines]
    sentences = ([token for token in lexsel.tokenize(line) if token.isalpha()] for line in lines)
    # vectors = gensim.models.Word2Vec(sentences, vector_size=100, min_count=5, workers=2).wv
    vectors = lexsel.train_vectors(sentences, "cbow", dim=100, min_count=5, threads=2)

# vectors.save_word2vec_format("vectors.bin", binary=True)
vectors.save("vectors.bin")
# for neighbour, cosine in vectors.most_similar(word, topn=5):
for neighbour, cosine in vectors.nearest(word, k=5):
    print(f"{neighbour}\t{cosine:.2f}")
