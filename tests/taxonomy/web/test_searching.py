import pytest

from colloc_fast.common.errors import CollocError
from taxonomy import Store, Taxonomy, extract
from taxonomy.web.engines import ENGINES, EngineError
from taxonomy.web.searching import search
from taxonomy.web.settings import Limits, Settings
from tests.taxonomy.web.servers import CONTACT, Response, redirect
from tests.taxonomy.web.texts import CRANES, PLACES, WORKS

each_engine = pytest.mark.parametrize("name", ENGINES)


@pytest.fixture
def db(tmp_path):
    return tmp_path / "taxonomy.db"


@pytest.fixture
def run(db):
    def run(server, word="crane", name="searxng", **options):
        options = {
            "rate": 1e6,
            "allow_private": True,
            "limits": Limits(backoff=0, rest=0),
        } | options
        return search(word, ENGINES[name](server.url), CONTACT, db, Settings(**options))

    return run


def relations(db, word, method="default"):
    with Store(db) as store:
        return Taxonomy(store, method).hypernyms(word)


def sense_names(db):
    return {relation.sense for relation in relations(db, "crane")}


def requests(server):
    """All that was asked for, but for robots.txt, which each run reads anew."""
    return [(r.path, str(r.query)) for r in server.log if r.path != "/robots.txt"]


@each_engine
def test_a_search_finds_the_senses_and_a_second_repeats_nothing(corpus, run, db, name):
    server = corpus(CRANES)
    first = run(server, name=name)
    assert sense_names(db) == {"bird", "machine"}
    assert (first.pages, first.requests, first.budget_spent) == (24, len(server.log), False)
    assert len(set(requests(server))) == len(requests(server))
    second = run(server, "Cranes", name)
    assert (second.requests, second.known_pages) == (0, 24)


def test_pages_give_what_local_files_give(corpus, run, db, tmp_path):
    server = corpus(CRANES)
    run(server)
    with Store(tmp_path / "local.db", create=True) as store:
        store.add(extract(f"{server.url}/page/{n}", text) for n, text in enumerate(CRANES, 1))
        expected = Taxonomy(store).why("stork", "bird")
    with Store(db) as store:
        assert Taxonomy(store).why("stork", "bird") == expected != []
        assert store.sightings("home") == []  # in each page's menu


@each_engine
def test_short_runs_keep_to_the_budget_and_add_up_to_a_whole_one(corpus, run, db, name):
    server = corpus(CRANES)
    while (report := run(server, name=name, budget=9)).budget_spent:
        assert report.requests == 9
    assert len(set(requests(server))) == len(requests(server))
    assert sense_names(db) == {"bird", "machine"}


def test_a_small_budget_goes_to_the_word_itself(corpus, run, db):
    run(corpus(CRANES), budget=35)
    assert {relation.hypernym for relation in relations(db, "crane")} == {"bird", "machine"}


def test_document_limits_hold_for_each_query(corpus, run):
    server = corpus([f"Site {n} has birds such as owls." for n in range(40)])
    assert run(server, "bird", hypernym_docs=0, hyponym_docs=15, depth=0).pages == 15
    assert run(server, "bird", hypernym_docs=0, hyponym_docs=25, depth=0).pages == 10
    pages = [r.query["pageno"] for r in server.log if r.query.get("q") == '"birds such as"']
    assert pages == ["1", "2", "3"]


def test_an_engine_that_repeats_its_last_page_is_left(site, run):
    site.routes = {"/search": Response({"results": [{"url": f"{site.url}/a"}]}), "/a": Response()}
    report = run(site)
    assert (report.pages, report.budget_spent) == (1, False)


def test_depth_grows_the_hierarchy(corpus, run, db):
    server = corpus(
        [f"The {place} has animals such as birds." for place in PLACES]
        + [f"The {works} is home to owls and other birds." for works in WORKS]
    )
    run(server, "animal")
    assert not any('"such as owls"' in query for _, query in requests(server))
    run(server, "animal", depth=2)
    assert any('"such as owls"' in query for _, query in requests(server))
    assert [relation.hypernym for relation in relations(db, "owl")] == ["bird"]


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_search_does_not_skew_another_word(corpus, run, db, method):
    """Pages picked for saying "mammals such as" must not make a bat less of a tool."""
    known = [f"The {works} sells tools such as bats." for works in WORKS]
    known += [f"The {place} has mammals such as bats." for place in PLACES]
    with Store(db, create=True) as store:
        store.add(extract(str(number), text) for number, text in enumerate(known))
    before = [r for r in relations(db, "bat", method) if r.hypernym == "tool"]
    server = corpus([f"Cave {n} has mammals such as voles, bats, shrews." for n in range(100)])
    assert run(server, "mammal").pages == 100
    [after] = [r for r in relations(db, "bat", method) if r.hypernym == "tool"]
    # New pages also change how clear a kind tool is, which the default method weighs a little.
    assert after == pytest.approx(before[0], abs=0.05 * (method == "default"))


