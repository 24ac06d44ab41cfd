"""Levels that look like one level typed in several ways, such as North, north and "north."."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from webapp.tables.cells.kinds import Content


def other_spellings(content: Content) -> dict[str, str]:
    """Each such level, with the commonest of its spellings."""
    if content.kind != "category" or content.words is None:
        return {}
    word = pl.col("word")
    plain = word.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"\s+", " ")
    plain = plain.str.strip_suffix(".")
    alike = content.words.to_frame("word").filter(plain.is_duplicated())
    if alike.is_empty():
        return {}
    counts = content.cells.alias("word").value_counts().join(alike, on="word")
    ranked = counts.sort("count", "word", descending=[True, False])
    pairs = ranked.select(word, usual=word.first().over(plain))
    return dict(pairs.filter(word != pl.col("usual")).iter_rows())


def respelled(content: Content, spellings: Mapping[str, str]) -> Content:
    if not spellings:
        return content
    cells = content.cells.replace(spellings)
    return replace(content, cells=cells, words=cells.drop_nulls().unique())
