// What the other scripts share. They are joined into one module, in which this comes first.

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);
const narrow = matchMedia("(max-width: 700px)");

const DASHES = ["solid", "dash", "dot", "dashdot", "longdash"];
const MARKERS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"];
const GREY = "#737373";
const LEGEND = { orientation: "h", xref: "container", x: 0, yref: "container", y: 0, maxheight: 1 };
const LEGEND_LINE = 20; // pixels

// 10 colours, 5 dashes and 7 markers: no two of the first 350 styles are alike.
function style(index) {
  const { colours } = content;
  const [turn, place] = [Math.floor(index / colours.length), index % colours.length];
  return {
    line: { color: colours[place], dash: DASHES[(place + turn) % DASHES.length] },
    marker: { color: colours[place], symbol: MARKERS[index % MARKERS.length], size: 6 },
  };
}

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

// Chooses `wanted` if it is among the names, and else the first.
function offer(select, names, wanted = select.value) {
  select.replaceChildren(...names.map((name) => new Option(name, name)));
  select.value = names.includes(wanted) ? wanted : names[0];
}

// Hides each node that lacks one of the words typed in the search box.
function filter(box, nodes, textOf) {
  const words = box.value.toLowerCase().split(/\s+/);
  for (const node of nodes) {
    node.hidden = !words.every((word) => textOf(node).toLowerCase().includes(word));
  }
}

const axis = (text, more = {}) => ({
  title: { text, standoff: 6 },
  showline: true,
  mirror: true,
  ticks: "outside",
  ticklen: 3,
  zeroline: false,
  automargin: true,
  ...more,
});

// The legend goes below the axes, so that it takes none of their width, and is always whole.
function draw(node, traces, { height, title, ...layout }) {
  const names = traces.filter((t) => t.name && t.showlegend !== false).map((t) => t.name);
  const widest = Math.max(...names.map((name) => 7 * name.length + 50));
  const lines = Math.ceil(names.length / Math.max(1, Math.floor((node.clientWidth - 20) / widest)));
  const below = (layout.margin?.b ?? 50) + LEGEND_LINE * lines;
  const above = title ? 52 : 30;
  const frame = {
    height: above + height + below,
    font: { size: narrow.matches ? 11 : 12 },
    title: { text: literal(title ?? ""), x: 0, y: 1, pad: { t: 32, l: 4 }, font: { size: 14 } },
    showlegend: true,
    legend: { ...LEGEND, tracegroupgap: 0 },
    hoverlabel: { namelength: -1 },
    dragmode: narrow.matches ? false : "zoom", // on a phone, a drag must scroll the page
  };
  const margin = { l: 44, r: 8, t: above, ...layout.margin, b: below };
  node.style.height = `${frame.height}px`;
  return Plotly.react(node, traces, { ...frame, ...layout, margin }, {
    responsive: true,
    displaylogo: false,
    doubleClick: "autosize",
    toImageButtonOptions: { filename: node.id || "ranking", scale: 3 },
    modeBarButtons: [["toImage", "zoom2d", "pan2d", "autoScale2d"]],
  });
}
