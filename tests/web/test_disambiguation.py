"""A link to a disambiguation page for which no sense is suggested."""

from contextlib import closing

import pytest

from wikimend.errors import InputError, NotFoundError
from wikimend.kinds.wrong_link import unresolved
from wikimend.kinds.wrong_link.routes import linked_pages
from wikis import SmallWiki, articles

PAGES = articles("Ares") | {
    "Mars": "* [[Red planet]]\n{{Disambiguation}}",
    "Rome": "They knew [[mars]]{{dn}} well.",
}


@pytest.mark.slow
def test_it_is_listed_and_saved_only_with_a_choice(serve, tmp_path):
    workspace = SmallWiki(tmp_path, PAGES).workspace
    assert not workspace.check(only="wrong-link", min_score=0)
    (link,) = workspace.check(only="wrong-link", to="Mars")
    assert (link.page, link.target, link.replacement) == ("Rome", "Mars", link.text)
    assert not workspace.check(only="wrong-link", to="Mars", min_score=0.5)
    assert "which sense" in workspace.explain(link.id).suggestion.reasons[0]
    with pytest.raises(InputError, match="would change nothing"):
        workspace.accept(link.id)

    client = serve(workspace)
    (shown,) = client.get("/api/disambiguation/links?title=Mars").json()["links"]
    seen = {"title": "Mars", "id": link.id, "stamp": shown["stamp"], "state": "accepted"}
    for choice in ({}, {"target": "Mars"}, {"target": "Ares", "unlink": True}):
        assert client.post("/api/disambiguation/links", json=seen | choice).status_code == 400

    workspace.accept(link.id, target="Ares")
    assert [each.new for each in workspace.edits()] == ["They knew [[Ares|mars]] well."]
    assert not workspace.check(only="wrong-link", to="Mars")


@pytest.mark.slow
def test_the_view_leaves_low_scores_out_of_the_queue(demo):
    """A large wiki has millions, which would slow every later decision."""
    with closing(demo.desk()) as review:
        assert linked_pages(review)
        assert review.queue().floor == review.settings.min_score


@pytest.mark.slow
def test_the_view_needs_no_wrong_link_check_and_scans_no_shard(tmp_path, monkeypatch):
    workspace = SmallWiki(tmp_path, PAGES).workspace
    workspace.check(only="missing-link")
    monkeypatch.setattr(unresolved, "_links", None)
    with closing(workspace.desk()) as review:
        assert [(page.title, page.links) for page in linked_pages(review)] == [("Mars", 1)]


@pytest.mark.slow
def test_an_id_loads_the_queue_only_down_to_its_own_score(demo):
    low = next(each for each in demo.check(min_score=0) if 0.3 < each.score < 0.4)
    with closing(demo.desk()) as review:
        with pytest.raises(NotFoundError):
            review.items(["0" * 12])
        assert review.queue().floor == review.settings.min_score
        assert review.items([low.id])[0].suggestion.page == low.page
        assert review.queue().floor == 0.3
