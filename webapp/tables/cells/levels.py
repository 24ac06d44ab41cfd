"""A category's levels: their order, and those that are one level typed in several ways."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from webapp.tables.cells.kinds import Content

SHORT_CODE = r"^\p{L}{1,2}$"  # Aa and aa can be different things


def in_order(words: pl.Series) -> tuple[str, ...]:
    """Without regard to case or accents; by value if all are numbers."""
    word = pl.col("word")
    letters = word.str.normalize("NFKD").str.replace_all(r"\p{M}", "").str.to_lowercase()
    are_numbers = not words.cast(pl.Float64, strict=False).has_nulls()
    key = word.cast(pl.Float64) if are_numbers else letters
    return tuple(words.to_frame("word").sort(key, word)["word"])


def other_spellings(content: Content, with_codes: bool) -> dict[str, str]:
    """Each level such as north or "North.", with the commonest of its spellings."""
    if content.kind != "category" or content.words is None:
        return {}
    word = pl.col("word")
    plain = word.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")
    plain = plain.str.replace_all(r"([0-9])\s+([0-9])", "${1}_${2}").str.replace_all(r"\s+", "")
    alike = content.words.to_frame("word").filter(plain.is_duplicated())
    if (
        not with_codes and "yes" not in content.words.str.to_lowercase()
    ):  # beside it, "no" is a word
        alike = alike.filter(~plain.str.contains(SHORT_CODE))
    if alike.is_empty():
        return {}
    counts = content.cells.alias("word").value_counts().join(alike, on="word")
    # Of equally common spellings, "North" is the likeliest to be the one meant.
    is_tidy = word == word.str.to_titlecase().str.strip_suffix(".")
    ranked = counts.sort("count", is_tidy, word, descending=[True, True, False])
    pairs = ranked.select(word, usual=word.first().over(plain))
    return dict(pairs.filter(word != pl.col("usual")).iter_rows())


def respelled(content: Content, spellings: Mapping[str, str]) -> Content:
    if not spellings:
        return content
    cells = content.cells.replace(spellings)
    levels = content.levels and tuple(level for level in content.levels if level not in spellings)
    return replace(content, cells=cells, words=cells.drop_nulls().unique(), levels=levels)
