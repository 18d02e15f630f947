// The reverse of packing.py.

async function inflate(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// A number for each of the page's nuclides, NaN where there is none.
async function unpack([decimals, text]) {
  const bytes = await inflate(text);
  const known = bytes.subarray(0, content.nuclides.count);
  const planes = bytes.subarray(known.length);
  const count = known.reduce((sum, flag) => sum + flag, 0);
  const sums = [0, 0];
  let row = 0;
  return Float64Array.from(known, (flag) => {
    if (!flag) return NaN;
    let code = 0;
    for (let at = planes.length - count + row; at >= 0; at -= count) code = 256 * code + planes[at];
    return (sums[row++ % 2] += code % 2 ? -(code + 1) / 2 : code / 2) / 10 ** decimals;
  });
}

const unpackAll = (columns) => Promise.all(columns.map(unpack));

const plotly = new TextDecoder().decode(await inflate(byId("plotly").textContent));
document.head.append(element("script", [plotly]));
