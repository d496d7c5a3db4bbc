"""The candidate translations of each word, and their priors, from links and dictionaries."""
