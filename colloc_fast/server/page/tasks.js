// Long work on the server, and the panel that shows it.

const running = new Map(); // at most one task for the lists, and one for the dictionary

/** Asks until the result is there, and shows the progress meanwhile. Gives null if cancelled. */
function runTask(route, kind) {
  const [key, earlier] = [apiAddress(route.view, route), running.get(kind)];
  if (earlier?.key === key) return earlier.done;
  // All entries wait for the same work, so the next one only takes over the waiting.
  earlier?.end(kind === "dictionary" ? "left" : "cancelled");
  const task = { key };
  const [phase, warning] = [h("span"), h("p.warning", { lang: "en" })];
  const meter = h("progress", { ariaLabel: T[route.view] });
  const onclick = () => task.end("cancelled");
  const cancel = h("button.more", { type: "button", onclick }, T.cancel);
  const title = h("p", routeLink("a", route, T[route.view]), phase);
  const panel = h("div.card", { hidden: true }, title, cancel, meter, warning);
  task.end = (fate) => {
    task.fate ??= fate;
    panel.remove();
    if (running.get(kind) === task) running.delete(kind);
  };
  const poll = async () => {
    while (!task.fate) {
      const response = await request(route.view, route);
      const answer = await response.json();
      if (response.status === 200) return answer;
      panel.hidden = false;
      phase.textContent = T.phase(answer.description);
      warning.textContent = answer.warning;
      if (answer.total) meter.value = answer.done / answer.total;
      else meter.removeAttribute("value");
    }
    // Only here, after the last question, can no late one start the work again.
    if (task.fate === "cancelled") await request(route.view, route, "DELETE");
    return null;
  };
  running.set(kind, task);
  byId("task").append(panel);
  task.done = poll().finally(() => task.end("done"));
  return task.done;
}

const cancelledNotice = () =>
  notice(T.cancelled, "", h("button.action", { type: "button", onclick: showRoute }, T.again));
