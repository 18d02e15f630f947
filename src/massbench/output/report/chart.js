// The chart of nuclides, its pickers, and the chain through the nuclide that was clicked.

const SIGNED = [[0, "#2166ac"], [0.5, "#f7f7f7"], [1, "#b2182b"]];
const CLIPPED = 0.005; // the share at each end that lies beyond the colour scale
const shown = { chart: null, masses: null, z: 50, n: 82 };

const orNull = (value) => (Number.isNaN(value) ? null : value);
const upTo = (last) => Array.from({ length: last + 1 }, (_, i) => i);
const greatest = (nuclides, i) => nuclides.reduce((most, nuclide) => Math.max(most, nuclide[i]), 0);
const nuclideName = (z, n) => (z === 0 && n === 1 ? "n" : `${z + n}${physics.elements[z]}`);

function hoverText(z, n) {
  const line = (label, value, sigma = NaN) => {
    const error = sigma > 0 ? ` ± ${sigma < 0.001 ? "&lt;0.001" : sigma.toFixed(3)}` : "";
    const figure = value.toFixed(3).replace("-0.000", "0.000");
    return Number.isNaN(value) ? [] : [`${label}: ${figure}${error} MeV`];
  };
  const { masses } = shown;
  const others = Object.keys(QUANTITIES).filter((key) => key !== "mass_excess" && key !== "sigma");
  return [
    `<b>${nuclideName(z, n)}</b> (Z = ${z}, N = ${n})`,
    ...line("Mass excess", massExcess(masses, z, n), masses.sigma(z, n)),
    ...line("Measured mass excess", massExcess(measured, z, n), measured.sigma(z, n)),
    ...others.flatMap((key) => line(QUANTITIES[key].label, QUANTITIES[key].of(masses, z, n))),
  ].join("<br>");
}

function outline() {
  const [x, y] = [[], []];
  for (const [z, n] of measured.nuclides) {
    for (const [dz, dn] of [[0, 1], [0, -1], [1, 0], [-1, 0]]) {
      if (!Number.isNaN(measured.energy(z + dz, n + dn))) continue;
      x.push(n + (dn - dz) / 2, n + (dn + dz) / 2, null);
      y.push(z + (dz - dn) / 2, z + (dz + dn) / 2, null);
    }
  }
  const name = `measured in ${literal(content.data)}`;
  return { x, y, name, mode: "lines", line: { color: "black", width: 1 }, hoverinfo: "skip" };
}

function magicLines(along, first, last) {
  const across = along === "x" ? "y" : "x";
  return physics.magic
    .filter((number) => first <= number && number <= last)
    .map((number) => ({
      type: "line",
      [`${along}0`]: number,
      [`${along}1`]: number,
      [`${across}ref`]: `${across} domain`,
      [`${across}0`]: 0,
      [`${across}1`]: 1,
      line: { color: "#777", width: 1, dash: "dot" },
    }));
}

function drawChart() {
  const key = byId("quantity").value;
  const { label, of } = QUANTITIES[key];
  const { masses } = shown;
  const present = masses.nuclides.filter(([z, n]) => !Number.isNaN(of(masses, z, n)));
  const [top, right] = [0, 1].map((i) => greatest([...present, ...measured.nuclides], i) + 3);
  const grid = (cell) => upTo(top).map((z) => upTo(right).map((n) => cell(z, n)));
  const values = grid((z, n) => orNull(of(masses, z, n)));
  const sorted = present.map(([z, n]) => values[z][n]).sort((a, b) => a - b);
  const [low, high] = [CLIPPED, 1 - CLIPPED].map((q) => sorted[Math.floor(q * sorted.length)] ?? 0);
  const reach = Math.max(-low, high);
  const heatmap = {
    type: "heatmap",
    z: values,
    text: grid((z, n) => (values[z][n] === null ? "" : hoverText(z, n))),
    hoverinfo: "text",
    hoverongaps: false,
    colorbar: { title: { text: `${label} (MeV)`, side: "right" }, thickness: 16 },
    ...(key === "residual"
      ? { colorscale: SIGNED, zmin: -reach, zmax: reach }
      : { colorscale: "Viridis", zmin: low, zmax: high }),
  };
  const remark = !present.length
    ? `${shown.chart.name} gives no values of this quantity.`
    : key === "residual"
      ? "Residuals on masses that a model was trained on or fitted to show the fit, not the " +
        "error of a prediction: for that, read the leaderboards."
      : "";
  byId("chart-note").textContent = `${shown.chart.notes} ${remark}`;
  const plain = { showgrid: false, zeroline: false, constrain: "domain" };
  return draw(byId("chart"), [heatmap, outline()], {
    title: { text: literal(shown.chart.name) },
    xaxis: axis("Neutron number N", { ...plain, range: [-0.5, right] }),
    yaxis: axis("Proton number Z", { ...plain, range: [-0.5, top], scaleanchor: "x" }),
    shapes: [...magicLines("x", 0, right), ...magicLines("y", 0, top)],
    plot_bgcolor: "#dbdbdb",
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", bgcolor: "transparent" },
    uirevision: `${top},${right}`,
  });
}

