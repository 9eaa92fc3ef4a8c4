"""Where tokens stand. In each case, the words in capitals are those that have the property."""

import pytest

from wikimend.site import Site
from wikimend.wikitext.layout import lay_out
from wikimend.wikitext.tokens import tokenise


def words_with(column, text):
    tokens = tokenise(text + "\n", Site())
    words = tokens.take(tokens.is_word)
    values = getattr(lay_out(tokens), column)[tokens.is_word].tolist()
    return [(text[a:b], value) for a, b, value in zip(words.start, words.end, values, strict=True)]


@pytest.mark.parametrize(
    ("column", "text"),
    [
        ("opens_sentence", "ONE two. THREE example.org four! (FIVE) six\n* SEVEN。EIGHT"),
        ("in_list", "one * two\n* THREE\n#: FOUR\nfive"),
        ("in_term", "; ONE TWO: three\nfour; five: six"),
        ("in_term", "*; ONE: two\n:; THREE: four\n* ; five: six"),
        ("in_bold", "one '''TWO''' three '''FOUR\nfive"),
        ("in_italics", "one ''TWO'' three ''FOUR\nfive"),
        ("in_italics", "one '''''TWO''''' three ''FOUR '''FIVE''''' six"),
        ("in_bold", "one '''''TWO''' three'' four"),
        ("quoted_words", 'one "TWO THREE" four ("FIVE") six'),
        ("quoted_words", 'one "two\nthree" four'),
        ("quoted_words", "one „TWO“ three „FOUR” five »SIX« seven »EIGHT« nine"),
        ("quoted_words", "one “TWO «THREE» FOUR” five"),
        ("quoted_words", "one ‘TWO’S THREE’ four’s five’ six"),
        ("quoted_words", "one「TWO『THREE』FOUR」five"),
    ],
)
def test_layout(column, text):
    words = words_with(column, text)
    assert [word for word, value in words if value] == [word for word, _ in words if word.isupper()]


def test_a_nested_quotation_counts_as_the_outer_one():
    assert [length for _, length in words_with("quoted_words", 'a “b "c" d” "e"')] == [0, 3, 3, 3, 1]


def test_no_tokens():
    assert not len(lay_out(tokenise("", Site())))
