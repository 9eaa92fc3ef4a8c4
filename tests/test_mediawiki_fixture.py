def test_rendering_is_real_and_repeatable(mediawiki):
    html = mediawiki.render("'''{{PAGENAME}}''' & [[Ærø]]", title="Ferry")
    assert "<b>Ferry</b> &amp;" in html
    assert ">Ærø</a>" in html
    assert "<!--" not in html
    assert html == mediawiki.render("'''{{PAGENAME}}''' & [[Ærø]]", title="Ferry")
