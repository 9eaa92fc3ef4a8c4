"""What to assume of a wiki when there is only a dump, and so no siteinfo."""

import re


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


EXTENSION_TAGS = words(
    # Core, and what Wikimedia installs
    "pre nowiki gallery indicator langconvert ref references poem math chem ce source syntaxhighlight "
    "imagemap inputbox categorytree charinsert timeline score hiero graph mapframe maplink templatedata "
    "templatestyles dynamicpagelist pages pagelist quiz phonos "
    # Fandom and other wiki farms
    "tabber tabview infobox dpl forum youtube embedvideo rss poll choose randomimage verbatim createbox"
)

PROTOCOLS = words(
    "http:// https:// ftp:// ftps:// sftp:// ssh:// git:// svn:// irc:// ircs:// gopher:// nntp:// "
    "telnet:// mms:// mailto: news: magnet: xmpp: urn: tel: sms: sip: geo: //"
)

INTERWIKIS = words(
    "w wikipedia wikt wiktionary commons meta metawikimedia m mw mediawikiwiki wikimedia wikibooks "
    "wikidata wikinews wikiquote wikisource wikispecies wikiversity wikivoyage wikia fandom doi arxiv"
)

# Lower case only, since `Re:Zero` and `WP:NPOV` are titles.
LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(?:-[A-Za-z]{1,10}){0,2}|simple")
# Wikimedia's one-letter shortcuts to its sister projects.
SISTER_CODE = re.compile(r"[bcdnqsv]")

MEDIA_FILE = re.compile(
    r"[^:]+:.+\.(?:png|jpe?g|gif|svg|webp|tiff?|bmp|xcf|og[gav]|opus|mp[34]|webm|wav|flac|midi?|pdf|djvu)",
    re.IGNORECASE,
)
