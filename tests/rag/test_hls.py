"""The page here is made up for these tests. Only its class names are the HLS's."""

import os

import pytest

from tests.servers import serving
from workshop.errors import LookupFailed, ToolError
from workshop.rag import Index, hls_article

PAGE = """<h1 class="hls-article-title"><span>Testort</span><span>Tobel</span></h1><p>Menü</p>
<div class="hls-article-text-unit"><p>T. liegt am <a href="/x">Bach</a>, im
  Tal.</p><div class="media-content"><p>Bildlegende</p></div></div>
<div class="hls-article-text-unit"><h3>Ver&shy;kehr</h3><p>Die Bahn fährt seit 1900.</p></div>
<div class="hls-article-text-author">Autorin/Autor: Testredaktion</div>
<div id="_hls_references"><p>Literatur</p></div>"""


@pytest.fixture
def site():
    def answer(exchange):
        if exchange.path.endswith("/000001/"):
            exchange.reply("", 302, {"Location": exchange.path + "2020-01-01/"})
        else:
            exchange.reply(server.page, server.status, {"Content-Type": "text/html"})

    with serving(answer) as server:
        server.page, server.status = PAGE, 200
        os.environ.update(WORKSHOP_OFFLINE="0", WORKSHOP_URL_HLS=server.url)
        yield server


@pytest.mark.parametrize(
    "lang, hls_id", [("de", "000001"), ("fr", 1), ("it", "hls-dhs-dss.ch/de/articles/000001/")]
)
def test_an_article_has_its_text_and_credit_and_nothing_else(site, lang, hls_id):
    article = hls_article(hls_id, lang)
    assert article.text == "T. liegt am Bach, im Tal.\n\nVerkehr\n\nDie Bahn fährt seit 1900."
    assert "Testredaktion" in article.source and article.licence == "CC BY-SA 4.0"
    assert f"{site.url}/{lang}/articles/000001/2020-01-01/" in article.source


def test_every_passage_is_found_by_the_title(site):
    index = Index.build(hls_article("000001"), size=40, overlap=0)
    assert [passage.title for passage in index.search("Tobel")] == ["Testort Tobel"] * 2


def test_an_article_once_fetched_is_there_offline_and_says_so(site):
    text = hls_article("000001").text
    os.environ["WORKSHOP_OFFLINE"] = "1"
    assert hls_article("000001").text == text and "(recorded " in hls_article("000001").source
    with pytest.raises(LookupFailed, match="no HLS text"):
        hls_article("000001", "fr")


@pytest.mark.parametrize(
    "page, status, cause",
    [
        ("<p>Wi-Fi login</p>", 200, "no article text"),
        (PAGE, 404, "no article 000001"),
        (PAGE, 500, "HTTP 500"),
    ],
)
def test_a_page_without_an_article_is_an_error_and_is_not_saved(site, page, status, cause):
    site.page, site.status = page, status
    with pytest.raises(LookupFailed, match=cause):
        hls_article("000001")
    site.page, site.status = PAGE, 200
    assert "Bach" in hls_article("000001").text


@pytest.mark.parametrize("hls_id, lang", [("118997718", "de"), ("../x", "de"), ("", "de"), ("000001", "en")])
def test_a_bad_id_or_language_is_refused_before_any_request(site, hls_id, lang):
    with pytest.raises(ToolError, match="HLS"):
        hls_article(hls_id, lang)
    assert site.seen == []
