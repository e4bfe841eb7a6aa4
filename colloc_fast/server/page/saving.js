// Sends an editor's changes to the server, one at a time and in order. None is given up unasked.

const unsaved = []; // {row, to}, the oldest first
const saving = { isBusy: false, failure: null, onChange() {} };

/** What the editor sees of a row: their latest change, or else what the file has. */
const decisionOf = (row) => unsaved.findLast((own) => own.row.query === row.query)?.to ?? row.saved;

function save(row, to) {
  unsaved.push({ row, to });
  if (!saving.failure) sendUnsaved();
}

/** A failure has a `message` and, if someone else changed the row, `theirs`. */
async function sendOldest() {
  const { row, to } = unsaved[0];
  const body = JSON.stringify({ query: row.query, seen: row.saved, to });
  const signal = AbortSignal.timeout(60_000);
  const response = await fetch("api/decision", { method: "PUT", body, signal }).catch(() => null);
  if (!response || response.status === 403) return { message: T.serverGone };
  const answer = await response.json().catch(() => ({ error: T.serverFault }));
  if (answer.error) return { message: answer.error, theirs: answer.saved };
  settleOldest(answer.saved);
  return null;
}

function settleOldest(saved) {
  const { row } = unsaved.shift();
  for (const own of [row, ...unsaved.map((change) => change.row)]) {
    if (own.query === row.query) own.saved = saved;
  }
  saving.onChange(row);
}

async function sendUnsaved() {
  if (saving.isBusy) return;
  Object.assign(saving, { isBusy: true, failure: null });
  while (unsaved.length && !saving.failure) saving.failure = await sendOldest();
  saving.isBusy = false;
  saving.onChange();
  drawFailure();
}

/** As a table that --decisions takes, in which a row stands once. */
function downloadUnsaved() {
  const line = ({ row, to }) => `${JSON.stringify({ ...to, text: row.text, query: row.query })}\n`;
  const lines = new Map(unsaved.map((change) => [change.row.query, line(change)]));
  saveAs("unsaved-decisions.jsonl", new Blob([...lines.values()]));
}

/** Outside the view, so that it stays wherever the editor goes. */
function drawFailure() {
  const hadFocus = byId("unsaved")?.contains(document.activeElement);
  byId("unsaved")?.remove();
  if (hadFocus) document.querySelector(".queue .current")?.focus();
  if (!saving.failure) return;
  const { message, theirs } = saving.failure;
  const action = (text, onclick) => button("button.action", text, onclick);
  const overrule = () => {
    unsaved[0].row.saved = theirs;
    sendUnsaved();
  };
  const giveWay = () => {
    settleOldest(theirs);
    sendUnsaved();
  };
  const said = theirs && [VERDICTS[theirs.decision], theirs.heading, theirs.example, theirs.note];
  const panel = h(
    "div.card",
    { id: "unsaved", role: "alert" },
    h("h2", EDIT.notSaved),
    h("p", theirs ? EDIT.changed(unsaved[0].row.text) : message),
    theirs && h("p", EDIT.fileSays, said.filter(Boolean).join(" · ")),
    theirs ? [action(EDIT.useMine, overrule), action(EDIT.useTheirs, giveWay)] : action(EDIT.retry, sendUnsaved),
    action(EDIT.download, downloadUnsaved),
  );
  byId("task").append(panel);
}

addEventListener("beforeunload", (event) => unsaved.length && event.preventDefault());
