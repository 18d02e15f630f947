// The chart of nuclides, and the table of one nuclide's values beside it.

const SIGNED = [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]];
const CLIPPED = 0.005; // the share at each end that lies beyond the colour scale
const CHOSEN = "#e6007e";

// What the colours can stand for.
const VIEWS = {
  prediction: { label: (text) => text, of: (row, q, i) => row.value(q, i) },
  uncertainty: { label: (text) => `1σ of ${text}`, of: (row, q, i) => row.sigma(q, i) },
  "measured − predicted": {
    label: (text) => `${text}, measured − predicted`,
    of: (row, q, i) => measured.value(q, i) - row.value(q, i),
    isSigned: true,
    remark:
      "Residuals on masses that a model was trained on or fitted to show the fit, not the " +
      "error of a prediction: for that, read the leaderboards.",
  },
};

const nuclideTitle = (i) => `${nuclideName(i)} (Z = ${Z[i]}, N = ${N[i]})`;

function hoverText({ row, quantity }, i) {
  const lines = Object.entries({ [quantity.label]: row, measured })
    .filter(([, source]) => exists(source.value(quantity, i)))
    .map(([label, source]) => literal(`${label}: ${withError(source, quantity, i)} MeV`));
  return [`<b>${nuclideTitle(i)}</b>`, ...lines].join("<br>");
}

function showValues({ row, quantity }, i) {
  // The reader's own measurement, where there is one, comes before the edition's.
  const sets = measurements.filter(({ kind }) => kind !== "estimated").reverse();
  const lines = quantities.map((q) => {
    const set = sets.find((source) => exists(source.value(q, i))) ?? measured;
    const known = withError(set, q, i) + (set === measured ? "" : " ★");
    const cells = [element("th", [q.label], { scope: "row", title: q.description })];
    cells.push(element("td", [withError(row, q, i)]), element("td", [known], { title: set.name }));
    return element("tr", cells, { className: q === quantity ? "chosen" : "" });
  });
  byId("values").caption.textContent = nuclideTitle(i);
  byId("values").tBodies[0].replaceChildren(...lines);
}

function outline() {
  const [x, y] = [[], []];
  for (const i of nuclides.filter(isMeasured)) {
    for (const [dz, dn] of [[0, 1], [0, -1], [1, 0], [-1, 0]]) {
      if (isMeasured(nuclideAt(Z[i] + dz, N[i] + dn))) continue;
      x.push(N[i] + (dn - dz) / 2, N[i] + (dn + dz) / 2, null);
      y.push(Z[i] + (dz - dn) / 2, Z[i] + (dz + dn) / 2, null);
    }
  }
  const line = { color: "black", width: narrow.matches ? 0.5 : 1 };
  return { x, y, name: literal(measured.name), mode: "lines", line, hoverinfo: "skip" };
}

function colourScale(values, isSigned) {
  const sorted = Float64Array.from(values).sort();
  const [low, high] = [CLIPPED, 1 - CLIPPED].map((q) => sorted[Math.floor(q * sorted.length)] ?? 0);
  const reach = Math.max(-low, high);
  return isSigned
    ? { colorscale: SIGNED, zmin: -reach, zmax: reach }
    : { colorscale: "Viridis", zmin: low, zmax: high };
}

// The region that the reader has zoomed to, as long as it is wanted.
function keptRange(name) {
  const now = byId("chart").layout?.[name];
  return now?.autorange === false ? { autorange: false, range: now.range } : { autorange: true };
}

function drawChart(choice) {
  const { row, quantity, view, nuclide } = choice;
  const values = nuclides.map((i) => view.of(row, quantity, i));
  const present = nuclides.filter((i) => exists(values[i]));
  const inSight = nuclides.filter((i) => exists(values[i]) || isMeasured(i));
  const [top, right] = [Z, N].map((a) => inSight.reduce((most, i) => Math.max(most, a[i]), 0) + 3);
  const grid = (cell) => {
    const cells = Array.from({ length: top }, () => Array(right).fill(null));
    for (const i of present) cells[Z[i]][N[i]] = cell(i);
    return cells;
  };
  const width = byId("chart").clientWidth - 50;
  const height = Math.round(Math.min(Math.max((width * top) / right, 220), 520));
  const heatmap = {
    type: "heatmap",
    z: grid((i) => values[i]),
    text: grid((i) => hoverText(choice, i)),
    hoverinfo: narrow.matches ? "none" : "text", // on a phone the box would hide the chart
    hoverongaps: false,
    colorbar: {
      title: { text: literal(`${view.label(quantity.label)} (MeV)`), side: "bottom" },
      orientation: "h",
      thickness: 10,
      len: narrow.matches ? 1 : 0.6,
      y: -44 / height,
      yanchor: "top",
      ypad: 0,
    },
    ...colourScale(present.map((i) => values[i]), view.isSigned),
  };
  const mark = {
    name: nuclideName(nuclide),
    x: [N[nuclide]],
    y: [Z[nuclide]],
    mode: "markers",
    marker: { symbol: "circle-open", size: 13, color: CHOSEN, line: { width: 2.5 } },
    hoverinfo: "skip",
  };
  const lack = `${row.name} has no ${byId("view").value} for ${quantity.label}.`;
  const leftOut =
    `The error bars of ${row.name} are left out, to save time. ` +
    `For them, make the report with --model ${row.model}, or with --all-errors.`;
  byId("chart-message").textContent = row.errorsLeftOut ? leftOut : present.length ? "" : lack;
  byId("chart-note").textContent = `${row.notes} ${view.remark ?? ""}`;
  return draw(byId("chart"), [heatmap, outline(), mark], {
    height,
    title: row.name,
    margin: { l: 40, b: 106 },
    xaxis: axis("Neutron number N", { showgrid: false, ...keptRange("xaxis") }),
    yaxis: axis("Proton number Z", { showgrid: false, ...keptRange("yaxis") }),
    shapes: [...magicLines("x", 0, right), ...magicLines("y", 0, top)],
    plot_bgcolor: "#dbdbdb",
    dragmode: byId("chart").layout?.dragmode ?? (narrow.matches ? false : "zoom"),
  });
}
