// What the other scripts share. They are joined into one module, in which this comes first.

const content = JSON.parse(document.getElementById("content").textContent);
const byId = (id) => document.getElementById(id);

// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"];
const DASHES = ["solid", "dash", "dot", "dashdot"];

// Children that are strings become text, never markup.
function element(tag, children = [], properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const paragraphs = (texts, className = "") => texts.map((t) => element("p", [t], { className }));

// Plotly reads some HTML in its labels.
const literal = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const axis = (text, more = {}) => ({
  title: { text },
  showline: true,
  mirror: true,
  ticks: "outside",
  automargin: true,
  ...more,
});

function draw(node, traces, layout) {
  const config = {
    responsive: true,
    displaylogo: false,
    modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
  };
  const margin = { l: 60, r: 20, t: 50, b: 50 };
  return Plotly.react(node, traces, { margin, hoverlabel: { namelength: -1 }, ...layout }, config);
}
