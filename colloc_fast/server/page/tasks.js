// Long work on the server, and the panel that shows it.

const running = new Map(); // at most one task for each list, and one for the dictionary

/** The same for every page of a result. */
const taskKey = (route) => apiAddress(route.view, { ...route, page: "", has: "", each: "" });
const isShown = (route) => taskKey(route) === taskKey({ view: "", ...currentRoute() });

/** Work that was cancelled waits to be asked for again, also after Back or a reload. */
const cancelled = {
  has: (route) => sessionStorage.getItem(taskKey(route)),
  add: (route) => sessionStorage.setItem(taskKey(route), "cancelled"),
  forget: (route) => sessionStorage.removeItem(taskKey(route)),
};

/** Says how a task ended while another view was open. It stays until it is followed or closed. */
function taskNews(route, text, detail) {
  const close = button("button.more", T.close, () => panel.remove());
  const link = routeLink("a", route, T[route.view]);
  const panel = h(
    "div.card.news",
    { role: "status", route },
    h("p", link, h("span", text)),
    close,
    detail && h("div.warning", message(detail, route)),
  );
  byId("task").append(panel);
}

function dropSeenNews() {
  for (const panel of [...byId("task").children]) {
    if (panel.route && isShown(panel.route)) panel.remove();
  }
}

/** Asks until the result is there, and shows the progress meanwhile. Gives null if cancelled. */
function runTask(route, kind, hasBegun = false) {
  const [key, earlier] = [apiAddress(route.view, route), running.get(kind)];
  if (earlier?.key === key) return earlier.done;
  if (cancelled.has(route)) {
    const undone = hasBegun && !earlier && request(route.view, route, "DELETE");
    return Promise.resolve(undone).then(() => null);
  }
  // All entries wait for the same work, so the next one only takes over the waiting.
  const isSameWork = earlier && (kind === "dictionary" || taskKey(earlier.route) === taskKey(route));
  if (earlier?.isLong && !isSameWork) taskNews(earlier.route, T.replaced);
  earlier?.end(isSameWork ? "left" : "cancelled");
  const task = { key, route };
  const [phase, warning] = [h("span"), h("div.warning")];
  const meter = h("progress", { ariaLabel: T[route.view] });
  const cancel = button("button.more", T.cancel, () => task.end("cancelled"));
  const title = h("p", routeLink("a", route, T[route.view]), phase);
  const panel = h("div.card", { hidden: true }, title, cancel, meter, warning);
  task.end = (fate) => {
    task.fate ??= fate;
    if (task.fate === "cancelled") cancelled.add(route);
    panel.remove();
    if (running.get(kind) === task) running.delete(kind);
  };
  const poll = async () => {
    while (!task.fate) {
      const response = await request(route.view, route);
      const answer = await response.json();
      if (response.status === 200) return answer;
      [panel.hidden, task.isLong] = [false, true];
      phase.textContent = T.phase(answer.description);
      if (answer.warning && !warning.firstChild) warning.append(...message(answer.warning, route));
      if (answer.total) meter.value = answer.done / answer.total;
      else meter.removeAttribute("value");
    }
    // Only here, after the last question, can no late one start the work again.
    if (task.fate === "cancelled") await request(route.view, route, "DELETE");
    return null;
  };
  const tell = (...news) => task.fate === "done" && !isShown(route) && taskNews(route, ...news);
  running.set(kind, task);
  byId("task").append(panel);
  task.done = poll().finally(() => task.end("done"));
  task.done.then(
    () => task.isLong && tell(T.finished),
    (error) => tell(T.failed, error.message),
  );
  return task.done;
}

/** Goes to a route, and does its work even if that was cancelled before. */
function runAgain(route) {
  cancelled.forget(route);
  if (address(route) === location.hash) showRoute(currentRoute(), {});
  else goTo(route);
}

function cancelledNotice() {
  return notice(T.cancelled, "", button("button.action", T.again, () => runAgain(currentRoute())));
}
