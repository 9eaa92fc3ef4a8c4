"""The one function that changes text, and a suggestion's identity."""

import json

import pytest

from wikimend.suggestion import FIELDS, Suggestion, TextMovedError, apply_suggestions, suggestion_id

TEXT = "😀 Some green tea and a pear.\r\nMore."


def link(words):
    start = TEXT.index(words)
    end = start + len(words)
    place = (start, end, words, f"[[{words}]]")
    return Suggestion("1", "missing-link", "Page", words, None, *place, 0.5, ("So",), TEXT[:start], TEXT[end])


def test_changes_apply_in_any_order():
    expected = "😀 Some [[green tea]] and a [[pear]].\r\nMore."
    assert apply_suggestions(TEXT, [link("pear"), link("green tea")]) == expected
    assert apply_suggestions(TEXT, []) == TEXT


def test_changes_may_touch():
    assert "[[pe]][[ar]]" in apply_suggestions(TEXT, [link("pe"), link("ar")])


def test_an_edit_after_the_sentence_does_no_harm():
    assert apply_suggestions(TEXT + " And more.", [link("pear")]).endswith("[[pear]].\r\nMore. And more.")


@pytest.mark.parametrize(
    "text",
    ["", f" {TEXT}", TEXT.replace("pear", "plum"), TEXT.replace("Some", "<!--"), TEXT.replace(".", "l")],
)
def test_refuses_when_the_words_or_their_context_changed(text):
    with pytest.raises(TextMovedError, match="has changed"):
        apply_suggestions(text, [link("pear")])


@pytest.mark.parametrize("other", ["tea", "green tea", "tea and"])
def test_refuses_overlaps(other):
    with pytest.raises(TextMovedError, match="overlaps"):
        apply_suggestions(TEXT, [link("green tea"), link(other)])


def test_every_part_of_an_identity_counts():
    parts = ("missing-link", 7, "Pear", "Uses", 0)
    others = [(*parts[:at], other, *parts[at + 1 :]) for at, other in enumerate(("merge", 8, "Tea", "", 1))]
    assert len({suggestion_id(*each) for each in (parts, parts, *others)}) == 6


def test_the_context_stays_out_of_json():
    assert tuple(json.loads(json.dumps(link("pear").to_dict()))) == FIELDS
    assert "before" not in FIELDS
