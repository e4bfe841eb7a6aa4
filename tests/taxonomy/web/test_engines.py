import asyncio
import json
import re
import time
from contextlib import nullcontext

import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxonomy.web.client import Failure
from taxonomy.web.engines import ENGINES, Brave, EngineError, MediaWiki, SearXNG, plain_words
from taxonomy.web.settings import Limits
from tests.taxonomy.web.servers import (
    BRAVE_KEY,
    Response,
    Site,
    closed_port,
    quick_client,
    redirect,
)

pytestmark = pytest.mark.anyio

PATHS = {"wikipedia": "/w/api.php", "searxng": "/search", "brave": "/res/v1/web/search"}
each_engine = pytest.mark.parametrize("name", ENGINES)


async def all_urls(engine, phrase="birds such as"):
    urls, place, shared_client = [], {}, quick_client()
    while place is not None:
        results = await engine.search(shared_client, phrase, place)
        urls += results.urls
        place = results.following
    return urls


@pytest.mark.parametrize(
    ("name", "hits", "found", "requests"),
    [
        ("wikipedia", 501, 501, 2),
        ("searxng", 25, 25, 4),
        ("brave", 40, 40, 2),
        ("brave", 250, 200, 10),
        *((name, 0, 0, 1) for name in ENGINES),
    ],
)
async def test_paging_ends_at_the_last_page(corpus, name, hits, found, requests):
    server = corpus(["Such birds as owls."] + ["Birds such as owls."] * hits)
    urls = await all_urls(ENGINES[name](server.url))
    assert (len(urls), len(set(urls)), len(server.log)) == (found, found, requests)


@each_engine
async def test_the_word_stays_one_quoted_phrase(corpus, name):
    server = corpus([])
    await all_urls(ENGINES[name](server.url), 'x" OR !!g :de <3 insource:/a*/ \\”&q=1 such as')
    query = server.log[0].query
    assert query.get("q", query.get("srsearch")) == '"x OR g de 3 insource a q 1 such as"'


@given(st.text())
def test_no_word_of_a_phrase_holds_or_starts_with_syntax(text):
    assert not re.search(r"""["“”\\*?~:!<]|(^| )[^\w]""", plain_words(text))


@pytest.mark.parametrize("word", ["C++", "C#", "AT&T", "Côte d'Ivoire", "hip-hop", "Node.js"])
def test_real_words_keep_their_signs(word):
    assert plain_words(word) == word


@each_engine
async def test_429_is_waited_out(corpus, name):
    server = corpus(["Birds such as owls."])
    limited = Response(status=429, headers={"Retry-After": 1})
    server.routes[PATHS[name]] = [limited, server.routes[PATHS[name]]]
    assert len(await all_urls(ENGINES[name](server.url))) == 1
    assert server.log[1].time - server.log[0].time >= 1


@each_engine
@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (Response(status=503), r"HTTP 503\); try again later"),
        (Response(status=429, headers={"Retry-After": 900}), "try again in 900 seconds"),
        (Response("<html>Log in</html>"), "check url and engine"),
        (Response({"other": "service"}), "check url and engine"),
        (Response({"query": 1, "results": 1}), "check url and engine"),
        (Response(status=404), "HTTP 404"),
    ],
)
async def test_a_failing_engine_never_reads_as_no_hits(site, name, response, advice):
    site.routes[PATHS[name]] = response
    with pytest.raises(EngineError, match=advice):
        await all_urls(ENGINES[name](site.url + PATHS[name]))


@each_engine
async def test_no_network(name):
    with closed_port() as url, pytest.raises(EngineError, match="check the network and url"):
        await all_urls(ENGINES[name](url))


@each_engine
async def test_an_engine_is_not_followed_to_another_server(site, start, name):
    other = start(Site())
    site.routes[PATHS[name]] = redirect(f"{other.url}/there?q=1")
    with pytest.raises(EngineError, match=f"redirects to {other.url}/there;"):
        await all_urls(ENGINES[name](site.url))
    assert other.log == []


