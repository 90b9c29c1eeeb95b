// Draws the page from its content. Stored text only ever becomes a text node or an attribute's value.

const $ = (id) => document.getElementById(id);
const content = JSON.parse($("content").textContent);
const { projects, agents, sessions } = content;
const narrow = matchMedia("(max-width: 60rem)");
const state = { query: new Query("", []), day: null, pagesBack: 0, found: [], isExact: true };

const format = (options) => new Intl.DateTimeFormat("en-GB", options).format;
const longDate = format({ weekday: "long", day: "numeric", month: "long", year: "numeric" });
const date = format({ day: "numeric", month: "short", year: "numeric" });
const shortDate = format({ day: "numeric", month: "short" });
const clock = format({ hour: "2-digit", minute: "2-digit" });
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

function command([label, line]) {
  const code = make("code", {}, line);
  const button = make("button", { type: "button", "aria-label": `Copy the command: ${label}` }, "Copy");
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(line);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  return make("div", { class: "command" }, make("span", {}, label), code, button);
}

const agentTag = (agent) => agent && make("span", { "data-agent": agent }, agents[agent] ?? agent);
const statusTag = (status) => status && make("span", { class: "status", "data-status": status }, status);
const empty = (text) => make("p", { class: "empty" }, text);

function row(item, facets, excerpt) {
  const meta = facets.filter(Boolean).map((each) => (each instanceof Node ? each : make("bdi", {}, each)));
  const title = make("span", { class: "title", dir: "auto" }, marked(item.text));
  const isGone = item.note && projects[item.project].isGone;
  const warning = isGone && make("p", { class: "quiet" }, "These commands need the project's folder, which is gone.");
  const earlier = item.earlier ?? [];
  const names = earlier.map((task) => make("span", { class: "before", dir: "auto" }, make("b", {}, "Before: "), marked(task.text)));
  const parts = [item, ...earlier].flatMap((task) => [task.note && note(task.note), ...task.commands.map(command)]);
  return make(
    "details",
    {},
    make("summary", {}, title, names, make("span", { class: "meta" }, meta), excerpt),
    make("div", { class: "body" }, parts, warning),
  );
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
    const notes = [session, ...session.earlier].flatMap((task) => [["", task.text], ["Note", task.note]]);
    session.passages = [...notes, ...(said[i] ?? []), ["", place]];
    session.folded = fold(session.passages.map(([, text]) => text).join("\n"));
  });
}

function excerptOf({ document: session, line }) {
  for (const [speaker, text] of session.passages) {
    const lines = text.split("\n");
    if (line < lines.length) {
      return speaker && make("span", { class: "excerpt" }, make("b", {}, `${speaker}: `), marked(lines[line]));
    }
    line -= lines.length;
  }
}

// Sections

function drawChart() {
  const span = narrow.matches ? 28 : 84;
  const byDay = new Map();
  for (const { document: { day, agent } } of state.found) byDay.set(day, [...(byDay.get(day) ?? []), agent]);
  const latest = byDay.size ? Math.max(...byDay.keys()) : dayOf(Date.now());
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
    const bar = make("button", { title, "aria-label": title, "aria-pressed": day === state.day, tabindex: -1 }, parts);
    bar.disabled = !worked.length;
    bar.onclick = () => {
      state.day = state.day === day ? null : day;
      for (const each of bars) each.setAttribute("aria-pressed", each === bar && state.day === day);
      drawSessions();
    };
    return bar;
  });
  bars.findLast((bar) => !bar.disabled)?.setAttribute("tabindex", 0);
  const shown = days.flatMap((day) => byDay.get(day) ?? []);
  const summary = `${counted(shown.length, "session")} in the ${span / 7} weeks to ${date(days.at(-1))}`;
  $("legend").replaceChildren(make("span", {}, summary), ...[...new Set(shown)].sort().filter(Boolean).map(agentTag));
  $("chart").replaceChildren(...bars);
  $("peak").textContent = peak;
  $("axis").replaceChildren(...days.filter((_, i) => i % 7 === 0).map((day) => make("span", {}, shortDate(day))));
  $("earlier").disabled = Math.min(...byDay.keys()) >= days[0];
  $("later").disabled = !state.pagesBack;
}

