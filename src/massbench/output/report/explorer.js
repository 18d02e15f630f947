// The controls of the chart and the chain.

const chosen = { row: null, learner: content.charts[0]?.learner, nuclide: undefined };
const sorted = (names) => [...new Set(names)].sort();

const currentChoice = () => ({
  ...chosen,
  quantity: quantities[byId("quantity").selectedIndex],
  view: VIEWS[byId("view").value],
  chain: CHAINS[byId("direction").value],
});

function drawChoice() {
  const choice = currentChoice();
  showValues(choice, choice.nuclide);
  return Promise.all([drawChart(choice), drawChain(choice)]);
}

// The learner that the reader last chose returns with the next model that has it.
async function pickRow() {
  const charts = content.charts.filter((chart) => chart.model === byId("model").value);
  offer(byId("learner"), sorted(charts.map((chart) => chart.learner)), chosen.learner);
  const row = await unpackPrediction(charts.find((c) => c.learner === byId("learner").value));
  // A later choice may have been made while this one was unpacked.
  if (row.model !== byId("model").value || row.learner !== byId("learner").value) return;
  chosen.row = row;
  await drawChoice();
}

function pickNuclide(nuclide) {
  chosen.nuclide = nuclide;
  byId("nuclide").value = nuclideName(nuclide);
  byId("nuclide-message").textContent = "";
}

function findNuclide() {
  const typed = byId("nuclide").value;
  const nuclide = parseNuclide(typed);
  if (nuclide === undefined) {
    byId("nuclide-message").textContent = `This page has no nuclide "${typed}": type one like 132Sn.`;
    return;
  }
  pickNuclide(nuclide);
  const { xaxis, yaxis } = byId("chart").layout;
  const within = ({ range: [low, high] }, value) => low <= value && value <= high;
  if (!within(xaxis, N[nuclide]) || !within(yaxis, Z[nuclide])) {
    xaxis.autorange = yaxis.autorange = true;
  }
  drawChoice();
}

async function startExplorer() {
  const { start, charts } = content;
  offer(byId("model"), sorted(charts.map((chart) => chart.model)), charts[0].model);
  offer(byId("view"), Object.keys(VIEWS));
  offer(byId("direction"), Object.keys(CHAINS));
  for (const { name, label, description } of quantities) {
    byId("quantity").add(new Option([label, description].filter(Boolean).join(", "), name));
  }
  byId("quantity").value = start.quantity;
  pickNuclide(start.nuclide);
  await pickRow();

  byId("model").onchange = pickRow;
  byId("learner").onchange = () => {
    chosen.learner = byId("learner").value;
    pickRow();
  };
  for (const id of ["quantity", "view", "direction"]) byId(id).onchange = drawChoice;
  byId("nuclide").onchange = findNuclide;
  const pointed = ({ points: [{ x, y }] }) => nuclideAt(y, x) ?? chosen.nuclide;
  byId("chart").on("plotly_hover", (event) => showValues(currentChoice(), pointed(event)));
  byId("chart").on("plotly_unhover", () => showValues(currentChoice(), chosen.nuclide));
  byId("chart").on("plotly_click", (event) => {
    pickNuclide(pointed(event));
    drawChoice();
  });
  return drawChoice;
}
