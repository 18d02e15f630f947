// A board's error for each group of test nuclei, for the rows that the reader ticks.

const TICKED_AT_FIRST = 5;
const brokenDown = content.boards.filter((board) => board.breakdowns.length);
const ticked = new Map(); // a row's name: the index of its style, which it keeps while it is shown
let isReadersChoice = false;

function tick(name) {
  const taken = new Set(ticked.values());
  let index = 0;
  while (taken.has(index)) index++;
  ticked.set(name, index);
}

const chosenBoard = () => brokenDown.find((board) => board.name === byId("test").value);
const chosenBreakdown = () => chosenBoard().breakdowns.find((b) => b.name === byId("group").value);

function drawCurves() {
  const { axis: text, isOrdered, labels, curves } = chosenBreakdown();
  const shown = curves.filter(({ name }) => ticked.has(name));
  const traces = shown.map(({ name, n, ranked, values, counts }) => ({
    name: literal(name) + (n ? ` (n = ${n})` : "") + (ranked ? "" : ", not ranked"),
    x: isOrdered ? labels : labels.map(literal),
    y: values,
    customdata: counts,
    hovertemplate: `%{x}: %{y:.3f} MeV${n ? " on %{customdata} nuclei" : ""}`,
    mode: isOrdered ? "lines+markers" : "markers",
    ...style(ticked.get(name)),
  }));
  if (!isOrdered) for (const trace of traces) trace.marker.size = 9;
  byId("curves-message").textContent = shown.length ? "" : "Tick a row to draw it.";
  return draw(byId("curves"), traces, {
    height: narrow.matches ? 260 : 360,
    title: chosenBoard().name,
    xaxis: axis(literal(text), { type: isOrdered ? "linear" : "category" }),
    yaxis: axis(literal(chosenBoard().axis), { rangemode: "tozero" }),
    scattermode: isOrdered ? "overlay" : "group",
    scattergap: 0.5,
    legend: { ...LEGEND, itemclick: false, itemdoubleclick: false },
  });
}

function checkbox({ name }) {
  const box = element("input", [], { type: "checkbox", checked: ticked.has(name) });
  box.onchange = () => {
    isReadersChoice = true;
    box.checked ? tick(name) : ticked.delete(name);
    drawCurves();
  };
  return element("label", [box, name]);
}

const findRows = () => filter(byId("find"), byId("rows").children, (row) => row.textContent);

function listCurves() {
  offer(byId("group"), chosenBoard().breakdowns.map(({ name }) => name));
  const { curves } = chosenBreakdown();
  if (!isReadersChoice) {
    ticked.clear();
    for (const { name } of curves.slice(0, TICKED_AT_FIRST)) tick(name);
  }
  byId("curves-note").textContent = chosenBoard().heading;
  byId("rows").replaceChildren(...curves.map(checkbox));
  findRows();
  return drawCurves();
}

function startCurves() {
  const steps = (board) => board.breakdowns[0].labels.length;
  const longest = brokenDown.reduce((a, b) => (steps(b) > steps(a) ? b : a));
  offer(byId("test"), brokenDown.map(({ name }) => name), longest.name);
  byId("test").onchange = byId("group").onchange = listCurves;
  byId("find").oninput = findRows;
  byId("untick").onclick = () => {
    isReadersChoice = true;
    ticked.clear();
    listCurves();
  };
  return listCurves;
}