async def test_a_login_in_the_url_is_sent_and_not_kept(corpus):
    server = corpus([])
    engine = SearXNG(server.url.replace("//", "//me:secret@"))
    await all_urls(engine)
    assert server.log[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"
    assert engine.identity == f"searxng {server.url}/search"


async def test_maxlag_is_sent_and_waited_out(corpus):
    server = corpus(["Birds such as owls."])
    lag = Response({"error": {"code": "maxlag"}}, headers={"Retry-After": 1})
    server.routes["/w/api.php"] = [lag, server.mediawiki]
    assert len(await all_urls(MediaWiki(server.url))) == 1
    assert server.log[0].query["maxlag"] == "5"
    assert server.log[1].time - server.log[0].time >= 1


async def test_maxlag_holds_back_the_other_articles(corpus):
    server = corpus(["One.", "Two."])
    lag = Response({"error": {"code": "maxlag"}}, headers={"Retry-After": 1})
    server.routes["/w/api.php"] = [lag, server.mediawiki]
    engine, client = MediaWiki(server.url), quick_client()
    await asyncio.gather(*(engine.read(client, None, f"{server.url}?curid={n}") for n in (1, 2)))
    assert server.log[1].time - server.log[0].time >= 1


async def test_a_failure_on_the_last_request_of_the_budget_is_still_an_error(site):
    site.routes["/search"] = Response(status=503)
    with pytest.raises(EngineError, match="HTTP 503"):
        await SearXNG(site.url).search(quick_client(budget=2), "birds such as", {})


@pytest.mark.parametrize(("slow", "rests"), [(0.05, True), (30, False)])
async def test_a_slow_request_to_a_wiki_is_followed_by_a_rest(corpus, slow, rests):
    def slowly(request):
        time.sleep(0.1)
        return server.mediawiki(request)

    server = corpus(["One."])
    server.routes["/w/api.php"] = [slowly, server.mediawiki]
    # A rest longer than `wait` is refused rather than slept, which shows without a clock.
    engine, client = MediaWiki(server.url), quick_client(slow=slow, rest=500)
    await engine.search(client, "one", {})
    with pytest.raises(EngineError, match="in 500 seconds") if rests else nullcontext():
        await engine.read(client, None, f"{server.url}?curid=1")
    assert len(server.log) == (1 if rests else 2)


def test_the_rest_is_that_of_wikimedias_robot_policy():
    assert (Limits().slow, Limits().rest) == (1, 5)


INTERNAL_ERROR = Response({"error": {"code": "internal_api_error_DBConnectionError"}})
TIMED_OUT = Response({"warnings": {"search": {"warnings": "Timed out"}}, "query": {"search": []}})


@pytest.mark.parametrize("fault", [INTERNAL_ERROR, TIMED_OUT])
async def test_a_wikis_passing_fault_is_tried_again(corpus, fault):
    server = corpus(["Birds such as owls."])
    server.routes["/w/api.php"] = [fault, server.mediawiki]
    assert len(await all_urls(MediaWiki(server.url))) == 1
    server.routes["/w/api.php"] = fault
    with pytest.raises(EngineError, match="try again later"):
        await all_urls(MediaWiki(server.url))


async def test_an_article_that_always_breaks_the_wiki_is_left_for_the_next_run(site):
    site.routes["/w/api.php"] = INTERNAL_ERROR
    with pytest.raises(Failure, match="internal_api_error") as failure:
        await MediaWiki(site.url).read(quick_client(), None, f"{site.url}?curid=7")
    assert (failure.value.lasting, len(site.log)) == (False, 4)


async def test_a_closed_wiki_is_named(site):
    site.routes["/w/api.php"] = Response({"error": {"code": "readapidenied", "info": "Log in."}})
    with pytest.raises(EngineError, match="readapidenied: Log in"):
        await all_urls(MediaWiki(site.url))


async def test_a_deleted_article_is_skipped_and_a_wiki_that_is_down_is_an_error(site):
    missing = Response({"query": {"pages": [{"pageid": 7, "missing": True}]}})
    site.routes["/w/api.php"] = [missing, Response(status=503)]
    engine, url = MediaWiki(site.url), f"{site.url}/w/index.php?curid=7"
    with pytest.raises(Failure, match="deleted"):
        await engine.read(quick_client(), None, url)
    with pytest.raises(EngineError, match="HTTP 503"):
        await engine.read(quick_client(), None, url)


async def test_searxng_with_json_turned_off(site):
    site.routes["/search"] = Response("Forbidden", 403)
    with pytest.raises(EngineError, match=r"add json to search\.formats"):
        await all_urls(SearXNG(site.url))


@pytest.mark.parametrize("refusal", [Response("Too Many Requests", 429), redirect("/")])
async def test_searxngs_limiter_is_named_and_not_pestered(site, refusal):
    site.routes["/search"] = refusal
    with pytest.raises(EngineError, match=r"4 API requests an hour.*pass_ip") as error:
        await all_urls(SearXNG(site.url))
    assert "rate" not in str(error.value)
    assert len(site.log) == 1


def searxng_reply(engines, down):
    results = [{"url": f"http://{engine}.test/", "engines": [engine]} for engine in engines]
    return Response({"results": results, "unresponsive_engines": [[e, "CAPTCHA"] for e in down]})


@pytest.mark.parametrize("before", [[], [searxng_reply("a", "")]])
async def test_searxng_with_every_upstream_engine_down(site, before):
    site.routes["/search"] = [*before, searxng_reply("", "ab")]
    with pytest.raises(EngineError, match=r"no upstream engine that works \(a: CAPTCHA, b: "):
        await all_urls(SearXNG(site.url))


async def test_searxng_with_one_engine_down_can_still_find_nothing(site):
    nothing = searxng_reply("", "b")
    site.routes["/search"] = [nothing, searxng_reply("a", "b"), nothing]
    engine = SearXNG(site.url)
    assert await all_urls(engine) == await all_urls(engine, "owls such as") == []
    assert len(site.log) == 3


@pytest.mark.parametrize(("paging", "is_complete"), [("a", True), ("", False)])
async def test_an_empty_second_page_needs_a_paging_engine_that_works(site, paging, is_complete):
    site.routes["/search"] = [searxng_reply(found, "b") for found in ("a", "", paging, "")]
    engine, client = SearXNG(site.url), quick_client()
    assert (await engine.search(client, "birds such as", {})).is_complete
    for phrase in ("birds such as", "owls such as"):
        assert await engine.search(client, phrase, {"pageno": 2}) == ([], None, is_complete)
    assert len(site.log) == 4


async def test_a_reply_of_searx(site, shared):
    reply = json.loads((shared / "data/web/searx-1.1.0-response.json").read_bytes())
    site.routes["/search"] = Response(reply)
    results = await SearXNG(site.url).search(quick_client(), "countries such as", {})
    assert results.urls == [hit["url"] for hit in reply["results"]] != []


async def test_brave_takes_the_phrase_literally(corpus):
    server = corpus([])
    await all_urls(Brave(server.url))
    assert server.log[0].query["spellcheck"] == server.log[0].query["text_decorations"] == "false"
    assert BRAVE_KEY not in str(server.log[0].query)


async def test_brave_may_leave_out_everything_but_the_type(site):
    hit = {"web": {"results": [{"url": "http://a.test/"}]}}
    site.routes[PATHS["brave"]] = [Response({"type": "search"} | part) for part in (hit, {})]
    assert await all_urls(Brave(site.url)) == ["http://a.test/"]
    assert len(site.log) == 2


@pytest.mark.parametrize("key", ["", "wrong-key", "two\nlines"])
async def test_brave_with_a_bad_key(corpus, monkeypatch, key):
    monkeypatch.setenv("BRAVE_SEARCH_API_KEY", key)
    with pytest.raises(EngineError, match="BRAVE_SEARCH_API_KEY") as error:
        await all_urls(Brave(corpus([]).url))
    assert not key or key not in str(error.value)


def brave_limit(limit, remaining):
    headers = {"Limit": limit, "Remaining": remaining, "Reset": "1, 1400000"}
    return Response("", 429, {f"X-RateLimit-{name}": value for name, value in headers.items()})


@pytest.mark.parametrize(
    "response",
    [brave_limit("1, 2000", "1, 0"), Response({"error": {"code": "QUOTA_LIMITED"}}, 429)],
)
async def test_brave_with_its_quota_spent(site, response):
    site.routes[PATHS["brave"]] = response
    with pytest.raises(EngineError, match="quota is spent"):
        await all_urls(Brave(site.url))
    assert len(site.log) == 1


async def test_brave_over_its_rate_on_a_plan_without_quota(corpus):
    server = corpus(["Birds such as owls."])
    server.routes[PATHS["brave"]] = [brave_limit("1, 0", "0, 0"), server.brave]
    assert len(await all_urls(Brave(server.url))) == 1
    assert server.log[1].time - server.log[0].time >= 1


async def test_a_key_that_brave_repeats_is_not_shown(site):
    error = {"code": "VALIDATION", "detail": f"bad header {BRAVE_KEY}"}
    site.routes[PATHS["brave"]] = Response({"error": error}, 422)
    with pytest.raises(EngineError, match=r"VALIDATION: bad header \[key\]"):
        await all_urls(Brave(site.url))


def test_the_key_never_travels_unencrypted():
    with pytest.raises(EngineError, match="unencrypted"):
        Brave("http://brave.test/")


async def test_a_proxy_only_tunnels_to_an_https_engine(corpus, site, monkeypatch):
    for name in ("https_proxy", "http_proxy", "all_proxy"):
        monkeypatch.setenv(name, site.url)
    await all_urls(Brave(corpus([]).url))
    assert site.log == []
    with pytest.raises(EngineError, match="cannot be reached"):
        await all_urls(Brave("https://brave.test/"))  # the mock opens no tunnel
    assert {request.headers["Host"] for request in site.log} == {"brave.test:443"}
    assert not any(BRAVE_KEY in str(request.headers) for request in site.log)
