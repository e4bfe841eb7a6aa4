// Draws the view that the address names.

let CORPUS; // the server's overview
let latestView = 0;
const lastRoutes = new Map(); // the header leads back to a list as it was left

const VIEWS = new Map(
  Object.entries({
    home: homeView,
    search: searchView,
    entry: entryView,
    network: networkView,
    compare: compareView,
    entries: entriesView,
    lines: linesView,
    fillers: fillersView,
    rates: ratesView,
    spread: spreadView,
    related: relatedView,
    collocations: collocationsView,
    keyness: keynessView,
    edit: editView,
    groups: groupsView,
    trends: trendsView,
  }),
);

/** A new query keeps the restrictions that were on screen. */
async function searchView(route) {
  const next = await ask("search", { q: route.q });
  location.replace(address(next.q ? { ...next, ...scopeOf(route) } : next));
}

/** What the search box shows: a row's wording, rather than the query behind it. */
const searched = (route) =>
  route.versus ? `${route.word} vs ${route.versus}` : (route.word ?? route.title ?? route.q ?? "");

function drawHeader(route) {
  const current = route.view === "groups" ? "keyness" : route.view;
  lastRoutes.set(current, route);
  const place = (view) => viewLink(lastRoutes.get(view) ?? { view }, route.view, T[view]);
  const lists = ["collocations", "keyness", ...(orderedFields().length ? ["trends"] : [])];
  const other = UI_LANGUAGE === "ja" ? "en" : "ja";
  const language = h(
    "a",
    { href: `?lang=${other}`, lang: other, onclick: () => (language.hash = location.hash) },
    T.otherLanguage,
  );
  byId("places").replaceChildren(...lists.map(place), language);
  if (CORPUS.is_edited) byId("places").prepend(place("edit"));
  byId("search").value = searched(route);
}

async function showRoute(route, { top }) {
  const [turn, main] = [++latestView, byId("main")];
  const view = VIEWS.get(route.view ?? "home") ?? (async () => [notice(T.noView)]);
  drawHeader(route);
  dropSeenNews();
  main.ariaBusy = "true";
  const parts = await view(route).catch((error) => [
    error.name === "AbortError" ? cancelledNotice() : notice(T.failed, error.message),
  ]);
  if (turn !== latestView || !parts) return;
  const control = main.contains(document.activeElement) && document.activeElement.name;
  main.replaceChildren(...parts.flat(3).filter(Boolean));
  main.ariaBusy = "false";
  const title = main.querySelector("h1, h2").textContent;
  document.title = route.view ? `${title} · ${CORPUS.title}` : CORPUS.title;
  byId("status").textContent = title;
  // Whoever sorted or filtered by keyboard goes on from that control.
  const again = control && main.querySelector(`[name="${control}"]`);
  (again || (route.view ? main : byId("search"))).focus({ preventScroll: true });
  scrollTo(0, top ?? 0);
  if (top === undefined) main.querySelector(".line[open], .chosen")?.scrollIntoView();
  // Pictures get their height a frame or two later.
  else setTimeout(() => turn === latestView && scrollTo(0, top), 80);
}

async function startApp() {
  const [search, main] = ["search", "main"].map(byId);
  document.documentElement.lang = UI_LANGUAGE;
  try {
    CORPUS = await ask("overview");
  } catch (error) {
    return main.append(notice(T.failed, error.message));
  }
  byId("home").textContent = CORPUS.title;
  Object.assign(search, { placeholder: T.placeholder, ariaLabel: T.search, lang: LANGUAGE });
  search.form.onsubmit = (event) => {
    event.preventDefault();
    const [route, q] = [currentRoute(), search.value];
    if (route.q && !route.word && q === searched(route)) return; // these are its lines already
    goTo(q.trim() ? { view: "search", q, ...(route.q && scopeOf(route)) } : {});
  };
  followAddresses(showRoute);
}

startApp();
