// Unpacks a chart of masses (see masses.py), and derives quantities from it. NaN is no value.

const { physics } = content;

async function unpack(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (c) => c.charCodeAt(0))]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / 8;
  const view = new DataView(planes.map((_, i) => planes[(i % 8) * count + (i >> 3)]).buffer);
  const [zs, ns, energies, sigmas] = [0, 1, 2, 3].map((column) => {
    let sum = 0;
    const step = (row) => Number(view.getBigInt64(8 * ((column * count) / 4 + row), true));
    return Array.from({ length: count / 4 }, (_, row) => (sum += step(row)));
  });
  const rows = new Map(zs.map((z, row) => [`${z},${ns[row]}`, row]));
  const at = (column, z, n) => column[rows.get(`${z},${n}`)] / physics.steps;
  return {
    nuclides: zs.map((z, row) => [z, ns[row]]),
    energy: (z, n) => at(energies, z, n),
    sigma: (z, n) => (at(sigmas, z, n) >= 0 ? at(sigmas, z, n) : NaN),
  };
}

const measured = await unpack(content.measured);

function difference(name) {
  const { dz, dn, sign, constant } = physics.differences[name];
  return (masses, z, n) => sign * (masses.energy(z, n) - masses.energy(z + dz, n + dn)) + constant;
}

const massExcess = (masses, z, n) =>
  z * physics.hydrogen + n * physics.neutron - masses.energy(z, n);

const QUANTITIES = {
  residual: {
    label: "Measured − predicted mass",
    of: (masses, z, n) => masses.energy(z, n) - measured.energy(z, n),
  },
  mass_excess: { label: "Mass excess", of: massExcess },
  sigma: { label: "Uncertainty of the mass (1σ)", of: (masses, z, n) => masses.sigma(z, n) },
  binding_energy: { label: "Binding energy", of: (masses, z, n) => masses.energy(z, n) },
  ...Object.fromEntries(
    Object.entries({
      sn: "Sn",
      s2n: "S2n",
      sp: "Sp",
      s2p: "S2p",
      qalpha: "Qα",
      qbeta: "Qβ−",
      qec: "QEC",
    }).map(([name, label]) => [name, { label, of: difference(name) }]),
  ),
};
