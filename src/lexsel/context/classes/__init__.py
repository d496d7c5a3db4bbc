"""Brown word classes: the exchange algorithm finds them, and merging orders them in a tree."""
