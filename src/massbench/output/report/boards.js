// Each leaderboard: its answer as a picture, and below that all its rows as a table.

const CAPTION = "Lower is better. Numbers in brackets are ranks; bars are 95% bootstrap intervals.";
const ROW_HEIGHT = 22; // pixels

const shortened = (name, most) => (name.length > most ? `${name.slice(0, most - 1)}…` : name);

// Points are { name, value, low, high, line }, and are drawn on their line of a list of names.
function drawList(node, board, names, groups) {
  const traces = groups.map(({ name, points, marker, bars }) => ({
    name: literal(name),
    x: points.map((point) => point.value),
    y: points.map((point) => point.line),
    text: points.map((point) => `${literal(point.name)}<br>${literal(point.summary)}`),
    error_x: {
      visible: Boolean(bars),
      array: points.map(({ value, high }) => (high ?? value) - value),
      arrayminus: points.map(({ value, low }) => value - (low ?? value)),
      color: marker.color,
      thickness: 1.5,
      width: 0,
    },
    mode: "markers",
    marker: { ...marker, size: 9 },
    hoverinfo: "text",
  }));
  return draw(node, traces.filter((trace) => trace.x.length), {
    height: ROW_HEIGHT * (names.length + 0.5),
    xaxis: axis(literal(board.axis), { rangemode: "tozero" }),
    yaxis: axis("", {
      tickvals: names.map((_, line) => line),
      ticktext: names.map((name) => literal(shortened(name, narrow.matches ? 22 : 48))),
      range: [names.length - 0.3, -0.7],
      fixedrange: true,
    }),
  });
}

function drawLeaders(node, board) {
  const shown = board.points.slice(0, content.leaders).map((point, line) => ({ ...point, line }));
  const markers = [
    { color: content.colours[1], symbol: "diamond" },
    { color: content.colours[0] },
    { color: GREY, symbol: "circle-open" },
  ];
  const groups = content.standings.map((name, i) => {
    return { name, points: shown.filter((p) => p.standing === name), marker: markers[i], bars: true };
  });
  return drawList(node, board, shown.map(({ name, place }) => `${name} (${place})`), groups);
}

// Only ranked rows, since they alone are scored on the same nuclei.
function drawLearners(node, board) {
  const ranked = board.points.filter((point) => point.ranked);
  const [models, learners] = ["model", "learner"].map((key) => [
    ...new Set(ranked.map((point) => point[key])),
  ]);
  const groups = learners.sort().map((name, i) => ({
    name,
    points: ranked
      .filter((point) => point.learner === name)
      .map((point) => ({ ...point, line: models.indexOf(point.model) })),
    marker: style(i).marker,
  }));
  return drawList(node, board, models, groups);
}

// Empty cells go last in both directions.
function compareCells(a, b, sign) {
  if (a === null || b === null) return (a === null) - (b === null);
  return sign * (typeof a === "string" ? a.localeCompare(b) : a - b);
}

function sortableTable({ headers, rows }) {
  const lines = rows.map((cells) => {
    const className = cells[0][1] === null ? "unranked" : "";
    return { cells, node: element("tr", cells.map(([t]) => element("td", [t])), { className }) };
  });
  const body = element("tbody", lines.map((line) => line.node));
  const heads = headers.map(([header, title], column) => {
    const head = element("th", [element("button", [header])], { scope: "col", title });
    head.onclick = () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const order = (a, b) => compareCells(a.cells[column][1], b.cells[column][1], sign);
      body.append(...[...lines].sort(order).map((line) => line.node));
    };
    return head;
  });
  heads[0].setAttribute("aria-sort", "ascending");
  return element("table", [element("thead", [element("tr", heads)]), body]);
}

function allRows(board) {
  const table = sortableTable(board);
  const search = element("input", [], { type: "search", placeholder: "model or learner" });
  search.oninput = () => filter(search, table.tBodies[0].rows, (row) => row.cells[1].textContent);
  const key = board.headers.map(([header, meaning]) => meaning && `${header}: ${meaning}`);
  return element("details", [
    element("summary", [`Every row (${board.rows.length}) with all its scores`]),
    element("p", [element("label", ["Find ", search]), " Choose a heading to sort by it."]),
    element("div", [table], { className: "scroll" }),
    ...paragraphs([`${key.filter(Boolean).join("; ")}.`, ...board.closing], "note"),
  ]);
}

// Adds the board to the page, and gives the function that draws its picture.
function addBoard(board) {
  const node = element("div", [], { className: "plot" });
  const views = { "the leading rows": drawLeaders };
  const ranked = board.points.filter((point) => point.ranked);
  if (ranked.length > content.leaders) views["each model by learner"] = drawLearners;
  const view = element("select");
  offer(view, Object.keys(views));
  const redraw = () => board.points.length && views[view.value](node, board);
  view.onchange = redraw;
  byId("boards").append(
    element("article", [
      element("h3", [board.name]),
      ...paragraphs([board.heading], "note"),
      ...paragraphs([board.verdict]),
      node,
      element("label", ["Show ", view], { hidden: view.length < 2 }),
      ...paragraphs([CAPTION, ...board.notes], "note"),
      allRows(board),
    ]),
  );
  return redraw;
}
