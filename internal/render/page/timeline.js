// A span is a time from start to end, in Unix milliseconds.
const spanOf = (element) => ({ start: Number(element.dataset.start), end: Number(element.dataset.end) });
const lengthOf = (span) => span.end - span.start;
const overlap = (a, b) => a.start <= b.end && b.start <= a.end;
const isWithin = (inner, outer) => outer.start <= inner.start && inner.end <= outer.end;
const isSampled = (mark) => mark.events.length < mark.count;
const cover = (spans) => ({ start: Math.min(...spans.map((s) => s.start)), end: Math.max(...spans.map((s) => s.end)) });

const SECOND = 1000;
const DAY = 86400 * SECOND;
const SHORTEST_VIEW = 2 * SECOND;
// In percent of a lane's width.
const THINNEST_MARK = 0.35;
// In pixels. A shorter drag is a click, and a click reaches marks this far away.
const SHORTEST_DRAG = 5;
const CLICK_REACH = 4;

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

function clock(time, withDate) {
  const iso = new Date(time).toISOString();
  return withDate ? iso.slice(0, 19).replace("T", " ") : iso.slice(11, 19);
}

// ticksOf returns a few round times within a span.
function ticksOf(span) {
  const most = 7;
  const steps = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200].map((n) => n * SECOND);
  const step = steps.find((s) => lengthOf(span) / s < most) ?? Math.ceil(lengthOf(span) / most / DAY) * DAY;
  const ticks = [];
  for (let time = Math.ceil(span.start / step) * step; time <= span.end; time += step) {
    const label = lengthOf(span) > DAY ? clock(time, true).slice(5, 16) : clock(time, false);
    ticks.push({ time, label });
  }
  return ticks;
}

