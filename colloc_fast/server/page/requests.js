// Asks the server, which takes the parameters of a view's address.

const SCREEN_ONLY = { view: "", title: "", opened: [], more: [], pick: [] };
const apiAddress = (name, route) => `api/${name}?${parameters({ ...route, ...SCREEN_ONLY })}`;

/** The route of a query's lines. `title` is its wording, for those who do not read queries. */
const linesOf = (q, title, scope = {}) => ({ view: "lines", q, title, ...scope });

/** The documents and the kind of match that a query's views share. */
const scopeOf = ({ where, rest, within, label, ordered }) => ({ where, rest, within, label, ordered });

/** A route narrowed to a field's value, or to a period. The value null is any. */
const narrowed = (route, field, value, period = "") => ({
  ...route,
  within: [...new Set(route.within).add(JSON.stringify([field, value, period]))],
});

async function request(name, route, method = "GET") {
  const response = await fetch(apiAddress(name, route), { method }).catch(() => null);
  if (response?.ok) return response;
  if (response?.status === 400) throw new Error((await response.json()).error);
  throw new Error(!response || response.status === 403 ? T.serverGone : T.serverFault);
}

/** The server's answer. If it takes long work, the progress is shown meanwhile. */
async function ask(name, route = {}) {
  const response = await request(name, route);
  const answer = await (response.status === 202
    ? runTask({ ...route, view: name }, "dictionary", true)
    : response.json());
  if (!answer) throw new DOMException(T.cancelled, "AbortError");
  return answer;
}
