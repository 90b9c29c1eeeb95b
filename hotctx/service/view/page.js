// Draws the page from its content. Stored text only ever becomes a text node or an attribute's value.

const $ = (id) => document.getElementById(id);
const content = JSON.parse($("content").textContent);
const { projects, agents, sessions } = content;
const FIELDS = ["query", "project", "agent"];
const bulk = {}; // The larger parts of the file, each read when it is first needed.
const narrow = matchMedia("(max-width: 60rem)");
const state = { query: new Query("", []), day: null, pagesBack: 0, found: [], isExact: true };

const format = (options) => new Intl.DateTimeFormat("en-GB", options).format;
const longDate = format({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
const date = format({ day: "numeric", month: "short", year: "numeric" });
const shortDate = format({ day: "numeric", month: "short" });
const clock = format({ hour: "2-digit", minute: "2-digit" });
const isoDate = new Intl.DateTimeFormat("sv-SE").format;
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const shellWord = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// The local midnight that starts a time's day, or a day so many later.
function dayOf(time, later = 0) {
  const moment = new Date(time);
  return new Date(moment.getFullYear(), moment.getMonth(), moment.getDate() + later).getTime();
}

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function whenLoaded(act) {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", act);
  else act();
}

// Pieces

function marked(text) {
  const pieces = [];
  let done = 0;
  for (const [start, end] of state.query.marks(text)) {
    pieces.push(text.slice(done, start), make("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...pieces, text.slice(done)];
}

// Word for word, as the model gets it.
const note = (text) => make("div", { class: "note" }, text.split("\n").map((line) => make("p", {}, marked(line))));

// An excerpt is for reading, so it loses the signs of Markdown.
const plain = (text) =>
  text
    .replace(/^\s*(?:#{1,6}|>|[-*+](?: \[[ x]\])?)\s+/, "")
    .replace(/\[([^\]]+)\]\([^\s)]+\)/g, "$1")
    .replace(/`([^`]+)`|\*\*|(?<![\w*])\*(?=\w)([^*]*)\*(?!\w)/g, "$1$2")
    .replace(/^\|(.*)\|$/, (_, cells) => cells.split("|").map((cell) => cell.trim()).join(" · "));

// Where the browser withholds the clipboard, `shown` is selected instead.
function copyButton(name, text, shown) {
  const button = make("button", { type: "button", "aria-label": `Copy the ${name}` }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(shown);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  return button;
}

function command([label, line]) {
  const code = make("code", {}, line);
  return make("div", { class: "command" }, make("span", {}, label), code, copyButton(`command: ${label}`, line, code));
}

// Where the page has no room for an item's brief, it has the note and the command.
function record(item) {
  bulk.briefs ??= JSON.parse($("briefs").textContent);
  const text = bulk.briefs[item.brief];
  if (!text) return item.note ? [note(item.note), command(["Brief", item.briefCommand])] : [];
  const shown = note(text);
  return [make("div", { class: "brief" }, make("p", {}, make("b", {}, "Brief"), copyButton("brief", text, shown)), shown)];
}

const agentTag = (agent) => agent && make("span", { "data-agent": agent }, agents[agent] ?? agent);
const statusTag = (status) => status && make("span", { class: "status", "data-status": status }, status);
const standing = (item) => statusTag(item.status) || item.observed;
const empty = (text) => make("p", { class: "empty" }, text);

function row(item, facets, excerpt) {
  const meta = facets.filter(Boolean).map((each) => (each instanceof Node ? each : make("bdi", {}, each)));
  const title = make("span", { class: "title", dir: "auto" }, marked(item.text));
  const isGone = item.note && projects[item.project].isGone;
  const warning = isGone && make("p", { class: "quiet" }, "These commands need the project's folder, which is gone.");
  const earlier = item.earlier ?? [];
  const names = earlier.map((task) => make("span", { class: "before", dir: "auto" }, make("b", {}, "Before: "), marked(task.text)));
  const commands = [item, ...earlier].flatMap((task) => task.commands.map(command));
  const details = make("details", {}, make("summary", {}, title, names, make("span", { class: "meta" }, meta), excerpt));
  const fill = () => details.append(make("div", { class: "body" }, record(item), commands, warning));
  details.addEventListener("toggle", () => whenLoaded(fill), { once: true });
  return details;
}

// Draws the first items, and more on request. Items with one heading share a card.
function list(id, items, { first, draw, heading = () => "", none }) {
  const more = make("button", { type: "button", class: "more" });
  let shown = 0, card, above;
  const extend = (number) => {
    const rows = items.slice(shown, (shown += number)).map((item) => {
      if (!card || heading(item) !== above) {
        if ((above = heading(item))) more.before(make("h3", {}, above));
        more.before((card = make("div", { class: "card" })));
      }
      return card.appendChild(draw(item));
    });
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= items.length;
    return rows;
  };
  more.onclick = () => extend(100)[0].querySelector("summary").focus();
  $(id).replaceChildren(items.length ? more : empty(none));
  extend(first);
}

// Choosing

const isInProject = (item) => !$("project").value || !item.project || item.project === $("project").value;
const isChosen = (item) => isInProject(item) && (!$("agent").value || item.agent === $("agent").value);
const isFiltered = () => Boolean($("project").value || $("agent").value || !state.query.isEmpty || state.day);

// What was said is most of the file, so it waits for the first search.
function readSaid() {
  if (!sessions.length || sessions[0].passages) return;
  const said = JSON.parse($("said").textContent);
  sessions.forEach((session, i) => {
    const place = `${projects[session.project].name} ${session.branch ?? ""}`;
    const tasks = [session, ...session.earlier];
    const names = tasks.map((task) => ["", task.text]), notes = tasks.map((task) => ["Note", task.note]);
    session.passages = [...names, ...(said[i] ?? []), ...notes, ["", place]];
    session.folded = fold(session.passages.map(([, text]) => text).join("\n"));
  });
}

function excerptOf({ document: session, line }) {
  for (const [speaker, text] of session.passages) {
    const lines = text.split("\n");
    if (line < lines.length) {
      return speaker && make("span", { class: "excerpt" }, make("b", {}, `${speaker}: `), marked(plain(lines[line])));
    }
    line -= lines.length;
  }
}

// Sections

// Without `pagesBack`, it shows the weeks that hold the chosen day, or else the latest.
function drawChart(pagesBack) {
  const span = narrow.matches ? 28 : 84;
  const byDay = new Map(state.day ? [[state.day, []]] : []);
  for (const { document: { days, agent } } of state.found) {
    for (const day of days.keys()) (byDay.get(day) ?? byDay.set(day, []).get(day)).push(agent);
  }
  const latest = byDay.size ? Math.max(...byDay.keys()) : dayOf(Date.now());
  state.pagesBack = pagesBack ?? Math.floor(Math.round((latest - (state.day ?? latest)) / 86_400_000) / span);
  const days = Array.from({ length: span }, (_, i) => dayOf(latest, i + 1 - span * (state.pagesBack + 1)));
  const peak = Math.max(4, ...days.map((day) => byDay.get(day)?.length ?? 0));
  const bars = days.map((day) => {
    const worked = byDay.get(day) ?? [];
    const title = `${longDate(day)}: ${counted(worked.length, "session")}`;
    const parts = [...new Set(worked)].sort().map((agent) => {
      const part = make("i", { "data-agent": agent });
      part.style.height = `${(100 * worked.filter((each) => each === agent).length) / peak}%`;
      return part;
    });
    const bar = make("button", { "aria-label": title, "aria-pressed": day === state.day, tabindex: -1 }, parts);
    bar.disabled = !worked.length && day !== state.day;
    bar.onfocus = bar.onmouseenter = () => ($("weeks").textContent = title);
    bar.onblur = bar.onmouseleave = () => ($("weeks").textContent = summary);
    bar.onclick = () => {
      state.day = state.day === day ? null : day;
      for (const each of bars) each.setAttribute("aria-pressed", each === bar && state.day === day);
      drawSessions();
      writeAddress();
    };
    return bar;
  });
  (bars[days.indexOf(state.day)] ?? bars.findLast((bar) => !bar.disabled))?.setAttribute("tabindex", 0);
  const isShown = (hit) => [...hit.document.days.keys()].some((day) => days[0] <= day && day <= days.at(-1));
  const shown = state.found.filter(isShown).map((hit) => hit.document.agent);
  const summary = `${counted(shown.length, "session")} in the ${span / 7} weeks to ${date(days.at(-1))}`;
  $("legend").replaceChildren(make("span", { id: "weeks" }, summary), ...[...new Set(shown)].sort().filter(Boolean).map(agentTag));
  $("chart").replaceChildren(...bars);
  $("peak").textContent = peak;
  $("axis").replaceChildren(...days.filter((_, i) => i % 7 === 0).map((day) => make("span", {}, shortDate(day))));
  $("earlier").disabled = Math.min(...byDay.keys()) >= days[0];
  $("later").disabled = !state.pagesBack;
}

function drawSessions() {
  const isSearch = !state.query.isEmpty;
  const timeOf = (hit) => hit.document.days.get(state.day) ?? hit.document.at;
  const hits = state.found.filter((hit) => !state.day || hit.document.days.has(state.day));
  if (!isSearch) hits.sort((a, b) => timeOf(b) - timeOf(a));
  list("sessions", hits, {
    first: narrow.matches ? 8 : 30,
    heading: (hit) => (isSearch ? "" : longDate(timeOf(hit))),
    draw: (hit) => {
      const { project, branch, agent } = hit.document;
      const when = (isSearch ? date : clock)(timeOf(hit));
      const facets = [when, projects[project].name, branch, agentTag(agent), standing(hit.document)];
      return row(hit.document, facets, isSearch && excerptOf(hit));
    },
    none: sessions.length ? "No session matches." : "No sessions yet. “hotctx import --all” takes in earlier ones.",
  });
  const order = isSearch && hits.length ? (state.isExact ? ", the best first" : " with some of the words") : "";
  const total = sessions.length.toLocaleString("en");
  const day = state.day ? `, on ${date(state.day)}` : "";
  $("found").textContent = isFiltered() ? `${hits.length.toLocaleString("en")} of ${total}${day}${order}` : total;
  $("reset").hidden = !isFiltered();
  $("further").replaceChildren(...(isSearch && content.quoted < sessions.length ? searchFurther() : []));
}

function searchFurther() {
  const limit = `This page holds what was said in the latest ${counted(content.quoted, "session")}, and only the notes of older ones.`;
  const line = `hotctx search --all-projects -- ${shellWord($("query").value.trim())}`;
  return [make("p", { class: "quiet" }, limit), command(["Search all", line])];
}

function drawAside(id, items, facets) {
  const found = items.filter((item) => state.query.fits(`${item.text}\n${item.note ?? ""}`));
  list(id, found, { first: 4, draw: (item) => row(item, facets(item)), none: isFiltered() ? "None matches." : "None." });
  $(`${id}-aside`).textContent = found.length ? found.length.toLocaleString("en") : "";
}

function drawNext() {
  const project = projects[$("project").value] ?? content.here;
  const text = project.next && make("div", { class: "card" }, note(project.next));
  $("next-aside").textContent = `in ${project.name}`;
  $("next").replaceChildren(text || empty("Nothing."));
}

function update() {
  const text = $("query").value.trim();
  if (text && document.readyState === "loading") return whenLoaded(update);
  if (text) readSaid();
  const chosen = sessions.filter(isChosen);
  const isKnown = (pattern) => chosen.some(({ folded }) => pattern.test(folded));
  state.query = new Query(text, content.commonWords, isKnown);
  const { hits, isExact } = state.query.isEmpty ? { hits: chosen.map((document) => ({ document })) } : state.query.rank(chosen);
  Object.assign(state, { found: hits, isExact });
  writeAddress();
  drawChart();
  drawSessions();
  drawNext();
  const where = (item) => (item.project ? (projects[item.project]?.name ?? "another project") : "every project");
  drawAside("tasks", content.tasks.filter(isChosen), (task) => [date(task.at), where(task), task.branch, standing(task)]);
  for (const id of ["rules", "facts"]) {
    drawAside(id, content[id].filter(isInProject), (fact) => [date(fact.at), where(fact), ...fact.tags]);
  }
}

function reset() {
  for (const id of FIELDS) $(id).value = "";
  state.day = null;
  update();
}

// The address holds what is chosen, so a reload or a bookmark keeps it.

function writeAddress() {
  const chosen = [...FIELDS.map((id) => [id, $(id).value]), ["day", state.day && isoDate(state.day)]];
  const fragment = new URLSearchParams(chosen.filter(([, value]) => value)).toString();
  if (fragment !== location.hash.slice(1)) history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname);
}

function readAddress() {
  const chosen = new URLSearchParams(location.hash.slice(1));
  for (const id of FIELDS) {
    $(id).value = chosen.get(id) ?? "";
    if ($(id).selectedIndex < 0) $(id).value = ""; // The page was written anew, and no longer has it.
  }
  state.day = new Date(`${chosen.get("day")}T00:00`).getTime() || null;
  update();
}

// The keyboard

function moveFocus(elements, step) {
  const { activeElement } = document;
  const at = elements.indexOf(activeElement.closest("details")?.querySelector("summary") ?? activeElement);
  elements[at < 0 ? 0 : at + step]?.focus();
}

const focusOn = (id) => ($(id).querySelector("summary") ?? $(id)).focus();

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const rows = () => [...document.querySelectorAll("main summary, .more:not([hidden])")];
  if (key === "Escape") reset();
  else if (target === $("query") && (key === "Enter" || key === "ArrowDown")) {
    clearTimeout(typing);
    update();
    rows()[0]?.focus();
  } else if (target.matches("input, select")) return;
  else if (key === "/") {
    $("query").focus();
    $("query").select();
  } else if (key === "j" || key === "k") moveFocus(rows(), key === "j" ? 1 : -1);
  else if (key === "t") focusOn("tasks");
  else if (target.closest("#chart") && (key === "ArrowLeft" || key === "ArrowRight")) {
    moveFocus([...$("chart").querySelectorAll(":enabled")], key === "ArrowRight" ? 1 : -1);
  } else return;
  event.preventDefault();
}

let typing;
for (const session of sessions) session.days = new Map([...session.active, session.at].map((at) => [dayOf(at), at]));
$("query").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(update, 120);
};
$("project").onchange = $("agent").onchange = narrow.onchange = update;
$("earlier").onclick = () => drawChart(state.pagesBack + 1);
$("later").onclick = () => drawChart(state.pagesBack - 1);
$("reset").onclick = reset;
for (const button of document.querySelectorAll("nav button")) button.onclick = () => focusOn(button.value);
document.onkeydown = onKey;
onhashchange = readAddress;
readAddress();