function drawSessions() {
  const isSearch = !state.query.isEmpty;
  const hits = state.found.filter((hit) => !state.day || hit.document.day === state.day);
  list("sessions", hits, {
    first: narrow.matches ? 8 : 30,
    heading: (hit) => (isSearch ? "" : longDate(hit.document.day)),
    draw: (hit) => {
      const { at, project, branch, agent, status } = hit.document;
      const facets = [(isSearch ? date : clock)(at), projects[project].name, branch, agentTag(agent), statusTag(status)];
      return row(hit.document, facets, isSearch && excerptOf(hit));
    },
    none: sessions.length ? "No session matches." : "No sessions yet. “hotctx import --all” takes in earlier ones.",
  });
  if (!isSearch) $("sessions").querySelector("details")?.setAttribute("open", "");
  const order = isSearch && hits.length ? (state.isExact ? ", the best first" : " with some of the words") : "";
  const total = sessions.length.toLocaleString("en");
  $("found").textContent = isFiltered() ? `${hits.length.toLocaleString("en")} of ${total}${order}` : total;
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
  const project = projects[$("project").value || content.here];
  const text = project?.next && make("div", { class: "card" }, note(project.next));
  $("next-aside").textContent = project ? `in ${project.name}` : "";
  $("next").replaceChildren(text || empty("Nothing."));
}

function update() {
  const isLoading = document.readyState === "loading";
  if (isLoading && $("query").value) return document.addEventListener("DOMContentLoaded", update);
  state.query = new Query($("query").value, content.commonWords);
  const chosen = sessions.filter(isChosen);
  if (!state.query.isEmpty) readSaid();
  const { hits, isExact } = state.query.isEmpty ? { hits: chosen.map((document) => ({ document })) } : state.query.rank(chosen);
  Object.assign(state, { found: hits, isExact, day: null, pagesBack: 0 });
  drawChart();
  drawSessions();
  drawNext();
  const where = (item) => (item.project ? (projects[item.project]?.name ?? "another project") : "every project");
  drawAside("tasks", content.tasks.filter(isChosen), (task) => [date(task.at), where(task), task.branch, statusTag(task.status)]);
  for (const id of ["rules", "facts"]) {
    drawAside(id, content[id].filter(isInProject), (fact) => [date(fact.at), where(fact), ...fact.tags]);
  }
}

function reset() {
  for (const id of ["query", "project", "agent"]) $(id).value = "";
  update();
}

// The keyboard

function moveFocus(elements, step) {
  const at = elements.findIndex((each) => each === document.activeElement);
  elements[at < 0 ? 0 : at + step]?.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const { key, target } = event;
  const rows = () => [...document.querySelectorAll("main summary, .more:not([hidden])")];
  if (key === "Escape") reset();
  else if (target === $("query") && (key === "Enter" || key === "ArrowDown")) {
    clearTimeout(typing);
    update();
    moveFocus(rows(), 0);
  } else if (target.matches("input, select")) return;
  else if (key === "/") {
    $("query").focus();
    $("query").select();
  } else if (key === "j" || key === "k") moveFocus(rows(), key === "j" ? 1 : -1);
  else if (target.closest("#chart") && (key === "ArrowLeft" || key === "ArrowRight")) {
    moveFocus([...$("chart").querySelectorAll(":enabled")], key === "ArrowRight" ? 1 : -1);
  } else return;
  event.preventDefault();
}

function turnChart(pages) {
  state.pagesBack += pages;
  drawChart();
}

let typing;
for (const session of sessions) session.day = dayOf(session.at);
$("query").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(update, 120);
};
$("project").onchange = $("agent").onchange = narrow.onchange = update;
$("earlier").onclick = () => turnChart(1);
$("later").onclick = () => turnChart(-1);
$("reset").onclick = reset;
document.onkeydown = onKey;
update();