// Timeline makes one chart zoom, and list the events of the marks that are chosen.
class Timeline {
  constructor(figure) {
    this.whole = spanOf(figure);
    this.view = this.whole;
    this.title = figure.querySelector("figcaption b");
    this.wholeTitle = this.title.textContent;
    this.plot = figure.querySelector(".plot");
    this.axis = figure.querySelector(".axis svg");
    this.list = figure.querySelector(".events");
    this.status = this.list.querySelector("summary span");
    this.wholeStatus = this.status.textContent;
    this.events = [...this.list.querySelectorAll("tbody tr")].map((row) => ({ ...spanOf(row), row, marks: row.dataset.marks.split(" ") }));
    this.lanes = [...figure.querySelectorAll(".lane:not(.axis)")].map((element) => this.addLane(element));
    this.marks = this.lanes.flatMap((lane) => lane.marks);
    this.chosen = [];
    this.addControls(figure.querySelector("figcaption"));
    this.addDragging();
    // After a drag or a click on a button, the focus is in no lane.
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape" && !document.querySelector("dialog[open]")) this.reset();
    });
  }

  addLane(element) {
    const svg = element.querySelector("svg");
    const figure = element.querySelector(".name small");
    const label = [element.querySelector(".name span").textContent, element.parentElement.dataset.node].filter(Boolean).join(" on ");
    const lane = { svg, figure, wholeFigure: figure.textContent, label, marks: [] };
    for (const rect of svg.querySelectorAll("rect")) {
      const events = this.events.filter((event) => event.marks.includes(rect.dataset.mark));
      const count = events.length + Number(rect.dataset.unlisted);
      lane.marks.push({ ...spanOf(rect), rect, events, count, longest: Number(rect.dataset.longest ?? 0) });
    }
    lane.marks.sort((a, b) => a.start - b.start);
    svg.setAttribute("tabindex", "0");
    svg.setAttribute("role", "application");
    svg.addEventListener("keydown", (event) => this.onKey(lane, event));
    return lane;
  }

  addControls(caption) {
    const hint = document.createElement("small");
    hint.textContent = "Drag to zoom, or click a mark. In a lane: ← → choose and pan, Shift extends, Enter zooms, Esc resets.";
    const buttons = document.createElement("span");
    buttons.className = "controls";
    buttons.append(
      makeButton("Zoom in", () => this.zoomBy(1 / 2)),
      makeButton("Zoom out", () => this.zoomBy(2)),
      makeButton("Reset", () => this.reset()),
    );
    caption.append(hint, buttons);
  }

  addDragging() {
    const band = document.createElement("div");
    band.className = "band";
    band.hidden = true;
    this.plot.append(band);
    let press = null;
    const endDrag = () => {
      press = null;
      band.hidden = true;
    };
    this.plot.addEventListener("pointerdown", (event) => {
      const svg = event.target.closest("svg");
      if (!svg || event.button !== 0) return;
      press = { x: event.clientX, lane: this.lanes.find((lane) => lane.svg === svg) };
      this.plot.setPointerCapture(event.pointerId);
    });
    this.plot.addEventListener("pointermove", (event) => {
      if (!press) return;
      const box = this.axis.getBoundingClientRect();
      const x = Math.min(Math.max(event.clientX, box.left), box.right);
      band.style.left = `${Math.min(press.x, x) - this.plot.getBoundingClientRect().left}px`;
      band.style.width = `${Math.abs(x - press.x)}px`;
      band.hidden = Math.abs(x - press.x) < SHORTEST_DRAG;
    });
    this.plot.addEventListener("pointerup", (event) => {
      if (!press) return;
      if (Math.abs(event.clientX - press.x) >= SHORTEST_DRAG) {
        this.zoomTo(this.spanBetween(Math.min(press.x, event.clientX), Math.max(press.x, event.clientX)));
      } else {
        this.chooseAt(press.lane, press.x);
      }
      endDrag();
    });
    this.plot.addEventListener("pointercancel", endDrag);
  }

  // spanBetween takes two positions in the window.
  spanBetween(left, right) {
    const box = this.axis.getBoundingClientRect();
    const timeAt = (x) => this.view.start + Math.min(Math.max((x - box.left) / box.width, 0), 1) * lengthOf(this.view);
    return { start: timeAt(left), end: timeAt(right) };
  }

  // chooseAt takes every mark under a click, also those that another covers. On the axis it takes those of every lane.
  chooseAt(lane, x) {
    const isUnder = (mark) => {
      const box = mark.rect.getBoundingClientRect();
      return overlap(mark, this.view) && box.left - CLICK_REACH <= x && x <= box.right + CLICK_REACH;
    };
    const marks = (lane?.marks ?? this.marks).filter(isUnder);
    this.anchor = marks[0];
    this.cursor = marks.at(-1);
    if (marks.length > 0) this.choose(marks, lane);
  }

  onKey(lane, event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const at = lane.marks.indexOf(this.cursor);
    const inView = lane.marks.filter((mark) => overlap(mark, this.view));
    const moveTo = (mark) => this.moveCursor(lane, mark, event.shiftKey && at >= 0);
    const focusLane = (step) => this.lanes[this.lanes.indexOf(lane) + step]?.svg.focus();
    // The arrows go through a mark that is longer than the view before they leave it.
    const current = inView.includes(this.cursor) ? this.cursor : inView.find((mark) => isWithin(this.view, mark));
    const mayPan = current !== undefined && !event.shiftKey;
    const next = at < 0 ? (inView[0] ?? lane.marks[0]) : lane.marks[at + 1];
    const previous = at < 0 ? (inView.at(-1) ?? lane.marks.at(-1)) : lane.marks[at - 1];
    const goesOnRight = mayPan && Math.min(current.end, this.whole.end) > Math.ceil(this.view.end);
    const goesOnLeft = mayPan && Math.max(current.start, this.whole.start) < Math.floor(this.view.start);
    const actions = {
      ArrowRight: () => (goesOnRight ? this.panWithin(current, 1) : moveTo(next)),
      ArrowLeft: () => (goesOnLeft ? this.panWithin(current, -1) : moveTo(previous)),
      Home: () => moveTo(lane.marks[0]),
      End: () => moveTo(lane.marks.at(-1)),
      ArrowDown: () => focusLane(1),
      ArrowUp: () => focusLane(-1),
      Enter: () => (at < 0 ? moveTo(inView[0]) : this.zoomToChosen()),
      "+": () => this.zoomBy(1 / 2),
      "-": () => this.zoomBy(2),
    };
    if (!Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  }

  moveCursor(lane, mark, extend) {
    if (!mark) return;
    this.cursor = mark;
    if (!extend) this.anchor = mark;
    const ends = [lane.marks.indexOf(this.anchor), lane.marks.indexOf(mark)].filter((i) => i >= 0);
    if (!overlap(mark, this.view)) {
      const nearestEnd = mark.start > this.view.end ? mark.start : mark.end;
      this.showAround({ start: nearestEnd, end: nearestEnd }, lengthOf(this.view));
    }
    this.choose(lane.marks.slice(Math.min(...ends), Math.max(...ends) + 1), lane);
  }

  // panWithin moves the view by half its length, later for a direction of 1 and earlier for -1.
  panWithin(mark, direction) {
    this.cursor = mark;
    this.anchor = mark;
    const step = (direction * lengthOf(this.view)) / 2;
    this.zoomTo({ start: this.view.start + step, end: this.view.end + step });
  }

  choose(marks, lane) {
    this.highlight(marks);
    const events = [...new Set(marks.flatMap((mark) => mark.events))];
    const when = this.describe(cover(marks));
    if (lane && marks.some(isSampled)) {
      const count = marks.reduce((sum, mark) => sum + mark.count, 0);
      this.showEvents(events, `${lane.label}: ${events.length.toLocaleString("en")} of ${plural(count)} ${when}`);
    } else {
      this.showEvents(events, `${lane?.label ?? "All lanes"}: ${plural(events.length)} ${when}${noteOn(marks)}`);
    }
  }

  highlight(marks) {
    this.chosen = marks;
    for (const mark of this.marks) mark.rect.classList.toggle("chosen", marks.includes(mark));
  }

  // zoomTo shows a span, and lists the events of every lane in it.
  zoomTo(span) {
    this.highlight([]);
    this.showAround(span, lengthOf(span));
    const events = this.events.filter((event) => overlap(event, this.view));
    const shown = this.marks.filter((mark) => overlap(mark, this.view));
    // An outage can go on for a while with no listed event. The events on either side then stand for it.
    const silent = shown.filter((mark) => !mark.events.some((event) => overlap(event, this.view)));
    const nearest = silent.flatMap((mark) => nearestEvents(mark, this.view));
    const lasting = this.lanes.flatMap((lane) => {
      const marks = lane.marks.filter((mark) => silent.includes(mark));
      return marks.length > 0 ? [`${lane.label} ${this.describe(cover(marks))}`] : [];
    });
    const count = events.length > 0 || lasting.length === 0 ? `: ${plural(events.length)}` : "";
    let status = `All lanes${count} ${this.describe(this.view)}`;
    if (lasting.length > 0) status += `, during: ${lasting.join(", ")}`;
    if (nearest.length > 0) status += ". Its nearest events are listed";
    this.showEvents([...events, ...nearest], status + noteOn(shown));
  }

  zoomToChosen() {
    const span = cover(this.chosen.length > 0 ? this.chosen : [this.cursor]);
    const margin = Math.max(lengthOf(span) / 4, SECOND);
    this.zoomTo({ start: span.start - margin, end: span.end + margin });
  }

  zoomBy(factor) {
    const around = this.chosen.length > 0 ? cover(this.chosen) : this.view;
    const middle = (around.start + around.end) / 2;
    const half = (lengthOf(this.view) * factor) / 2;
    this.zoomTo({ start: middle - half, end: middle + half });
  }

  reset() {
    this.highlight([]);
    this.cursor = undefined;
    this.view = this.whole;
    this.draw();
    this.showEvents(this.events, this.wholeStatus);
    this.list.open = false;
  }

  // showAround centres a view of about this length on a span, within the whole.
  showAround(span, wanted) {
    const length = Math.min(Math.max(wanted, SHORTEST_VIEW), lengthOf(this.whole));
    const centred = (span.start + span.end - length) / 2;
    const start = Math.min(Math.max(centred, this.whole.start), this.whole.end - length);
    this.view = { start, end: start + length };
    this.draw();
  }

  draw() {
    const percentAt = (time) => Math.min(Math.max((100 * (time - this.view.start)) / lengthOf(this.view), 0), 100);
    for (const mark of this.marks) {
      const x = Math.min(percentAt(mark.start), 100 - THINNEST_MARK);
      mark.rect.setAttribute("x", `${x}%`);
      mark.rect.setAttribute("width", `${Math.max(percentAt(mark.end) - x, THINNEST_MARK)}%`);
      mark.rect.classList.toggle("outside", !overlap(mark, this.view));
    }
    for (const line of this.plot.querySelectorAll("line.change")) {
      const time = Number(line.dataset.start);
      for (const end of ["x1", "x2"]) line.setAttribute(end, `${percentAt(time)}%`);
      line.classList.toggle("outside", !overlap({ start: time, end: time }, this.view));
    }
    const isZoomed = lengthOf(this.view) < lengthOf(this.whole);
    this.title.textContent = isZoomed ? `Zoomed in, ${this.describe(this.view)}` : this.wholeTitle;
    for (const lane of this.lanes) {
      lane.figure.textContent = isZoomed ? figureOf(lane, this.view) : lane.wholeFigure;
      lane.svg.setAttribute("aria-label", `${lane.label}: ${lane.figure.textContent}`);
    }
    const ticks = ticksOf(this.view)
      .map((tick) => ({ ...tick, percent: percentAt(tick.time) }))
      .filter((tick) => tick.percent >= 4 && tick.percent <= 96);
    for (const lane of this.lanes) {
      const lines = ticks.map((tick) => svgElement("line", { x1: `${tick.percent}%`, x2: `${tick.percent}%`, y1: "-20%", y2: "120%" }));
      lane.svg.querySelector(".ticks").replaceChildren(...lines);
    }
    const labels = ticks.map((tick) => {
      const text = svgElement("text", { x: `${tick.percent}%`, y: 16 });
      text.textContent = tick.label;
      return text;
    });
    this.axis.querySelector(".ticks").replaceChildren(...labels);
  }

  showEvents(events, status) {
    const shown = new Set(events);
    for (const event of this.events) event.row.hidden = !shown.has(event);
    this.status.textContent = status;
    this.list.open = true;
    this.list.querySelector(".scroll").scrollTop = 0;
  }

  describe(span) {
    const withDate = Math.floor(this.whole.start / DAY) !== Math.floor(this.whole.end / DAY);
    const [start, end] = [clock(span.start, withDate), clock(span.end, withDate)];
    return start === end ? `at ${start}` : `from ${start} to ${end}`;
  }
}

