"""From users' text to arrays of word ids."""
