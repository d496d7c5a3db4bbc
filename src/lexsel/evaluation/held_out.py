"""Labels the words of held-out parallel text, by aligning it."""

from functools import cache
from itertools import groupby
from operator import itemgetter

from lexsel.alignment.training import align_corpora
from lexsel.errors import LexselError
from lexsel.files import StrPath, read_lines
from lexsel.lexicon.linked_text import LEAST_LINK_PROBABILITY
from lexsel.text._tokenizer import fold, token_spans
from lexsel.text.dictionaries import Example
from lexsel.text.language import Language
from lexsel.text.reading import TextReader, check_parallel
from lexsel.workspace import Workspace


def label_bitext(
    source: StrPath,
    target: StrPath,
    *,
    source_lang: str,
    target_lang: str,
    encoding: str,
    workspace: Workspace,
) -> list[Example]:
    """An example for each content word with a sure link to one; its form and its lemma are right.

    The aligner learns from this text alone, so that no model's choices leak into the labels.
    """
    sentences, translations = (list(read_lines(path, encoding)) for path in (source, target))
    read = TextReader(workspace).corpus
    sides = read(sentences), read(translations)
    sources, targets = check_parallel(sides, (str(source), str(target)))
    is_content = cache(Language(source_lang, sources).is_content_word)
    language = Language(target_lang, targets)
    targets = targets.folded(workspace)
    links = align_corpora(sources.folded(workspace), targets, workspace)

    examples = []
    for number, sentence in enumerate(sentences):
        spans, words = token_spans(sentence), targets.sentence(number)
        shares = links.probability[links.offsets[number] : links.offsets[number + 1]].tolist()
        sure = [
            (spans[i], words[j])
            for (i, j), share in zip(links[number], shares, strict=True)
            if share >= LEAST_LINK_PROBABILITY and language.is_content_word(words[j])
        ]
        for (start, end), linked in groupby(sure, key=itemgetter(0)):
            if is_content(fold(sentence[start:end])):
                right = {form for _, word in linked for form in (word, language.lemma(word))}
                examples.append(Example(sentence, start, end, tuple(sorted(right))))
    if not examples:
        raise LexselError(f"no word of {source} could be linked to {target}; give more text")
    return examples
