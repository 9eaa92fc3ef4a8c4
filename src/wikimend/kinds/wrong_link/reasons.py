"""Why a link is thought to mean another sense, in sentences that an editor can check."""

import re

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.groups import top_of_each
from wikimend.columnar.hashing import combine
from wikimend.columnar.search import among, find
from wikimend.index.anchors import sense_keys
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.kinds.wrong_link.article_types import ArticleTypes
from wikimend.kinds.wrong_link.candidates import NameUses
from wikimend.kinds.wrong_link.contrast import contrast
from wikimend.kinds.wrong_link.cues import Cue, classes_of, cue_keys, words_around
from wikimend.kinds.wrong_link.features import SenseOptions
from wikimend.kinds.wrong_link.scoring import Corrections
from wikimend.kinds.wrong_link.statistics import SenseStatistics
from wikimend.kinds.wrong_link.word_features import LINE_REACH, qualifier_terms
from wikimend.messages import reason
from wikimend.wikitext.tokens import Shape

MOST_WORDS = 4
LEAST_WORD_WEIGHT = 0.7  # in log-odds
ARTICLE_WORD_WEIGHT = 10
QUALIFIER_WEIGHT = 3
COOCCURRENCE_WEIGHT = 10
CLEAR_LEAD = 0.4  # in the share of the links nearby
_BRACKETS = re.compile(r"\[\[(?:[^|\]]*\|)?|\]\]")  # a term may run into or out of a link


def explain_corrections(
    shard: Shard,
    batch: Batch,
    own: ArticleTypes,
    uses: NameUses,
    options: SenseOptions,
    corrections: Corrections,
    statistics: SenseStatistics,
) -> list[list[str]]:
    uses = uses.take(options.use[corrections.option])
    meant, rival = options.article[corrections.option], pick(options.article, corrections.rival, ABSENT)
    titles = statistics.wiki.catalog.articles.title

    def lead(feature: str) -> Array:
        return options.features[feature][corrections.option] - pick(
            options.features[feature], corrections.rival
        )

    columns = (
        np.where(
            uses.to_disambiguation,
            [reason("wrong-link-to-disambiguation", title) for title in titles[uses.target]],
            "",
        ),
        _nearby_words(shard, batch, uses.link, meant, rival, statistics),
        _link_counts(batch, own, uses, meant, rival, statistics),
        np.where(lead("near_family") >= CLEAR_LEAD, reason("wrong-link-nearby-links"), ""),
        np.where(lead("links_back") > 0, reason("wrong-link-links-back"), ""),
    )
    sides = contrast(meant, rival, statistics.wiki, statistics.capitals)
    return [[str(each) for each in row if each] + side for *row, side in zip(*columns, sides, strict=True)]


def _nearby_words(
    shard: Shard, batch: Batch, link: Array, meant: Array, rival: Array, statistics: SenseStatistics
) -> list[str]:
    at, token, term = words_around(batch, link, statistics.wiki, LINE_REACH)
    once = np.sort(np.unique(combine(term, at), return_index=True)[1])
    once = once[(batch.tokens.letters[token[once]] > 2) | (batch.tokens.shape[token[once]] != Shape.LOWER)]
    at, token, term = at[once], token[once], term[once]
    fold = batch.pages.fold[batch.links.page[link[at]]]
    score = _word_weight(term, meant[at], fold, statistics) - (rival[at] != ABSENT) * _word_weight(
        term, rival[at], fold, statistics
    )
    kept = top_of_each(at, score, MOST_WORDS)
    kept = kept[score[kept] >= LEAST_WORD_WEIGHT]
    words: list[list[str]] = [[] for _ in link]
    at, token = at[kept], token[kept]
    is_pair = (batch.tokens.shape[token] == Shape.GLYPH) & batch.tokens.is_word[token + 1]
    for place, source in zip(at.tolist(), batch.wikitext(shard, token, token + 1 + is_pair), strict=True):
        words[place].append(f"“{_BRACKETS.sub('', source)}”")
    return [
        reason("wrong-link-nearby-words", title, ", ".join(own)) if own else ""
        for title, own in zip(statistics.wiki.catalog.articles.title[meant], words, strict=True)
    ]


def _word_weight(term: Array, article: Array, fold: Array, statistics: SenseStatistics) -> Array:
    """How much a word speaks for a sense: beside its links, in its article, or in its title."""
    wiki, sense = statistics.wiki, classes_of(article, statistics.article_types)["sense"]
    (beside,) = statistics.counts.without(fold, combine(cue_keys(Cue.WORD, term), sense))
    (links,) = statistics.counts.without(fold, combine(cue_keys(Cue.ANY, np.ones(len(term))), sense))
    in_article = wiki.profiles.words.get(article, find(wiki.vocabularies.words.terms, term))
    row, qualifier = qualifier_terms(article, wiki)
    in_title = among(np.arange(len(term)), row[qualifier == term[row]])
    return (
        np.log1p(COOCCURRENCE_WEIGHT * beside / (links + 2))
        + ARTICLE_WORD_WEIGHT * in_article
        + QUALIFIER_WEIGHT * in_title
    )


def _link_counts(
    batch: Batch, own: ArticleTypes, uses: NameUses, meant: Array, rival: Array, statistics: SenseStatistics
) -> list[str]:
    """By the pages of this page's family; where none links to the sense meant, by all that link the name."""
    wiki, family = statistics.wiki, cue_keys(Cue.PAGE_FAMILY, own.family[uses.page])
    is_counted = wiki.graph.has_link(wiki.catalog.rows_of(batch)[uses.page], uses.target)  # a draft is not

    def count(article: Array) -> Array:
        alike = statistics.counts.total(
            combine(family, classes_of(article, statistics.article_types)["sense"])
        )[0]
        named = wiki.anchors.uses.total(sense_keys(uses.name, article))[0]
        return np.maximum(np.stack([alike, named]) - (is_counted & (article == uses.target)), 0).astype(int)

    there, elsewhere = count(meant), count(rival)
    is_alike, titles = there[0] > 0, wiki.catalog.articles.title
    codes = np.where(
        rival == ABSENT,
        np.where(is_alike, "wrong-link-similar-pages", "wrong-link-other-pages"),
        np.where(is_alike, "wrong-link-similar-pages-both", "wrong-link-other-pages-both"),
    )
    there, elsewhere = (np.where(is_alike, alike, named) for alike, named in (there, elsewhere))
    lines = map(reason, codes, titles[meant], there, pick(titles, rival, ""), elsewhere)
    return [line if is_told else "" for line, is_told in zip(lines, there + elsewhere > 0, strict=True)]
