"""All that depends on a language: tokens, word lists, frequencies and taggers."""
