// The chain through the chosen nuclide: the values above, and the same less the prediction below.

const CHAINS = {
  isotopes: { fixed: (i) => Z[i], x: N, title: (z) => `${elements[z]} isotopes (Z = ${z})` },
  isotones: { fixed: (i) => N[i], x: Z, title: (n) => `N = ${n} isotones` },
  isobars: { fixed: (i) => Z[i] + N[i], x: Z, title: (a) => `A = ${a} isobars` },
  "constant N − Z": { fixed: (i) => N[i] - Z[i], x: Z, title: (d) => `N − Z = ${d}` },
};

const YELLOW = { color: "#F0E442", line: { color: "black", width: 1 } };
const POINTS = {
  measured: { color: "black", size: 6 },
  estimated: { color: GREY, size: 6, symbol: "circle-open" },
  new: { ...YELLOW, size: 13, symbol: "star" },
  remeasured: { ...YELLOW, size: 9, symbol: "diamond" },
};

// The points in runs of neighbours. Nothing is drawn across a gap, where there is no value.
function runs(points) {
  const found = [];
  for (const point of points) {
    if (found.at(-1)?.at(-1).x === point.x - 1) found.at(-1).push(point);
    else found.push([point]);
  }
  return found;
}

function band(points) {
  const shapes = runs(points.filter(({ sigma }) => exists(sigma))).flatMap((run) => {
    const wide = run.length > 1 ? run : [-0.3, 0.3].map((dx) => ({ ...run[0], x: run[0].x + dx }));
    const edge = (sign) => wide.map(({ x, y, sigma }) => [x, y + sign * sigma]);
    return [...edge(1), ...edge(-1).reverse(), [null, null]];
  });
  const [x, y] = [0, 1].map((i) => shapes.map((corner) => corner[i]));
  const fillcolor = `${content.colours[0]}40`;
  return { x, y, mode: "none", fill: "toself", fillcolor, hoverinfo: "skip" };
}

function columns(points) {
  const [x, y, text] = ["x", "y", "text"].map((key) => points.map((point) => point[key] ?? null));
  return { x, y, text, hoverinfo: "text" };
}

function panel({ row, quantity }, members, along, zero) {
  const pointsOf = (source) =>
    members
      .map((i) => ({
        x: along[i],
        y: source.value(quantity, i) - zero(i),
        sigma: source.sigma(quantity, i),
        text: literal(`${nuclideName(i)}, ${source.name}: ${withError(source, quantity, i)} MeV`),
      }))
      .filter(({ y }) => exists(y));
  const predicted = pointsOf(row);
  const curve = {
    ...columns(runs(predicted).flatMap((run) => [...run, {}])),
    name: literal(row.name),
    mode: "lines+markers",
    marker: { size: 4 },
    line: { color: content.colours[0] },
  };
  const data = measurements.map((set) => {
    const [points, marker] = [pointsOf(set), POINTS[set.kind]];
    const array = points.map(({ sigma }) => orNull(sigma));
    const error_y = { array, color: set.kind === "estimated" ? GREY : "black", thickness: 1, width: 0 };
    return { ...columns(points), name: literal(set.name), mode: "markers", marker, error_y };
  });
  return [band(predicted), curve, ...data]
    .filter((trace) => trace.x.length)
    .map((trace) => ({ ...trace, legendgroup: trace.name ?? curve.name }));
}

function drawChain(choice) {
  const { row, quantity, chain, nuclide } = choice;
  const fixed = chain.fixed(nuclide);
  const members = nuclides.filter((i) => chain.fixed(i) === fixed);
  const isPredicted = members.some((i) => exists(row.value(quantity, i)));
  const upper = panel(choice, members, chain.x, () => 0);
  const lower = panel(choice, members, chain.x, (i) => row.value(quantity, i));

  const lack = `${row.name} has no ${quantity.label} for the ${chain.title(fixed)}.`;
  const rest = upper.length ? " The measurements are shown alone." : " None is measured.";
  byId("chain-message").textContent = isPredicted ? "" : lack + rest;
  byId("chain").hidden = !upper.length;
  if (!upper.length) return;

  const xs = upper.flatMap((trace) => trace.x).filter(exists);
  const x = chain.x[nuclide];
  const mark = { type: "rect", x0: x - 0.5, x1: x + 0.5, yref: "paper", y0: 0, y1: 1 };
  const traces = [...upper, ...lower.map((t) => ({ ...t, yaxis: "y2", showlegend: false }))];
  return draw(byId("chain"), traces.map((t) => (t.name ? t : { ...t, showlegend: false })), {
    height: narrow.matches ? 360 : 420,
    title: chain.title(fixed),
    xaxis: axis(chain.x === N ? "Neutron number N" : "Proton number Z", {
      anchor: isPredicted ? "y2" : "y",
      mirror: "all",
    }),
    yaxis: axis(literal(`${quantity.label} (MeV)`), { domain: [isPredicted ? 0.45 : 0, 1] }),
    yaxis2: axis("Less prediction", { domain: [0, 0.41] }),
    shapes: [
      ...magicLines("x", Math.min(...xs), Math.max(...xs)),
      { ...mark, fillcolor: `${CHOSEN}22`, line: { width: 0 }, layer: "below" },
    ],
  });
}