function drawChain() {
  const { masses, z, n } = shown;
  const isotopes = byId("direction").value === "z";
  const key = byId("quantity").value;
  const all = [...masses.nuclides, ...measured.nuclides];
  const at = (x) => (isotopes ? [z, x] : [x, n]);
  const held = all.filter(([a, b]) => (isotopes ? a === z : b === n)).map((p) => p[+isotopes]);
  const x = upTo(Math.max(0, ...held)).slice(Math.min(...held));
  const column = (of) => x.map((i) => orNull(of(...at(i))));

  // Masses span too much for their differences to show, so they are drawn less the model's.
  const relative = !(key in physics.differences);
  const { label, of } = QUANTITIES[key];
  const value = relative ? (from, ...p) => massExcess(from, ...p) - massExcess(masses, ...p) : of;
  const common = { x, hovertemplate: "%{text}: %{y:.3f} MeV" };
  common.text = x.map((i) => nuclideName(...at(i)));
  const edge = { x, mode: "lines", line: { width: 0 }, hoverinfo: "skip", showlegend: false };
  const band = [
    { ...edge, y: column((...p) => -masses.sigma(...p)) },
    { ...edge, y: column(masses.sigma), fill: "tonexty", fillcolor: `${COLOURS[0]}33` },
  ];
  const model = {
    ...common,
    name: literal(shown.chart.name),
    y: column((...p) => value(masses, ...p)),
    mode: "lines+markers",
    marker: { size: 3 },
    line: { color: COLOURS[0] },
  };
  const data = {
    ...common,
    name: `${literal(content.data)}, measured`,
    y: column((...p) => value(measured, ...p)),
    error_y: { visible: relative, array: column(measured.sigma), thickness: 1, width: 0 },
    mode: "markers",
    marker: { color: "black", size: 6 },
  };
  const title = isotopes ? `${physics.elements[z]} isotopes (Z = ${z})` : `N = ${n} isotones`;
  return draw(byId("chain"), [...(relative ? band : []), model, data], {
    title: { text: title },
    xaxis: axis(isotopes ? "Neutron number N" : "Proton number Z", { zeroline: false }),
    yaxis: axis(`${relative ? "Mass − predicted mass" : label} (MeV)`),
    shapes: magicLines("x", x[0], x.at(-1)),
  });
}

// Keeps the choice that was made, if it is still offered.
function offer(select, names) {
  const chosen = select.value;
  select.replaceChildren(...[...new Set(names)].sort().map((name) => new Option(name, name)));
  select.value = names.includes(chosen) ? chosen : names[0];
}

async function pick() {
  const charts = content.charts.filter((chart) => chart.model === byId("model").value);
  offer(byId("learner"), charts.map((chart) => chart.learner));
  const chart = charts.find(({ learner }) => learner === byId("learner").value);
  const masses = await unpack(chart.masses);
  // A later choice may have been made while this one was unpacked.
  if (chart.model !== byId("model").value || chart.learner !== byId("learner").value) return;
  Object.assign(shown, { chart, masses });
  await Promise.all([drawChart(), drawChain()]);
}

async function showChart() {
  offer(byId("model"), content.charts.map((chart) => chart.model));
  const quantities = Object.entries(QUANTITIES).map(([key, { label }]) => new Option(label, key));
  byId("quantity").append(...quantities);
  byId("quantity").value = "s2n";
  await pick();
  for (const id of ["model", "learner", "quantity"]) byId(id).onchange = pick;
  byId("direction").onchange = drawChain;
  byId("chart").on("plotly_click", ({ points: [point] }) => {
    Object.assign(shown, { z: point.y, n: point.x });
    drawChain();
  });
}
