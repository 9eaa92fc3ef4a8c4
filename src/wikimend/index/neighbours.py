"""The words beside a phrase that may make it part of a longer name."""

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, rolled
from wikimend.columnar.hashing import combine
from wikimend.index.batch import Batch
from wikimend.wikitext.tokens import Shape

_JOINERS = "-\u2010\u05be_.@+"
_LEFT, _RIGHT = 1, 2


def name_neighbours(batch: Batch, first: Array, stop: Array) -> tuple[Array, Array]:
    """For each range, the token of such a word on its left and on its right, or ABSENT.

    That is a capitalised word beside a capitalised one, or any word joined on, as in "systemd-boot"
    and "O'Brien", or the rest of a word in a script without spaces.
    """
    tokens = batch.tokens
    is_letters = tokens.shape < Shape.GLYPH
    between_capitals = rolled(tokens.is_capital, 1) & rolled(tokens.is_capital, -1)
    joins = (
        (tokens.is_any(_JOINERS) | (tokens.is_any("'") & between_capitals))
        & ~tokens.spaced
        & rolled(is_letters & ~tokens.spaced, -1)
        & rolled(is_letters, 1)
    )
    # One newline in a paragraph reads as a space.
    wraps = (tokens.shape == Shape.NEWLINE) & between_capitals & ~batch.layout.in_list
    wraps[batch.pages.stop_token - 1] = False
    joins |= wraps
    goes_on = tokens.inside_word | (tokens.is_capital & rolled(tokens.is_capital, 1))
    left = np.where(joins[first - 1], first - 2, np.where(goes_on[first], first - 1, ABSENT))
    right = np.where(joins[stop], stop + 1, np.where(goes_on[stop], stop, ABSENT))
    return left, right


def neighbour_keys(batch: Batch, left: Array, right: Array) -> tuple[Array, Array]:
    return combine(batch.tokens.word[left], _LEFT), combine(batch.tokens.word[right], _RIGHT)
