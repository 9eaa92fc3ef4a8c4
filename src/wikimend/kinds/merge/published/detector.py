"""The published method, stage by stage: train and combine vectors, find labels, grow two forests, score."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.groups import top_of_each
from wikimend.index.batch import Batch
from wikimend.index.scanning import scan_shard
from wikimend.index.wiki import Index, PageFiles, WikiFiles
from wikimend.kinds.findings import Findings
from wikimend.kinds.merge.proposals import DirectedPairs, Proposals, is_merged_away, list_once, propose
from wikimend.kinds.merge.published import embedding, encoding, labels, text
from wikimend.kinds.merge.published.encoding import CandidateSearch, EncodedPages, PageSummary
from wikimend.kinds.merge.published.features import describe_pairs
from wikimend.kinds.merge.published.forest import THRESHOLD, confidence, draw_examples, grow_forest
from wikimend.kinds.merge.published.vector_files import find_vector_file, read_vector_file
from wikimend.kinds.merge.rules import nearest_ground
from wikimend.kinds.merge.shortlist import PARTNERS
from wikimend.learning.features import Features
from wikimend.learning.trees import Trees
from wikimend.learning.word_vectors import Documents, WordVectors
from wikimend.messages import reason_column
from wikimend.pipeline.runner import Build, Runner
from wikimend.pipeline.store import Artifact, Parts
from wikimend.settings.schema import Settings
from wikimend.suggestion import Ground
from wikimend.utils.extras import require_published

DUPLICATE_JACCARD = 0.6


@dataclass(frozen=True)
class PageEncoder:
    wiki: WikiFiles
    lexicon: Artifact[text.MergeLexicon]
    documents: Parts[Documents]
    sets: dict[str, Artifact[WordVectors]]  # by name; the wiki's own skip-gram is the first
    vectors: Artifact[WordVectors]

    @classmethod
    def train(cls, build: Build, index: Index, settings: Settings) -> Self:
        files = [find_vector_file(name, build.store.folder.parent) for name in settings.merge.vector_files]
        batches, label = index.pages.batches, "Training word vectors"
        counted = build.map("Counting words", text.count_text, [batches], index.wiki)
        frequencies = build.reduce("Counting words", text.count_documents, [counted])
        lexicon = build.run("Counting words", text.build_lexicon, frequencies, counted)
        documents = build.map(label, text.training_text, [batches], lexicon)
        own = build.run(label, embedding.train_skip_gram, documents)
        sets = {"skip-gram": own}
        for name, file in zip(settings.merge.vector_files, files, strict=True):
            sets[f"file {name}"] = build.run(
                "Reading word vectors", read_vector_file, file, own, index.wiki.site
            )
        sets["counts"] = build.run(label, embedding.train_on_counts, documents, own)
        vectors = build.run(label, embedding.combine_sets, documents, embedding.ADOPTED, *sets.values())
        return cls(index.wiki, lexicon, documents, sets, vectors)

    def encode(self, run: Runner, batches: Parts[Batch]) -> Parts[EncodedPages]:
        each = (batches, run.map("Counting words", text.count_text, [batches], self.wiki))
        return run.map("Encoding pages", encoding.encode_pages, each, self.lexicon, self.vectors, self.wiki)

    def encode_wiki(
        self, build: Build, index: Index
    ) -> tuple[Artifact[EncodedPages], Artifact[CandidateSearch]]:
        wiki = build.run("Encoding pages", encoding.gather_encoded, self.encode(build, index.pages.batches))
        return wiki, build.run("Encoding pages", encoding.build_search, wiki)


@dataclass(frozen=True)
class MergePredictor:
    encoder: PageEncoder
    wiki: Artifact[EncodedPages]
    search: Artifact[CandidateSearch]
    forests: list[Artifact[Trees]]  # for pairs proposed, and for pairs merged

    def check(self, run: Runner, pages: PageFiles) -> Parts[Findings]:
        own = self.encoder.encode(run, pages.batches)
        shared = (self.wiki, self.search, *self.forests)
        return list_once(run, run.map("Scoring pairs", predict_merges, [own], *shared))


def learn(build: Build, index: Index, settings: Settings) -> MergePredictor:
    require_published("gensim")
    pages, encoder = index.pages, PageEncoder.train(build, index, settings)
    wiki, search = encoder.encode_wiki(build, index)
    each = (pages.shards, pages.batches)
    found = build.map("Finding labels", labels.find_labels, each, index.wiki, settings.merge.tags)

    def train(source: str) -> Artifact[Trees]:
        training = build.run("Finding labels", labels.choose_training, found, source)
        if (known := training.load().from_the_wiki) < labels.FEWEST_PAIRS:
            build.progress.note(f"Pairs known as {source}: {known}. Pages split in two stand in for more.")
        shard = build.run("Drawing examples", labels.training_shard, training)
        own = encoder.encode(
            build, build.map("Drawing examples", scan_shard, [Parts([shard])], index.wiki.site)
        )
        examples = build.run(
            "Drawing examples", draw_examples, *own.artifacts, training, wiki, search, index.wiki
        )
        return build.run("Growing forests", grow_forest, examples)

    return MergePredictor(encoder, wiki, search, [train(labels.PROPOSED), train(labels.MERGED)])


def predict_merges(
    own: EncodedPages, wiki: EncodedPages, search: CandidateSearch, proposed: Trees, merged: Trees
) -> Proposals:
    page, article = search.candidates(own)
    features = describe_pairs(own, page, wiki, article)
    mergeable = confidence(proposed, features)
    # A forest gives many pairs the same confidence, and their overlap then decides.
    merit = 0.99 * mergeable + 0.01 * features["article_jaccard"]
    kept = top_of_each(page, merit, PARTNERS)
    features, one, other = features.take(kept), own.summary.take(page[kept]), wiki.summary.take(article[kept])
    due = confidence(merged, features)
    directed = DirectedPairs(one.key, other.key, _score(merit[kept], due))
    both, rows = PageSummary.concat([one, other]), np.arange(len(kept))
    turned = ~is_merged_away(one, other) & (one.article != ABSENT)
    one, other = both.take(rows + len(rows) * turned), both.take(rows + len(rows) * ~turned)
    jaccard = features["article_jaccard"]
    ground = np.where(jaccard >= DUPLICATE_JACCARD, Ground.DUPLICATE, nearest_ground(one.words, jaccard))
    return propose(directed, one, other, ground, _evidence(features, mergeable[kept], due))


def _score(mergeable: Array, due: Array) -> Array:
    """From 0.5 where the first forest passes the threshold, and from 0.75 where the second does too."""
    score = np.interp(mergeable, (0, THRESHOLD, 1), (0.01, 0.5, 0.74))
    return score + 0.25 * ((mergeable >= THRESHOLD) & (due >= THRESHOLD))


def _evidence(features: Features, mergeable: Array, due: Array) -> list[list[str]]:
    shares = (mergeable, due, features["article_jaccard"], features["segment_jaccard"])
    first, second, words, closest = ([str(round(100 * each)) for each in own.tolist()] for own in shares)
    return [
        reason_column("merge-like-known-pairs", first, second),
        reason_column("merge-shared-words", words, closest),
        reason_column("merge-shared-links", (str(round(each)) for each in features["common_links"].tolist())),
    ]
