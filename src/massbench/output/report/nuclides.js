// The page's nuclides, and any quantity for them. A nuclide is its index; NaN is no value.

const { elements, magic } = content.nuclides;
const [Z, N] = await unpackAll([content.nuclides.z, content.nuclides.n]);
const nuclides = [...Z.keys()];
const places = new Map(nuclides.map((i) => [`${Z[i]},${N[i]}`, i]));
const nuclideAt = (z, n) => places.get(`${z},${n}`);
const nuclideName = (i) => (Z[i] === 0 && N[i] === 1 ? "n" : `${Z[i] + N[i]}${elements[Z[i]]}`);

const exists = Number.isFinite;
const orNull = (value) => (exists(value) ? value : null);

// Each quantity is a linear form in binding energies: see masses.py.
const quantities = await Promise.all(
  content.quantities.map(async (quantity, index) => ({
    ...quantity,
    index,
    constant: await unpack(quantity.constant),
    terms: await Promise.all(quantity.terms.map(unpackAll)),
  })),
);

async function unpackMeasurements({ name, kind, values, sigmas }) {
  [values, sigmas] = await Promise.all([values, sigmas].map(unpackAll));
  return { name, kind, value: (q, i) => values[q.index][i], sigma: (q, i) => sigmas[q.index][i] };
}

const measurements = await Promise.all(content.measurements.map(unpackMeasurements));
const [measured] = measurements;
const isMeasured = (i) => exists(measured.value(quantities[0], i));
const lightMasses = await unpack(content.light);

async function unpackPrediction(chart) {
  const [masses, ...sigmas] = await unpackAll([chart.masses, ...chart.sigmas]);
  const mass = (i) => (exists(masses[i]) ? masses[i] : lightMasses[i]);
  const value = ({ constant, terms }, i) =>
    exists(masses[i])
      ? terms.reduce((sum, [step, c]) => sum + (c[i] === 0 ? 0 : c[i] * mass(i + step[i])), constant[i])
      : NaN;
  return { ...chart, value, sigma: (q, i) => sigmas[q.sigma]?.[i] ?? NaN };
}

// "1.022 ± 0.153", or nothing.
function withError(source, quantity, i) {
  const [value, sigma] = [source.value(quantity, i), source.sigma(quantity, i)];
  const error = exists(sigma) ? ` ± ${sigma < 0.0005 ? "<0.001" : sigma.toFixed(3)}` : "";
  return exists(value) ? value.toFixed(3).replace("-0.000", "0.000") + error : "";
}

// From "160Sn", "sn-160" or "¹⁶⁰Sn"; from "Sn", the middle one of its measured isotopes.
function parseNuclide(typed) {
  const text = typed.normalize("NFKC").toLowerCase().replace(/[\s-]/g, "");
  const [, before, symbol, after] = text.match(/^(\d*)([a-z]+)(\d*)$/) ?? [];
  const z = elements.findLastIndex((name) => name.toLowerCase() === symbol);
  if (before || after) return before && after ? undefined : nuclideAt(z, (before || after) - z);
  const isotopes = nuclides.filter((i) => Z[i] === z);
  const known = isotopes.some(isMeasured) ? isotopes.filter(isMeasured) : isotopes;
  return known[known.length >> 1];
}

function magicLines(along, first, last) {
  const across = along === "x" ? "y" : "x";
  return magic
    .filter((number) => first <= number && number <= last)
    .map((number) => ({
      type: "line",
      [`${along}0`]: number,
      [`${along}1`]: number,
      [`${across}ref`]: "paper",
      [`${across}0`]: 0,
      [`${across}1`]: 1,
      line: { color: GREY, width: 1, dash: "dot" },
    }));
}
