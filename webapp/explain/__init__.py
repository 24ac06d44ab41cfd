"""A fit in words: equations, sentences, notices, verdicts and remedies."""
