// The leaderboards, and their curves against distance.

const CURVES_SHOWN = 6;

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
  const heads = headers.map((header, column) => {
    const head = element("th", [element("button", [header])], { scope: "col" });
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

function showBoard(board) {
  byId("boards").append(
    element("article", [
      element("h3", [board.name]),
      ...paragraphs(board.opening),
      element("div", [sortableTable(board)], { className: "scroll" }),
      ...paragraphs([...board.closing, board.key], "note"),
    ]),
  );
}

function showCurves(board) {
  const node = element("div", [], { className: "plot" });
  byId("curves").append(...paragraphs([`${board.name}, ${board.opening[0]}`]), node);
  const traces = board.curves.map(({ name, n, ranked, steps }, i) => ({
    name: `${literal(name)} (n = ${n}${ranked ? "" : ", not ranked"})`,
    x: steps.map((step) => step.distance),
    y: steps.map((step) => step.rms),
    customdata: steps.map((step) => step.n),
    hovertemplate: "%{y:.3f} MeV on %{customdata} nuclei at distance %{x}",
    mode: "lines+markers",
    marker: { size: 4 },
    line: {
      color: COLOURS[i % COLOURS.length],
      dash: DASHES[(i + Math.floor(i / COLOURS.length)) % DASHES.length],
    },
    visible: i < CURVES_SHOWN || "legendonly",
  }));
  return draw(node, traces, {
    showlegend: true,
    xaxis: axis("Distance from the nearest measured isotope (neutrons)"),
    yaxis: axis("Rms deviation (MeV)", { rangemode: "tozero" }),
  });
}
