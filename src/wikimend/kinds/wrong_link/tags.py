"""A fix takes the link's "disambiguation needed" tag along."""

from dataclasses import replace

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.kinds.findings import Findings
from wikimend.wikitext.cleanup_tags import tag_after


def removing_tags(found: Findings, shard: Shard, batch: Batch, link: Array) -> Findings:
    """`link` has the batch's link for each row."""
    texts = shard.texts(batch.pages.shard_row[batch.links.page[link]])
    end, text, replacement, after = map(np.copy, (found.end, found.text, found.replacement, found.after))
    for row, page in enumerate(texts):
        between, tag = tag_after(page, int(end[row]))
        end[row] += len(between + tag)
        text[row] += between + tag
        replacement[row] += between
        after[row] = after[row][len(between + tag) :]
    return replace(found, end=end, text=text, replacement=replacement, after=after)
