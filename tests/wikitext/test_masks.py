"""What is masked, and as what. In each case, «KIND:...» marks a mask that the scanner must give."""

import re

import pytest

from wikimend.site import Site
from wikimend.wikitext.scanner import scan

CASES = [
    "Plain ''text'', a [[link]]s, 3 < 4 > 2, [brackets] and a colon: here.\n* item\n# item\n: reply",
    "a «TEMPLATE:{{b|{{c|[[d]]}}|{{{e}}}}}» f",
    "«TEMPLATE:{{{{{a}}}}}» b",
    "«TEMPLATE:{{a|<nowiki>}}</nowiki><!-- }} -->}}» b",
    "«MARKUP:{{»a| b «TEMPLATE:{{c}}»\n«HEADING:== d ==»\ne «EXTERNAL:http://f»",
    "a «MARKUP:}}» b «MARKUP:]]»",
    "a\n«TABLE:{|\n| b\n{|\n| c\n|}\n| d {{e|\n|}}\n|}» f",
    "::«TABLE:{|\n| a\n |}»\nb",
    "a\n«TABLE:{|\n| never closed\n\nb»",
    "«MARKUP:<onlyinclude>»«TABLE:{|\n| a\n|}»«MARKUP:</onlyinclude>»",
    "«TEMPLATE:{{table start}}»\n«TABLE:|-»\n«TABLE:| a»\n«TABLE:|}»\nb",
    "«TABLE:<table><tr><td><table></table>a</td></tr></table>» b «TABLE:<TABLE> c»",
    "«TABLE:{|\n| <code>a\n|}»\nb",
    "«HEADING:== a {{b|\n}} == <!-- c -->»\nd «HEADING:<h3>e</h3>»",
    "«MARKUP:== a == b»\nc",
    'a«REFERENCE:<ref name="b" />» c«REFERENCE:<ref>d</ref>» e',
    "«CODE:<code>a</code>» b «CODE:<kbd>c</kbd>» «CODE:<math>d</math>» «CODE:<nowiki/>»e",
    "a\n«CODE: b {{c|\n}} d»\ne\n \nf",
    "«COMMENT:<!-- a -->»«CODE: b»",
    "a «CODE:<pre>b\n\nc»",
    "«MARKUP:<nowiki>»a",
    "«QUOTATION:<blockquote>a\n\nb</blockquote>» c «QUOTATION:<poem>d</poem>» «QUOTATION:<q>e</q>»",
    "a «COMMENT:<!-- b\n== c ==»",
    "«COMMENT:<includeonly>a</includeonly>» b",
    "«MEDIA:[[File:A.png|thumb|b [[c]] [http://d e]]]» f «MEDIA:[[Category:G]]»",
    "«MEDIA:[[de:Apfel]]» «MEDIA:[[Bild:A.JPG|mini|b [[c]]]]» [[Re:Zero]] [[:Category:D]]",
    "«MEDIA:<gallery>\nA.png\n</gallery>» «MEDIA:<tabber>a</tabber>» «MEDIA:<unheard-of>b</unheard-of>»",
    "«EXTERNAL:[[:de:Apfel]]» «EXTERNAL:[[wikipedia:A|b]]» «EXTERNAL:[[w:c:d]]»",
    "«EXTERNAL:[https://a.org b [[c|d&amp;]] e]» f «EXTERNAL:[//g.org h]» i",
    "«EXTERNAL:[https://a.org never closed»\nb",
    "See «EXTERNAL:https://a.org/{{b}}/c» «EXTERNAL:mailto:d@e.org» or «EXTERNAL:www.f.org» now",
    "A hotel:room, and news: none.",
    "«EXTERNAL:ISBN 978-3-16-148410-0» a «EXTERNAL:RFC 2616» b «EXTERNAL:PMID 1»",
    '«MARKUP:<span title="a {{b}}">»c«MARKUP:</span>»«MARKUP:&nbsp;»d «MARKUP:__NOTOC__» R&D',
    "«MARKUP:-{a}-» b -«TEMPLATE:{{c}}»-\n«MARKUP:----»d",
    "«MARKUP:[[a and »[[b]] c",
    "«MARKUP:[[a|b [[c]] d]]» e «MARKUP:[[{{f}} g]]» «MARKUP:[[h|]]»",
    "«MARKUP:#REDIRECT a»\nb",
    "«TABLE:{|\n| a\n{{End}}»\nb",
    "«MARKUP:#REDIRECT [[a]] b»\nc",
    "a «OPT_OUT:<noautolinks>b\n\n[[c]]</noautolinks>» d «OPT_OUT:<noautolinks>e»",
    "«CODE:<code>a <q>b</code>»«QUOTATION: c</q>» d",
]


@pytest.mark.parametrize("case", CASES)
def test_masks(case: str) -> None:
    text = marked = re.sub(r"«[A-Z_]+:|»", "", case)
    for start, end, kind in reversed(scan(text, Site(), "Page").masks):
        marked = f"{marked[:start]}«{kind.name}:{marked[start:end]}»{marked[end:]}"
    assert marked == case
