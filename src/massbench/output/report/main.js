// Fills the page.

byId("problems").append(...paragraphs(content.problems.map((problem) => `Failed: ${problem}`)));
byId("caveats").append(...paragraphs(content.caveats));
content.boards.forEach(showBoard);

for (const id of ["settings", "references", "versions", "checksums"]) {
  for (const [term, text] of Object.entries(content[id])) {
    byId(id).append(element("dt", [term]), element("dd", [text]));
  }
}
byId("bibtex").textContent = content.bibtex.join("\n\n");

function leaveOut(id) {
  byId(id).hidden = document.querySelector(`nav a[href="#${id}"]`).hidden = true;
}

const far = content.boards.filter((board) => board.curves.length);
await (far.length ? Promise.all(far.map(showCurves)) : leaveOut("extrapolation"));
await (content.charts.length ? showChart() : leaveOut("nuclides"));
document.body.dataset.ready = "true";