// figureOf sums up what a lane has within a view.
function figureOf(lane, view) {
  const marks = lane.marks.filter((mark) => overlap(mark, view));
  const longest = marks.toSorted((a, b) => b.longest - a.longest)[0];
  if (longest?.rect.dataset.figure) return longest.rect.dataset.figure;
  const countIn = (mark) => (isSampled(mark) ? mark.count : mark.events.filter((event) => overlap(event, view)).length);
  const count = marks.reduce((sum, mark) => sum + countIn(mark), 0);
  const isExact = marks.every((mark) => !isSampled(mark) || isWithin(mark, view));
  return (isExact ? "" : "at most ") + (["none", "once", "twice"][count] ?? `${count.toLocaleString("en")} times`);
}

// nearestEvents returns a mark's last event before a view, and its first one after.
function nearestEvents(mark, view) {
  const before = mark.events.findLast((event) => event.end < view.start);
  const after = mark.events.find((event) => event.start > view.end);
  return [before, after].filter((event) => event !== undefined);
}

function noteOn(marks) {
  return marks.some(isSampled) ? "; dense marks list only some of theirs" : "";
}

function plural(count) {
  return count === 1 ? "1 event" : `${count.toLocaleString("en")} events`;
}

for (const figure of document.querySelectorAll(".chart")) new Timeline(figure);