def test_dead_pages_are_counted_and_only_passing_faults_are_tried_again(corpus, run, db):
    server = corpus(CRANES)
    server.routes |= {
        "/robots.txt": Response("User-agent: *\nDisallow: /page/1$"),
        "/page/2": Response(status=404),
        "/page/3": Response(status=503),
        "/page/4": redirect("/page/5"),
        "/page/13": Response(
            bytes(range(256)), headers={"Content-Type": "text/plain; charset=nonsense"}
        ),
    }
    reasons = ["barred by robots.txt", "HTTP 404", "HTTP 503", "not readable as text"]
    assert run(server).skipped == dict.fromkeys(reasons, 1)
    with Store(db) as store:
        sources = {citation.source for citation in Taxonomy(store).why("crane", "bird")}
    assert sources == {f"{server.url}/page/5", f"{server.url}/page/6"}
    del server.routes["/page/3"], server.log[:]
    run(server)
    assert server.paths == ["/robots.txt", "/page/3"]


def test_results_that_a_wiki_calls_partial_are_read_and_asked_for_again(corpus, run):
    def partial(request):
        reply = server.mediawiki(request)
        if hits := reply.body["query"].get("search"):
            del hits[1:]
            reply.body["warnings"] = {"search": {"warnings": "Only partial results."}}
        return reply

    server = corpus([f"Site {n} has birds such as owls." for n in range(5)])
    options = {"word": "bird", "name": "wikipedia", "hypernym_docs": 0, "depth": 0}
    server.routes["/w/api.php"] = partial
    first = run(server, **options)
    server.routes["/w/api.php"] = server.mediawiki
    second = run(server, **options)
    assert (first.pages, first.incomplete_queries, second.pages, second.queries) == (1, 1, 4, 1)
    assert run(server, **options).requests == 0


def test_a_page_of_results_is_asked_for_until_searxngs_paging_engine_is_back(corpus, run):
    def without_paging(request):
        if request.query["pageno"] != "1":
            return Response({"results": [], "unresponsive_engines": [["local", "timeout"]]})
        reply = server.searxng(request)
        for hit in reply.body["results"]:
            hit["engines"] = ["one page only"]
        return reply

    server = corpus([f"Site {n} has birds such as owls." for n in range(15)])
    options = {"word": "bird", "hypernym_docs": 0, "depth": 0}
    server.routes["/search"] = without_paging
    assert [run(server, **options).pages for _ in range(2)] == [10, 0]
    server.routes["/search"] = server.searxng
    assert run(server, **options).pages == 5
    assert run(server, **options).requests == 0


def test_a_page_that_stalls_the_parser_is_skipped(corpus, run):
    server = corpus(CRANES)
    server.routes["/page/1"] = Response("<div>" * 4900 + "<hr>" * 850_000)  # within the limits
    report = run(server, depth=0, limits=Limits(seconds=3))
    assert (report.skipped, report.pages) == ({"too slow to parse": 1}, 11)


def test_private_results_are_an_error_that_the_option_mends(corpus, run, db):
    server = corpus(CRANES)
    with pytest.raises(CollocError, match=r"private address: 12.*allow_private=True"):
        run(server, allow_private=False)
    assert set(server.paths) == {"/search"}
    assert run(server).pages == 24


def test_a_local_wiki_needs_no_option(corpus, run):
    assert run(corpus(CRANES), name="wikipedia", allow_private=False).pages == 24


@pytest.mark.parametrize(("name", "path"), [("searxng", "/search"), ("wikipedia", "/w/api.php")])
def test_what_came_before_an_engine_failed_is_kept(corpus, run, db, name, path):
    server = corpus(CRANES)
    working = server.routes[path]
    server.routes[path] = [working] * 20 + [Response(status=503)]
    with pytest.raises(EngineError, match=r"HTTP 503.*\nWhat was gathered is in"):
        run(server, name=name)
    assert relations(db, "crane")
    server.routes[path] = working
    assert run(server, name=name).known_pages > 0
    assert sense_names(db) == {"bird", "machine"}
